"""The jobs that the engine gives to workers, but for runs, which are in `work`.

Both sides are always the same release, so these may change freely.
"""

import sys
from typing import ClassVar

from catcron.protocol.scripts import Header
from catcron.protocol.structs import Request


class Spent(Request[None]):
    """From a worker, ahead of its answer: it cannot take another job."""

    wire_name = "worker.spent"


class Preparation(Request[None]):
    """Done once in a worker, ahead of its jobs. It is costly, so such jobs queue for workers."""

    # Another worker starts only when no job of the kind has begun or ended for this long.
    patience_seconds: ClassVar[float] = 0.5
    most_workers: ClassVar[int] = sys.maxsize


class Download(Request[dict[str, str]]):
    """The answer has the text at each address."""

    wire_name = "download"
    urls: list[str]


class FetchLink(Request[str | None]):
    """The script at an address that a page may have chosen, or null if it is not for catcron."""

    wire_name = "link.fetch"
    url: str
    # The browser has itself just been given the file at this very address.
    is_loaded: bool
    private_hosts: list[str]


class ReadHeader(Request[Header]):
    wire_name = "header.read"
    source: str
