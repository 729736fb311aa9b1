"""The demo's page. Its script reports each trigger that it handled, and the internal run."""

import queue
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from catcron.protocol.structs import decode
from catcron.protocol.tasks import Run, Trigger
from catcron.setup.demo import loopback


def serve_page(reports: queue.Queue[Trigger | Run]) -> AbstractContextManager[str]:
    page = Path(__file__).with_name("page.html").read_bytes()

    def hear(kind: type[Trigger | Run], body: bytes) -> bytes:
        reports.put(decode(body, kind))
        return b""

    routes = {"handled": partial(hear, Trigger), "answered": partial(hear, Run)}
    return loopback.serve({"": lambda _: page, **routes}, "text/html; charset=utf-8")
