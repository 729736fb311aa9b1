"""What concerns a worker itself, whatever its job."""

import sys
from typing import ClassVar

from catcron.protocol.structs import Request


class Spent(Request[None]):
    """From a worker, ahead of its answer: it cannot take another job."""

    wire_name = "worker.spent"


class Ping(Request[None]):
    """A worker that is shared answers at once, unless one job keeps the others from running."""

    wire_name = "worker.ping"


class Preparation(Request[None]):
    """Done once in a worker, ahead of its jobs. It is costly, so such jobs queue for workers."""

    # Another worker starts only when no job of the kind has begun or ended for this long.
    patience_seconds: ClassVar[float] = 0.5
    most_workers: ClassVar[int] = sys.maxsize
