"""JSON-RPC 2.0 messages."""

import json
import re
from contextlib import suppress
from typing import Any, Literal, cast, get_args

import msgspec
from msgspec import UNSET, Raw, UnsetType

from catcron.protocol.errors import CatcronError, Code
from catcron.protocol.reasons import Reason, Words, reason_in, words_of
from catcron.protocol.structs import decode

Id = int | float | str | None
NO_PARAMS = Raw(b"{}")
_LONGEST_SALVAGED = 1_000_000
_OPENING = re.compile(
    rb'\s*\{\s*(?:"jsonrpc"\s*:\s*"2.0"\s*,\s*)?'
    rb'"id"\s*:\s*(\d{1,15}|"[\w-]*")\s*,\s*"(\w+)"'
)


class Failure(msgspec.Struct):
    code: int | str | None = None
    message: str = ""
    data: Any = None

    def as_error(self) -> CatcronError:
        data = self.data if isinstance(self.data, dict) else {}
        code = cast(Code, data["code"]) if data.get("code") in get_args(Code) else "internal"
        words: Words = self.message or "an error with no message"
        with suppress(msgspec.ValidationError, RecursionError):
            words = msgspec.convert(data.get("reason"), Reason)
        return CatcronError(code, words, self.data)


class Envelope(msgspec.Struct):
    """A request, a notification or a reply. Its body stays raw until its type is known."""

    jsonrpc: Literal["2.0"] = "2.0"
    id: Id | UnsetType = UNSET
    method: str | None = None
    params: Raw = NO_PARAMS
    result: Raw = Raw()
    error: Failure | None = None


def request(request_id: int | None, method: str, params: object) -> bytes:
    """A request, or with no id a notification."""
    numbered = {} if request_id is None else {"id": request_id}
    return msgspec.json.encode({"jsonrpc": "2.0", **numbered, "method": method, "params": params})


def result(request_id: Id, value: object) -> bytes:
    return msgspec.json.encode({"jsonrpc": "2.0", "id": request_id, "result": value})


def failure(request_id: Id, error: CatcronError) -> bytes:
    reason = reason_in(words_of(error))
    data = {"code": error.code, "reason": reason} if reason else {"code": error.code}
    body = Failure(error.number, str(error), data)
    return msgspec.json.encode({"jsonrpc": "2.0", "id": request_id, "error": body})


def read_message(payload: bytes) -> Envelope:
    message = decode(payload, Envelope, "invalidRequest")
    if message.method is None and message.error is None and not message.result:
        raise CatcronError("invalidRequest", "a message needs a `method`, `result` or `error`")
    return message


def salvage(payload: bytes) -> tuple[Id, bool]:
    """The id of a refused message, and whether it was a reply, so that nobody is left waiting.

    The standard parser lets through the lone surrogates that JavaScript can produce.
    """
    try:
        if len(payload) > _LONGEST_SALVAGED:
            return _salvage_opening(payload)
        loose = json.loads(payload.decode(errors="replace"))
        request_id = msgspec.json.decode(msgspec.json.encode(loose["id"]), type=int | str)
    except (ValueError, RecursionError, LookupError, TypeError):
        return None, False
    return request_id, "method" not in loose and ("result" in loose or "error" in loose)


def _salvage_opening(payload: bytes) -> tuple[Id, bool]:
    """Parsing all of a huge message again would hold up the engine. Its id usually comes first."""
    found = _OPENING.match(payload, 0, 1000)
    return (json.loads(found[1]), found[2] in (b"result", b"error")) if found else (None, False)
