"""A run's news, cut to the size at which the Results page shows it in place."""

import msgspec

from catcron.protocol.errors import clip
from catcron.protocol.reasons import clip_words
from catcron.protocol.results import Story, is_json
from catcron.protocol.watch import Piece, ShownChange
from catcron.store.database import as_json
from catcron.store.results import Result
from catcron.store.tables import Store

STORY_CHARACTERS = 2000
PIECES_SHOWN = 40
# Of a long stretch that did not change, this much is shown at each end.
CONTEXT_CHARACTERS = 60


def story_of(group: list[Result], store: Store) -> Story | None:
    """None if the run has gone meanwhile."""
    result = group[0]
    if not (run := store.runs.get(result.run_id)):
        return None
    story = Story(
        ids=[each.run_id for each in group],
        task_id=run.task_id,
        task_name=store.reports.name_of(run.task_id),
        time=result.time,
        read=not any(each.is_unread for each in group),
        files=[*(run.files or []), *(run.written or [])] or None,
        is_undelivered=any(each.status == "failed" for each in run.deliveries or []),
    )
    if run.status == "error":
        story.error = clip_words(run.why, STORY_CHARACTERS)
        return story
    text, data = run.result or "", run.data
    if stored := store.changes.get(run.id):
        change = msgspec.json.decode(stored, type=ShownChange)
        record = store.tasks.get(run.task_id)
        # A notice's result is the change itself, in short.
        if not text or (record and record.task.mode == "notice"):
            story.change, story.is_cut = _shortened(change)
            return story
    if data is not None and (not text or is_json(text)):
        text = as_json(data)
        story.data = data if len(text) <= STORY_CHARACTERS else None
    if run.files:
        text = "\n".join(it for it in text.splitlines() if it not in {f.path for f in run.files})
    if story.data is None:
        story.text, story.is_cut = clip(text, STORY_CHARACTERS), len(text) > STORY_CHARACTERS
    return story


def _shortened(change: ShownChange) -> tuple[ShownChange, bool]:
    """And whether a part of what changed was left out."""
    pieces: list[Piece] = []
    room = STORY_CHARACTERS
    for at, piece in enumerate(change.pieces):
        if room <= 0 or len(pieces) == PIECES_SHOWN:
            return ShownChange(change.url, pieces), True
        text = piece.text
        if piece.kind == "same":
            text = _context(text, is_first=at == 0, is_last=at == len(change.pieces) - 1)
        pieces.append(Piece(piece.kind, clip(text, STORY_CHARACTERS // 2), piece.link))
        room -= len(text)
    is_cut = any(
        each.kind != "same" and len(each.text) > STORY_CHARACTERS // 2 for each in change.pieces
    )
    return ShownChange(change.url, pieces), is_cut


def _context(text: str, is_first: bool, is_last: bool) -> str:
    if len(text) <= 2 * CONTEXT_CHARACTERS:
        return text
    start = "" if is_first else text[:CONTEXT_CHARACTERS]
    return f"{start} … {'' if is_last else text[-CONTEXT_CHARACTERS:]}"
