"""Telling of a change: to a listener, a model, a notification and the run's page."""

import itertools
from collections.abc import Iterable, Iterator

from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import clip
from catcron.protocol.jobs.watch import News
from catcron.protocol.watch import Change, Piece, ShownChange
from catcron.text import PART_CHARACTERS, shorten, untrusted
from catcron.watch.diff import Diff

GIST_LINES = 20
GIST_LINE_CHARACTERS = 200
# Kept before the first difference in a long line.
LEAD_CHARACTERS = 30
SHOWN_CHARACTERS = 40_000
SHOWN_PIECES = 2000
# Of a long stretch that is the same, this much is shown at each end.
CONTEXT_CHARACTERS = 300


def of_first_look(url: str, text: str) -> News:
    report = _report("This is the first look at the watched page. Its text:", url, text)
    return News(Change("", text), "", report, None)


def of_text(url: str, before: str, now: str) -> News:
    diff = Diff(before, now)
    unified = diff.unified()
    heading = "The watched page has changed since the last successful run (- old, + new):"
    gist = _gist(line for gone, come in diff.blocks() for line in _gist_lines(gone, come))
    shown = ShownChange(url, _fitted(diff.pieces()))
    return News(Change(unified, now), f"{gist}\n{url}", _report(heading, url, unified), shown)


def of_entries(url: str, entries: list[tuple[str, str]], text: str) -> News:
    listing = "\n".join(f"+{line}" for entry in entries for line in entry if line)
    heading = "The watched feed has new entries since the last successful run:"
    report = _report(heading, url, listing)
    gist = _gist(f"{clip(title, GIST_LINE_CHARACTERS)}\n{link}".strip() for title, link in entries)
    pieces = (Piece("added", f"{title or link}\n", link or None) for title, link in entries)
    return News(Change(listing, text), gist, report, ShownChange(url, _fitted(pieces)))


def of_unreadable_letters(url: str, text: str) -> News:
    said = "Letters that the page does not encode properly (shown as \ufffd) have changed."
    shown = ShownChange(url, _fitted([Piece("added", f"{said}\n"), Piece("same", text)]))
    return News(Change(said, text), f"{said}\n{url}", _report(said, url, text), shown)


def _report(heading: str, url: str, text: str) -> str:
    return f"{heading}\n{untrusted(shown_address(url, 250), shorten(text, PART_CHARACTERS))}"


def _gist(lines: Iterator[str]) -> str:
    first = list(itertools.islice(lines, GIST_LINES))
    rest = sum(1 for _ in lines)
    return "\n".join([*first, f"… and {rest:,} more"] if rest else first)


def _gist_lines(gone: list[str], come: list[str]) -> Iterator[str]:
    if len(gone) == len(come):
        yield from map(_from_to, gone, come)
    else:
        yield from (f"+ {clip(line, GIST_LINE_CHARACTERS)}" for line in come)
        yield from (f"− {clip(line, GIST_LINE_CHARACTERS)}" for line in gone)


def _from_to(old: str, new: str) -> str:
    room = GIST_LINE_CHARACTERS // 2
    if max(len(old), len(new)) > room:
        alike = itertools.takewhile(bool, map(str.__eq__, old, new))
        start = sum(alike) - LEAD_CHARACTERS
        if start > 0:
            old, new = f"…{old[start:]}", f"…{new[start:]}"
    return f"{clip(old, room)} → {clip(new, room)}"


def _fitted(pieces: Iterable[Piece]) -> list[Piece]:
    """As much as a page can show, and a gap for the rest."""
    kept: list[Piece] = []
    room = SHOWN_CHARACTERS
    for piece in pieces:
        if room <= 0 or len(kept) >= SHOWN_PIECES:
            return [*kept, Piece("gap")]
        text = piece.text
        if piece.kind == "same" and len(text) > 3 * CONTEXT_CHARACTERS:
            text = f"{text[:CONTEXT_CHARACTERS]} … {text[-CONTEXT_CHARACTERS:]}"
        # Half at most, so that a long removal leaves room for what came instead.
        text = clip(text, SHOWN_CHARACTERS // 2 - 1)
        kept.append(Piece(piece.kind, text, piece.link))
        room -= len(text) + len(piece.link or "")
    return kept
