"""The current price or figure in a text, as people write it."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from price_parser.parser import parse_number

from catcron.protocol.reasons import Why
from catcron.text import CURRENCY, STRUCK

MAX_CHARACTERS = 2000
_STRUCK_OUT = re.compile(f"{STRUCK}.*?{STRUCK}", re.DOTALL)
_FACTORS = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "万": 10**4, "億": 10**8, "亿": 10**8}
_FIGURE = re.compile(
    r"(?P<former>(?:\b(?i:was|rrp|msrp|list price|save|statt|uvp)|原价|定価)\W{0,3}?)?"
    rf"(?P<text>(?P<minus>(?<![\w%])[-−])?(?:(?P<lead>{CURRENCY})\s?(?P<sign>[-−])?|(?<![\da-zA-Z])(?<!\d[.,]))"
    r"(?P<digits>\d{1,3}(?:[ '’]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)"
    r"(?:(?P<factor>[kKMB](?![a-zA-Z])|[万億亿])(?P<rest>\d[\d,]*)?)?"
    # A sign between two numbers belongs to the second, unless it is one that always follows.
    rf"(?(lead)|(?:\s?(?P<trail>[円元원]|(?:{CURRENCY})(?!\d)|%))?))"
    r"(?P<off>\s?(?i:off)\b)?"
)
_GROUPED = re.compile(r"\d{1,3}(?:([.,])\d{2,3})(?:\1\d{2,3})*")
# The languages that write a decimal point. Most others write a comma.
_WITH_POINT = ("en", "ja", "zh", "ko", "he", "th", "hi", "ms", "tl", "de-ch", "es-mx")


class Figure(NamedTuple):
    value: int | float
    text: str
    currency: str | None


def read(text: str, language: str = "") -> Figure:
    """An error unless the text has just one. A price outranks other numbers."""
    current = _STRUCK_OUT.sub(" ", text[:MAX_CHARACTERS])
    found = list(_FIGURE.finditer(_with_plain_digits(current)))
    found = [each for each in found if not (each["former"] or each["off"])] or found
    found = [each for each in found if _currency(each)] or found
    figures = [Figure(_value(each, language), each["text"], _currency(each)) for each in found]
    if not figures:
        raise Why.noNumber.error(text)
    if len({each.value for each in figures}) > 1 or len(text) > MAX_CHARACTERS:
        raise Why.severalNumbers.error(text)
    return figures[0]


def _as_number(value: Decimal) -> int | float:
    return int(value) if value == int(value) and -(2**53) < value < 2**53 else float(value)


def _with_plain_digits(text: str) -> str:
    """Only full-width forms, since “m²” has no 2 in it."""
    return re.sub("[\uff01-\uff5e]+", lambda it: unicodedata.normalize("NFKC", it[0]), text)


def _currency(found: re.Match[str]) -> str | None:
    return found["lead"] or (found["trail"] if found["trail"] != "%" else None)


def _value(found: re.Match[str], language: str) -> int | float:
    digits = re.sub("[ '’]", "", found["digits"])
    amount = parse_number(digits, _decimal_mark(digits, found, language.lower()))
    if amount is None or len(digits) > 30:
        raise Why.noNumber.error(found["text"])
    amount = amount * _FACTORS.get(found["factor"], 1) + (parse_number(found["rest"] or "") or 0)
    return _as_number(-amount if found["minus"] or found["sign"] else amount)


def _decimal_mark(digits: str, found: re.Match[str], language: str) -> str:
    marks: list[str] = re.findall("[.,]", digits)
    if not marks:
        return "."
    last, other = marks[-1], "," if marks[-1] == "." else "."
    whole, _, tail = digits.rpartition(last)
    if marks.count(last) > 1:
        if len(tail) != 3 or not _GROUPED.fullmatch(digits):  # A version or a date.
            raise Why.noNumber.error(found["text"])
        return other
    is_fraction = len(tail) != 3 or len(marks) > 1 or not re.fullmatch(r"[1-9]\d{0,2}", whole)
    if is_fraction or digits != found["digits"]:
        return last
    # 1.299 is a laptop in Berlin, and a litre of petrol in London.
    by_language = language and ("." if language.startswith(_WITH_POINT) else ",")
    currency = _currency(found) or ""
    by_currency = "." if re.search("[£¥￥円元₩원₹]", currency) else ""
    if found["trail"] == "€" and last == ".":
        by_currency = ","
    said = {by_language, by_currency} - {""}
    if len(said) == 1:
        return said.pop()
    if last == "," and "." in (by_language or ".", by_currency):
        return "."
    raise Why.unclearNumber.error(found["text"])
