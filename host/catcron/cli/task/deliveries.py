"""How a run's messages to channels stand."""

import time
from typing import Any

from catcron.rpc.client import Client

FIRST_TRY_SECONDS = 15


def after_first_tries(engine: Client, run: Any) -> Any:
    """The run, once each of its channels has been tried, or that has taken too long."""
    deadline = time.monotonic() + FIRST_TRY_SECONDS
    while any(map(_is_untried, run.get("deliveries", []))) and time.monotonic() < deadline:
        time.sleep(0.1)
        run = engine.call("run.get", {"id": run["id"]})["run"]
    return run


def in_words(run: dict[str, Any]) -> list[str]:
    words = {"sent": "sent to", "pending": "waiting to be sent to", "failed": "not sent to"}
    return [
        ": ".join(filter(None, [f"{words[each['status']]} {each['channel']}", each.get("error")]))
        for each in run.get("deliveries", [])
    ]


def _is_untried(delivery: dict[str, Any]) -> bool:
    return delivery["status"] == "pending" and "error" not in delivery
