"""The bases of every message type, and turning JSON into those types."""

import functools
import re
from collections.abc import Coroutine
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar, cast, get_args

import msgspec
from msgspec import Raw

from catcron.protocol.errors import CatcronError, Code, clip
from catcron.protocol.reasons import Why, Words, reason_in, words_of

T = TypeVar("T")
R = TypeVar("R")
# A value, or the JSON in which it was stored, to be passed on without decoding it.
Encoded: TypeAlias = T | Raw
# A result at once, or a coroutine if it must be waited for.
Eventually: TypeAlias = T | Coroutine[Any, Any, T]
_COMPLAINTS = [Why[code] for code in Why.__members__ if code.startswith("expected")]


class Params(msgspec.Struct, rename="camel", forbid_unknown_fields=True):
    """Base of what comes in: an unknown field is refused by name."""


class ById(Params):
    id: str


class Data(msgspec.Struct, rename="camel", omit_defaults=True):
    """Base of what goes out or is stored: a field with no value is absent."""


class Request(Data, Generic[R]):
    """Base of what the engine asks of a browser or a worker, and a worker of the engine.

    `R` is the type of the answer.
    """

    wire_name: ClassVar[str]

    @classmethod
    def answer_type(cls) -> type[R]:
        return cast(type[R], get_args(cast(Any, cls).__orig_bases__[0])[0])

    def read_answer(self, payload: Raw) -> R:
        """An answer that may stay `Encoded` does."""
        kind = self.answer_type()
        return cast(R, payload) if Raw in get_args(kind) else decode(payload, kind)


def decode(payload: bytes | Raw, kind: type[T], code: Code = "invalidParams") -> T:
    try:
        return cast(T, _decoder(cast(type, kind)).decode(payload))
    except msgspec.ValidationError as error:
        raise CatcronError(code, explain(error)) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise CatcronError("parseError", f"not valid UTF-8 JSON: {error}") from None
    except RecursionError:
        raise CatcronError("parseError", "the JSON is nested too deeply") from None


def convert(value: object, kind: type[T], code: Code = "invalidParams") -> T:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise CatcronError(code, explain(error)) from None


def explain(error: msgspec.ValidationError) -> Words:
    """msgspec's complaint, or that of a struct's `__post_init__`, with the field first."""
    text, _, place = str(error).partition(" - at `$")
    own = reason_in(words_of(error.__cause__ or error))
    problem = own or _complaint(re.sub(r"^Object (contains )?", "", text))
    return Why.field(clip(place.strip(".`")), problem) if place else problem


def _complaint(text: str) -> Words:
    """msgspec gives no code, so a sentence of its own is recognised here, once."""
    text = clip(text[0].lower() + text[1:], 200)
    for why in _COMPLAINTS:
        if found := re.fullmatch(re.sub(r"{\w+}", "(.*)", why.template), text):
            return why(*found.groups())
    return text


@functools.cache
def _decoder(kind: type) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)
