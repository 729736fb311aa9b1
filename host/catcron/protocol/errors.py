"""The one error class, and the stable codes that programs match on. Codes are only ever added."""

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from catcron.protocol.reasons import Words

Code = Literal[
    "parseError",
    "invalidRequest",
    "methodNotFound",
    "invalidParams",
    "invalidCron",
    "invalidScript",
    "invalidSettings",
    "notFound",
    "conflict",
    "unauthorized",
    "forbidden",
    "limitExceeded",
    "rateLimited",
    "storage",
    "keyring",
    "network",
    "timeout",
    "noBrowser",
    "browser",
    "disconnected",
    "notDelivered",
    "internal",
    "stillRunning",
    "mismatch",
]

_JSON_RPC_NUMBERS: dict[Code, int] = {
    "parseError": -32700,
    "invalidRequest": -32600,
    "methodNotFound": -32601,
    "invalidParams": -32602,
    "invalidCron": -32602,
    "invalidScript": -32602,
    "internal": -32603,
}


class CatcronError(Exception):
    """A failure whose message is fit to show to a person."""

    def __init__(self, code: Code, message: "Words", details: object = None) -> None:
        """`details` is the `data` of an error that came over the wire."""
        super().__init__(message)
        self.code = code
        self.details = details

    @staticmethod
    def from_bug(error: Exception) -> "CatcronError":
        """For a fault in catcron itself. The caller logs the traceback."""
        return CatcronError("internal", f"{type(error).__name__}; see `catcron logs`")

    @property
    def number(self) -> int:
        return _JSON_RPC_NUMBERS.get(self.code, -32000)


def clip(text: str, length: int = 80) -> str:
    """Shorten outside text, so that quoting it cannot make a message huge."""
    return text if len(text) <= length else text[: length - 1] + "…"
