"""Telling of a change: to a listener, a model, a notification and the run's page."""

import itertools
from collections.abc import Iterable, Iterator

from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import clip
from catcron.protocol.jobs.watch import News
from catcron.protocol.watch import Change, Piece, ShownChange
from catcron.text import PART_CHARACTERS, shorten, untrusted
from catcron.watch.diff import Diff, by_words
from catcron.watch.reading import Item

GIST_LINES = 20
GIST_LINE_CHARACTERS = 200
# Kept on each side of a difference in a long line.
LEAD_CHARACTERS = 30
SHOWN_CHARACTERS = 40_000
SHOWN_PIECES = 2000
# Of a long stretch that is the same, this much is shown at each end.
CONTEXT_CHARACTERS = 300


def of_first_look(url: str, text: str) -> News:
    report = _report("This is the first look at the watched page. Its text:", url, text)
    return News(Change("", text), "", report, None)


def of_text(url: str, before: str, now: str, is_first: bool = False) -> News:
    """A first read is news only if it meets a condition."""
    diff = Diff(before, now)
    unified = diff.unified()
    heading = "The watched page has changed since the last successful run (- old, + new):"
    lines = (line for gone, come in diff.blocks() for line in _gist_lines(gone, come))
    if is_first:
        lines = (clip(line, GIST_LINE_CHARACTERS) for line in now.splitlines())
    report = of_first_look(url, now).report if is_first else _report(heading, url, unified)
    shown = ShownChange(url, _fitted(diff.pieces()))
    return News(Change(unified, now), f"{_gist(lines)}\n{url}".strip(), report, shown)


def of_items(url: str, items: list[Item], text: str) -> News:
    listing = "\n".join(f"+{line}" for item in items for line in (item.text, item.link) if line)
    heading = "The watched list or feed has new entries since the last successful run:"
    report = _report(heading, url, listing)
    gist = _gist(f"{clip(it.text, GIST_LINE_CHARACTERS)}\n{it.link or ''}".strip() for it in items)
    gist += "" if any(item.link for item in items) else f"\n{url}"
    pieces = (Piece("added", f"{item.text or item.link}\n", item.link) for item in items)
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
        for old, new in zip(gone, come, strict=True):
            yield from _from_to(old, new)
    else:
        yield from (f"+ {clip(line, GIST_LINE_CHARACTERS)}" for line in come)
        yield from (f"− {clip(line, GIST_LINE_CHARACTERS)}" for line in gone)


def _from_to(old: str, new: str) -> Iterator[str]:
    """Of a long line, each place that differs, with a little of what is around it."""
    room = GIST_LINE_CHARACTERS // 2
    if max(len(old), len(new)) <= room:
        yield f"{old} → {new}"
        return
    sides = {"removed": "", "added": ""}
    pieces = list(by_words(old, new))
    for at, piece in enumerate(pieces):
        is_last, text = at == len(pieces) - 1, piece.text
        if piece.kind != "same":
            sides[piece.kind] += text
        is_break = piece.kind == "same" and (at == 0 or is_last or len(text) > LEAD_CHARACTERS)
        if piece.kind == "same" and not is_break:
            sides = {kind: said + text for kind, said in sides.items()}
        if (at and is_break) or is_last:
            tail = clip(text, LEAD_CHARACTERS) if is_break else ""
            yield " → ".join(clip(said + tail, room) for said in sides.values())
        if is_break:
            lead = text if len(text) <= LEAD_CHARACTERS else f"…{text[-LEAD_CHARACTERS:]}"
            sides = dict.fromkeys(sides, lead)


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
