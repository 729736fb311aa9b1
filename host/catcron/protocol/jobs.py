"""The jobs that the engine gives to workers, but for runs, which are in `work`.

Both sides are always the same release, so these may change freely.
"""

from catcron.protocol.structs import Request


class Spent(Request[None]):
    """From a worker, ahead of its answer: it cannot take another job."""

    wire_name = "worker.spent"


class Download(Request[dict[str, str]]):
    """The answer has the text at each address."""

    wire_name = "download"
    urls: list[str]
