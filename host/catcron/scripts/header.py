"""Reading a userscript's metadata block, as people really write it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.host_names import typed_host
from catcron.protocol.jobs.scripts import ReadHeader
from catcron.protocol.reasons import Why, Words, texts
from catcron.protocol.scripts import SKILL_NAMESPACE, Header, RunAt
from catcron.protocol.user_config import ReadConfig
from catcron.rpc.client import Client
from catcron.scripts import grants, sites
from catcron.tasks.schedules import read_schedule
from catcron.web.hosts import host_of

T = TypeVar("T")

MAX_SOURCE_CHARACTERS = 10_000_000
MAX_HEADER_LINES = 5000
MAX_VALUE_CHARACTERS = 1000
MAX_REQUIRES = 20
MAX_ICON_CHARACTERS = 20_000
MAX_CONFIG_CHARACTERS = 100_000
# A header that ends within both of these is read in a few milliseconds.
QUICK_CHARACTERS = 30_000
QUICK_LINES = 300
LONG_SOURCE = 1_000_000

_SPACE = r"[^\S\n]"
_OPENING = re.compile(rf"^{_SPACE}*+//++{_SPACE}*+==UserScript==", re.MULTILINE | re.IGNORECASE)
_CLOSING = re.compile(rf"^{_SPACE}*+//++{_SPACE}*+==/UserScript==", re.MULTILINE | re.IGNORECASE)
_CONFIG_OPENING = re.compile(r"/\*++\s{0,20}+==UserConfig==", re.IGNORECASE)
_CONFIG_CLOSING = re.compile("==/UserConfig==", re.IGNORECASE)
# Other managers run a script differently for these, so ignoring one is worth a warning.
_UNSUPPORTED_KEYS = ("require-css", "inject-into", "early-start", "unwrap")
# In the value of any other key, ` //` starts a comment.
_FREE_TEXT = ("name", "namespace", "version", "description")
_ENTRY = re.compile(r"//++\s*+[@＠](?P<key>\S+)\s*(?P<value>.*)")
_RUN_AT: dict[str, RunAt] = {
    "document-start": "document_start",
    "document-body": "document_end",
    "document-end": "document_end",
    "document-idle": "document_idle",
    "context-menu": "document_idle",
}


class _Entry(NamedTuple):
    line: int
    key: str
    value: str

    def __str__(self) -> str:
        return f"@{clip(self.key)} {clip(self.value)}".rstrip()


def between_passes(source: str) -> Iterator[None]:
    """Others are served between the passes over a long source."""
    if len(source) > LONG_SOURCE:
        yield


def tidy_source(source: str) -> str:
    """The same text whichever editor saved it."""
    if len(source) > MAX_SOURCE_CHARACTERS:
        raise CatcronError(
            "limitExceeded", f"source: a script may have {MAX_SOURCE_CHARACTERS:,} characters"
        )
    source = source.lstrip("\ufeff")
    # Looking for one character is many times quicker than for two.
    return source.replace("\r\n", "\n").replace("\r", "\n") if "\r" in source else source


def read_header(source: str) -> Header:
    block = _Block(_header_lines(tidy_source(source)))
    name = unicodedata.normalize("NFC", block.text("name"))
    if not name:
        raise Why.headerNoName.error()
    included = block.each("match", sites.match_rule)
    included += block.each("include", sites.include_rule)
    # An exclusion that is dropped would run the script where its author said not to.
    excluded = block.each("exclude-match", sites.match_rule, essential=True)
    excluded += block.each("exclude", sites.include_rule)
    schedules = block.each("crontab", _schedule, essential=True)
    requires = block.each("require", _library, essential=True)
    resources = dict(block.each("resource", _resource))
    if len(schedules) > 1:
        block.warnings.append(Why.severalCrontabs())
    for key, count in (("require", len(requires)), ("resource", len(resources))):
        if count > MAX_REQUIRES:
            raise CatcronError("limitExceeded", f"a script may have {MAX_REQUIRES} @{key} lines")
    background = block.has("background") or bool(schedules)
    windows = block.each("run-in", _windows)
    if background and windows == ["incognito"]:
        raise Why.onlyIncognito.error()
    by_menu = not background and "context-menu" in map(_word, block.values("run-at"))
    if background and included:
        block.warnings.append(Why.matchIgnored())
    if not background and not included and block.text("namespace") != SKILL_NAMESPACE:
        block.warnings.append(Why.neverRuns())
    granted = block.each("grant", partial(_grant, background)) + [grants.MENU] * by_menu
    granted = [grant for grant in dict.fromkeys(granted) if grant != "none"]
    block.warnings += [f"@{key} is not supported" for key in _UNSUPPORTED_KEYS if block.has(key)]
    icons = [icon for icon in block.values("icon", "iconurl") if len(icon) <= MAX_ICON_CHARACTERS]
    connects = block.each("connect", _connect)
    matches = [] if background else block.values("match", "include")
    return Header(
        name=name,
        namespace=unicodedata.normalize("NFC", block.text("namespace")),
        version=block.text("version"),
        description=block.text("description"),
        names=block.translations("name"),
        descriptions=block.translations("description"),
        matches=matches,
        every_site=[rule for rule in matches if sites.is_any_site(_word(rule))],
        excludes=block.values("exclude-match", "exclude"),
        sites=sites.combine([] if background else included, excluded),
        run_at=next(iter(block.each("run-at", _run_at)), "document_idle"),
        noframes=block.has("noframes"),
        background=background,
        crontab=next(iter(schedules), None),
        grants=granted,
        abilities=grants.in_words(granted),
        storage_name=unicodedata.normalize("NFC", block.text("storagename")) or None,
        author=clip(next(iter(block.values("author")), ""), MAX_VALUE_CHARACTERS),
        icon=next(iter(icons), ""),
        connects=connects,
        open_connects=[host for host in connects if grants.is_open(host)],
        requires=requires,
        resources=resources,
        runs_in=windows[0] if len(windows) == 1 else None,
        by_menu=by_menu,
        warnings=texts(block.warnings),
        warning_reasons=block.warnings,
    )


def read_header_job(job: ReadHeader, _engine: Client) -> Header:
    """For a header so long that it would hold up the engine."""
    return read_header(job.source)


def is_quick_to_read(source: str) -> bool:
    start = "\n".join(tidy_source(source[:QUICK_CHARACTERS]).split("\n")[:QUICK_LINES])
    opening = _OPENING.search(start)
    return len(start) == len(source) or bool(opening and _CLOSING.search(start, opening.end()))


def is_for_catcron(source: str) -> bool:
    """Whether it asks for what other managers lack. Its header may still have faults."""
    try:
        block = _Block(_header_lines(tidy_source(source)))
    except CatcronError:
        return False
    is_web_page = source.lstrip().startswith("<")
    uses_agent = any(grant.startswith("CAT.agent.") for grant in block.values("grant"))
    return not is_web_page and (uses_agent or block.has("crontab") or block.has("background"))


def header_text(source: str) -> str:
    opening, closing = _header_ends(source)
    return source[opening.start() : closing.end()]


def config_block(source: str) -> ReadConfig | None:
    """The `==UserConfig==` block, as a job for a worker. One that is too long is cut just after."""
    opening = _CONFIG_OPENING.search(source)
    if not opening:
        return None
    text = source[opening.end() : opening.end() + MAX_CONFIG_CHARACTERS + 1]
    closing = _CONFIG_CLOSING.search(text)
    first_line = source.count("\n", 0, opening.end()) + 1
    return ReadConfig(text[: closing.start()] if closing else text, first_line)


class _Block:
    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        self._entries: list[_Entry] = []
        self.warnings: list[Words] = []
        for number, line in lines:
            if found := _ENTRY.match(line):
                self._entries.append(_Entry(number, found["key"].lower(), found["value"]))
            elif "@" in line and not line.startswith("//"):
                self.warnings.append(Why.lineIgnored(number))

    def has(self, key: str) -> bool:
        return any(entry.key == key for entry in self._entries)

    def values(self, *keys: str) -> list[str]:
        return list(dict.fromkeys(entry.value for entry in self._entries if entry.key in keys))

    def text(self, key: str) -> str:
        return next(iter(self.each(key, str, essential=key != "description")), "")

    def translations(self, key: str) -> dict[str, str]:
        return {
            entry.key.partition(":")[2]: clip(entry.value, MAX_VALUE_CHARACTERS)
            for entry in self._entries
            if entry.key.startswith(f"{key}:")
        }

    def each(self, key: str, read: Callable[[str], T], essential: bool = False) -> list[T]:
        """Every distinct value of a key. A bad one is a warning, unless the key is essential."""
        results: dict[T, None] = {}
        for entry in (entry for entry in self._entries if entry.key == key):
            try:
                if len(entry.value) > MAX_VALUE_CHARACTERS:
                    raise ValueError(f"it is over {MAX_VALUE_CHARACTERS:,} characters")
                results[read(entry.value if key in _FREE_TEXT else _word(entry.value))] = None
            except (ValueError, CatcronError) as cause:
                if essential:
                    fault = Why.atLine(entry.line, Why.field(entry, cause))
                    raise CatcronError("invalidScript", fault) from None
                self.warnings.append(Why.atLine(entry.line, Why.entryIgnored(entry, cause)))
        return list(results)


def _header_ends(source: str) -> tuple[re.Match[str], re.Match[str]]:
    opening = _OPENING.search(source)
    if not opening:
        raise Why.noHeader.error()
    closing = _CLOSING.search(source, opening.end())
    if not closing:
        raise Why.headerUnclosed.error()
    return opening, closing


def _header_lines(source: str) -> Iterable[tuple[int, str]]:
    opening, closing = _header_ends(source)
    block = source[opening.end() : closing.start()]
    if block.count("\n") > MAX_HEADER_LINES:
        raise CatcronError("limitExceeded", f"a header may have {MAX_HEADER_LINES:,} lines")
    first_line = source.count("\n", 0, opening.end()) + 1
    lines = block.replace("\N{NO-BREAK SPACE}", " ").split("\n")
    return enumerate(map(str.strip, lines), start=first_line)


def _word(value: str) -> str:
    """The value without a comment after it."""
    return re.split(r"\s//", value, maxsplit=1)[0].strip()


def _grant(background: bool, name: str) -> str:
    if name == "unsafeWindow" and background:
        return "none"  # It is the sandbox's own window, and always there.
    if name != "none" and name not in grants.OFFERED:
        raise ValueError(Why.grantNotOffered())
    return grants.OFFERED.get(name, name)


def _connect(value: str) -> str:
    host = value.lower()
    return "*" if host.rpartition("://")[2] in ("*", "*.*") else typed_host(host)


def _run_at(value: str) -> RunAt:
    if timing := _RUN_AT.get(value.lower()):
        return timing
    raise ValueError(f"it is not one of {', '.join(_RUN_AT)}")


def _schedule(value: str) -> str:
    expression = value.strip("\"'")
    read_schedule(expression)
    return expression


def _library(url: str) -> str:
    host_of(url)
    return url


def _resource(value: str) -> tuple[str, str]:
    name, _, url = " ".join(value.split()).partition(" ")
    return name, _library(url)


def _windows(value: str) -> Literal["normal", "incognito"]:
    if value not in ("normal-tabs", "incognito-tabs"):
        raise ValueError("it is not normal-tabs or incognito-tabs")
    return "normal" if value == "normal-tabs" else "incognito"
