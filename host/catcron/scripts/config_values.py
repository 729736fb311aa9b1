"""Checking what the user gives for a field of `==UserConfig==`, typed or from a form."""

import math
import re
import unicodedata

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.protocol.user_config import ConfigField, ConfigValue, Scalar

_SWITCH_WORDS = {
    **dict.fromkeys(["true", "yes", "on", "1"], True),
    **dict.fromkeys(["false", "no", "off", "0"], False),
}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?")


def checked_value(field: ConfigField, given: ConfigValue) -> ConfigValue:
    """The value in the field's own type. No error quotes it, since it may be a password."""
    try:
        if field.type == "mult-select":
            parts = given if isinstance(given, list) else re.split("[,，、]", _spelled(given))
            return [_choice(field, part) for part in parts if part != ""]
        if isinstance(given, list):
            raise ValueError("give one value, not a list")
        return _READERS.get(field.type, _text)(field, given)
    except ValueError as cause:
        raise CatcronError("invalidParams", Why.field(clip(field.key), cause)) from None


def _spelled(value: Scalar) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _folded(value: Scalar) -> str:
    return unicodedata.normalize("NFKC", _spelled(value)).strip().casefold()


def _text(field: ConfigField, given: Scalar) -> Scalar:
    _check_range(field, len(_spelled(given)), " characters")
    return _spelled(given)


def _checkbox(field: ConfigField, given: Scalar) -> Scalar:
    if _folded(given) not in _SWITCH_WORDS:
        raise ValueError("give true or false")
    return _SWITCH_WORDS[_folded(given)]


def _number(field: ConfigField, given: Scalar) -> Scalar:
    text = _folded(given)
    if not _NUMBER.fullmatch(text[:100]) or not math.isfinite(number := float(text)):
        raise ValueError(Why.giveNumber())
    _check_range(field, number, "")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _time(field: ConfigField, given: Scalar) -> Scalar:
    parts = re.fullmatch(r"([01]?\d|2[0-3])(:[0-5]\d(?::[0-5]\d)?)", _folded(given))
    if not parts:
        raise ValueError(Why.giveTime())
    return f"{parts[1]:0>2}{parts[2]}"


def _choice(field: ConfigField, given: Scalar) -> Scalar:
    for spell in (_spelled, _folded):
        for choice in field.values:
            if spell(choice) == spell(given):
                return choice
    offered = clip(", ".join(map(_spelled, field.values)), 300)
    raise ValueError(Why.giveOneOf(offered) if offered else "the script offers no choice yet")


def _check_range(field: ConfigField, amount: float, unit: str) -> None:
    if field.min is not None and amount < field.min:
        raise ValueError(Why.giveAtLeast(f"{field.min}{unit}"))
    if field.max is not None and amount > field.max:
        raise ValueError(Why.giveAtMost(f"{field.max}{unit}"))


_READERS = {"checkbox": _checkbox, "number": _number, "time": _time, "select": _choice}
