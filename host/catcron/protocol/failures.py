"""Failures that decide how a run ends, or whether a request is tried again."""

from catcron.protocol.errors import CatcronError, Code
from catcron.protocol.reasons import Words


class Excused(CatcronError):
    """Not the task's fault, so it brings no auto-pause nearer."""


class NoKeyring(Excused):
    """The machine has none, as opposed to one that is locked or hung."""


class TransientError(CatcronError):
    """May be over by the next try. `wait` is how long the server asked to be left alone."""

    def __init__(self, code: Code, message: Words, wait: float = 0) -> None:
        super().__init__(code, message)
        self.wait = wait


class Throttled(TransientError):
    """The server has had too many requests."""


class TooManyCalls(CatcronError):
    """The model has used up `maxIterations`."""


class Offline(TransientError, Excused):
    def __init__(self, message: Words) -> None:
        super().__init__("network", message)


class Rejected(CatcronError):
    """The model's server found the request invalid or too large."""


class TooLarge(Rejected):
    """The request was over one of the server's limits, which the server may have named."""

    def __init__(self, message: Words, window: int | None = None, reply: int | None = None) -> None:
        super().__init__("invalidRequest", message)
        self.window, self.reply = window, reply
