"""HTTP clients for addresses that the user chose, which go through the user's proxy."""

import functools
import os
import re
import ssl
from collections.abc import Callable
from typing import Any, TypeVar

import httpx2

from catcron.protocol.errors import CatcronError

C = TypeVar("C")


def proxied_client(**options: Any) -> httpx2.Client:
    return _make(httpx2.Client, **options)


def _make(kind: Callable[..., C], **options: Any) -> C:
    # Desktops write `socks://` for what the library calls `socks5://`.
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        os.environ[name] = re.sub(r"(?i)^socks://", "socks5://", os.environ[name])
    try:
        return kind(verify=trusted_certificates(), **options)
    except (ValueError, httpx2.InvalidURL):
        # Not quoted, since it may hold a password.
        raise CatcronError(
            "invalidSettings",
            "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY is not an http, https or socks5 address: "
            "mend it where the engine starts, and then run `catcron stop`",
        ) from None


def client_for_secrets(address: str, **options: Any) -> httpx2.Client:
    """It follows no redirect, and sends no plain HTTP through a proxy, which could read it."""
    return proxied_client(follow_redirects=False, trust_env=address.startswith("https:"), **options)


def async_client_for_secrets(address: str, **options: Any) -> httpx2.AsyncClient:
    is_sealed = address.startswith("https:")
    return _make(httpx2.AsyncClient, follow_redirects=False, trust_env=is_sealed, **options)


def trusted_certificates() -> ssl.SSLContext:
    return _load_certificates(os.environ.get("SSL_CERT_FILE"))


@functools.cache
def _load_certificates(_file: str | None) -> ssl.SSLContext:
    """This costs ten times as much as a request."""
    return httpx2.create_ssl_context()
