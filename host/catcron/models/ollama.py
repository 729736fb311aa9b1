"""Ollama cuts a prompt that outgrows its window and says nothing, so it is asked beforehand."""

from contextlib import suppress

import httpx2
import msgspec

from catcron.models.endpoints import Endpoint
from catcron.protocol.models import Window
from catcron.retry import Deadline

LOAD_SECONDS = 120


class _Loaded(msgspec.Struct):
    name: str = ""
    context_length: Window | None = None


class _Running(msgspec.Struct):
    models: list[_Loaded]


def ollama_window(endpoint: Endpoint, http: httpx2.Client, deadline: Deadline) -> int | None:
    """None if it does not say. The request that follows will tell what is wrong with the server."""
    name, seconds = endpoint.model.name, max(min(LOAD_SECONDS, deadline.seconds_left() / 2), 0.1)

    def window() -> int | None:
        listing = http.get(f"{endpoint.address}/api/ps", timeout=seconds).content
        loaded = msgspec.json.decode(listing, type=_Running).models
        return next(
            (it.context_length for it in loaded if it.name in (name, f"{name}:latest")), None
        )

    with suppress(httpx2.HTTPError, msgspec.DecodeError):
        if known := window():
            return known
        # The window is chosen when a model is loaded, which a request with no prompt does.
        http.post(f"{endpoint.address}/api/generate", json={"model": name}, timeout=seconds)
        return window()
    return None
