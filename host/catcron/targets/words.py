"""Reducing texts, names and addresses to what stays the same when a site is touched up."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from catcron.text import CURRENCY

# In a shape, these stand for a price and for any other number.
PRICE, COUNT = "¤", "#"
MAX_CHARACTERS = 120
ADDRESS_PART = re.compile(r"[/?&=#]")
_remembered = lru_cache(maxsize=8192)

_PUNCTUATION = str.maketrans(dict.fromkeys("!\"'()*,-./:;?[\\]_`{|}·•–—‘’“”…›‹»«、。「」", " "))
_ZEROS = str.maketrans("123456789", "0" * 9)
_COUNT = re.compile(r"^\d{1,4}\s+(?=\D+$)|\s*\(\d[\d,.]*\+?\)")
_NUMBER = r"\d(?:[\d,.'’]|\s\d{3}\b)*"
_MONEY = re.compile(rf"(?:{CURRENCY})\s?{_NUMBER}|{_NUMBER}\s?(?:{CURRENCY})")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_UNIT = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year|yr|mo|[smhdwy])s?"
_AGO = re.compile(
    rf"\b(?:(?:about|over|almost|less than) )?"
    rf"(?:(?:\d[\d.]{{0,5}}|an?|a few)\s?{_UNIT},?\s){{1,4}}ago\b"
    r"|\b(?:just now|moments ago|yesterday|last (?:week|month|year))\b|^now$"
    r"|\b(?:vor|il y a|hace) \d+ \w+|\d{1,4} ?[^\W\d]{1,3}前|たった今|刚刚|昨[日天]",
    re.IGNORECASE,
)
_MOMENT = re.compile(
    r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\b\.?)?|\d{1,2} ?[ap]\.?m\b\.?"
    r"|\d{4}[-/年]\d\d?[-/月]\d\d?[日t]?|\d\d?[./]\d\d?[./]\d{4}|\b(?:noon|midnight)\b"
    rf"|\b{_MONTH} \d\d?\b(?:,? \d{{4}})?|\d\d? {_MONTH}(?:,? \d{{4}})?"
)
_DIGIT = re.compile(r"\d")
_NUMBERS = re.compile(_NUMBER)
_MOMENTS = re.compile(r"@(?: (?:at )?@)+")
_PLURAL = re.compile(r"(?<=\w\w\w)s\b")
_CODE = re.compile(r"(?:#|№|\b(?:no|nr|id)\b\.?:? ?|\b[A-Z]{1,5}-)\d+", re.I)
_NAMED_NUMBER = re.compile(r"\D{2,20}\d{3,}")
_OVERTURNING = re.compile(r"\d|\b(no|not|non|all|old|previous|original|excl|incl)\b")
_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|ref_?|_|csrf\w*|\w*token|\w*sess\w*|sid)=", re.I)

_FROM_A_TOOL = re.compile(
    r"(css|sc|jsx|jss|svelte|astro|ng|emotion|ember|radix|mui|mantine|headlessui|react|rc|yui|ext)"
    r"[-_\d]",
    re.IGNORECASE,
)
# A class that says how a thing looks, or what state it is in, goes just when the news comes.
_LOOK = re.compile(
    r"(tw-|gt-)?(-?[mp][trblxyse]?|[wh]|d|min|max|col|gap|space|text|font|bg|border|rounded|shadow"
    r"|flex|grid|items|justify|align|float|overflow|leading|tracking|opacity)(-|$)"
    r"|(row\d?|block|inline|relative|absolute|clearfix|bold|nowrap|left|right|center|small|large"
    r"|red|green|blue|grey|gray|yellow|orange|purple)$|.*[:\[]"
)
_STATE = re.compile(
    r"(^|[-_])(is|has|active|selected|current|open|closed|hover|focus|hidden|visible|show|loaded"
    r"|loading|ready|disabled|odd|even|first|last|new|up|down|success|warning|danger|error|pending"
    r"|sold|soldout|(in|of)-?stock|(un)?available)([-_]|$)|--",
    re.IGNORECASE,
)
# A build's suffix on a written name: Vite's, that of CSS modules, and that of styled-components.
_STEM = re.compile(
    r"(_[A-Za-z][\w-]*?_)[a-z\d]{5}_\d+"
    r"|([A-Za-z][\w-]*?__)(?=[\w-]*[\dA-Z])[\w-]{5,8}"
    r"|([A-Za-z]\w*-sc-)[a-z\d]{6,8}-\d+"
)
_WORD_BREAK = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[a-z]{1,3}|[A-Z]{3,}|[^\x00-\x7f]+|[A-Za-z][a-z]{2,}")
_UNSPEAKABLE = re.compile(r"^[^aeiouy]{4,}$|[^aeiouy]{6}", re.IGNORECASE)
# Generated names such as gQTMVP are five to seven letters of both cases, with no long word.
_MIXED_CASE = re.compile(r"(?=.*[a-z])(?=.+[A-Z])(?!.*[a-z]{4})[A-Za-z]{5,7}")


@_remembered
def plain(text: str) -> str:
    """Without case and punctuation. A text of nothing else stays as it is."""
    text = text[:MAX_CHARACTERS]
    folded = (text if text.isascii() else unicodedata.normalize("NFKC", text)).casefold()
    return (" ".join(folded.translate(_PUNCTUATION).split()) or folded.strip())[:MAX_CHARACTERS]


def label(text: str) -> str:
    """As `plain`, and without a count: “3 open” and “Open (4)” are both “open”."""
    return plain(_COUNT.sub("", text[:MAX_CHARACTERS]) or text)


def is_akin(one: str, other: str) -> bool:
    """One has all the words of the other, as “Views” and “Views this week” do."""
    shorter, longer = sorted((set(one.split()), set(other.split())), key=len)
    added = longer - shorter
    return bool(shorter) and shorter <= longer and not _OVERTURNING.search(" ".join(added))


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def shape(text: str) -> str | None:
    """With ¤ for each price, @ for each time and # for each other number. None if it has none."""
    return _shape(text[:MAX_CHARACTERS].translate(_ZEROS))


@_remembered
def _shape(text: str) -> str | None:
    text = _AGO.sub(" @ ", " ".join(text.split()))
    if "@" not in text and not _DIGIT.search(text):
        return None
    masked = _MOMENT.sub(" @ ", _MONEY.sub(" ¤ ", text).casefold())
    return _PLURAL.sub("", _MOMENTS.sub("@", plain(_NUMBERS.sub(" # ", masked))))


def is_figure(text: str) -> bool:
    """A number, a price or a time, with at most a short unit."""
    form = shape(text)
    return form is not None and sum(map(str.isalpha, form)) <= 2


def is_measure(text: str) -> bool:
    """A figure, or a number of something, as “12.0min” and “3 comments” are."""
    return is_figure(text) or bool(re.fullmatch(r"# [^\W\d]+", shape(text) or ""))


def is_code(text: str, is_first: bool = True) -> bool:
    """Such as “#12” or, at the start of a row, “Order 1042”. Further on, that may be a count."""
    is_like_one = _CODE.search(text) or (is_first and _NAMED_NUMBER.fullmatch(text))
    return len(text) < 30 and bool(is_like_one) and not {"@", "¤"} & set(shape(text) or "")


def without_ages(text: str) -> str:
    return _AGO.sub("", text)


def address(href: str, base: str) -> str | None:
    """Where a link leads, without the page's own host. None if a script decides that."""
    if href in ("", "#") or href[:11].lower() == "javascript:":
        return None
    try:
        parts = urlsplit(urljoin(base, href))
    except ValueError:
        return None
    host = "" if parts.netloc == urlsplit(base).netloc else parts.netloc
    query = "&".join(sorted(each for each in parts.query.split("&") if not _TRACKING.match(each)))
    tail = f"?{query}" * bool(query) + f"#{parts.fragment}" * bool(parts.fragment)
    return f"{host}{parts.path.rstrip('/') or '/'}{tail}"[:300]


@_remembered
def is_written(name: str) -> bool:
    """Whether a person chose this name, and not a build or a counter."""
    if len(name) > 80 or _FROM_A_TOOL.match(name) or _MIXED_CASE.fullmatch(name):
        return False
    parts = _WORD_BREAK.split(name.strip("_-"))
    if parts[1:] and max(map(len, parts)) < 3:  # React counts in letters: _r_b_.
        return False
    return all(_WORD.fullmatch(part) and not _UNSPEAKABLE.search(part) for part in parts)


def stem(name: str) -> str | None:
    """The part of a built class name that stays from one build to the next."""
    found = _STEM.fullmatch(name)
    return found[found.lastindex or 0] if found else None


@_remembered
def telling_classes(classes: str) -> tuple[str, ...]:
    """Those that may say what a thing is. A generated one does, until the site is built again."""
    names = (stem(name) or name for name in classes.split()[:30])
    return tuple(name[:80] for name in names if not _LOOK.match(name) and not _STATE.search(name))
