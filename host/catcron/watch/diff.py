"""How two texts differ, by lines and by words, in time that grows about as their length."""

import bisect
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from catcron.protocol.watch import Piece

CONTEXT_LINES = 3
# difflib's time grows by the square or worse, so it gets stretches of up to this many pairs,
# and this many in all.
SMALL_PAIRS = 2500
ALL_PAIRS = 500_000
MAX_ROUNDS = 4

# Thai to Khmer, and the scripts of China and Japan, have no spaces: each letter is a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
_WORD = re.compile(rf"\d+(?:[.,:]\d+)*|[^\s\d!-/:-@\[-`{{-~{_UNSPACED}]+|.", re.DOTALL)

# Where a difference starts and ends in the old sequence, and in the new.
Span = tuple[int, int, int, int]


class _Comparison:
    """Patience diff: items that are as frequent on both sides pin them together."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._old, self._new = old, new
        self._pairs_left = ALL_PAIRS

    def spans(self) -> Iterator[Span]:
        return self._within(0, len(self._old), 0, len(self._new), MAX_ROUNDS)

    def _within(self, i: int, i_end: int, j: int, j_end: int, rounds: int) -> Iterator[Span]:
        old, new = self._old, self._new
        while i < i_end and j < j_end and old[i] == new[j]:
            i, j = i + 1, j + 1
        while i < i_end and j < j_end and old[i_end - 1] == new[j_end - 1]:
            i_end, j_end = i_end - 1, j_end - 1
        pairs = (i_end - i) * (j_end - j)
        if 1 < pairs <= min(SMALL_PAIRS, self._pairs_left):
            self._pairs_left -= pairs
            edits = SequenceMatcher(None, old[i:i_end], new[j:j_end], autojunk=False).get_opcodes()
            yield from ((i + a, i + b, j + c, j + d) for op, a, b, c, d in edits if op != "equal")
        elif pairs > 1 and rounds and (pins := _pins(old[i:i_end], new[j:j_end])):
            for a, b in [(i + a, j + b) for a, b in pins] + [(i_end, j_end)]:
                yield from self._within(i, a, j, b, rounds - 1)
                i, j = a + 1, b + 1
        elif i < i_end or j < j_end:
            yield i, i_end, j, j_end


def _pins(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The longest run of pairs of equal items that is in order on both sides."""
    places = defaultdict(list)
    for index in reversed(range(len(new))):
        places[new[index]].append(index)
    shared = {item for item, count in Counter(old).items() if len(places[item]) == count}
    pairs = [(index, places[item].pop()) for index, item in enumerate(old) if item in shared]
    ends: list[int] = []
    last_of_length: dict[int, int] = {}
    before = []
    for number, (_, place) in enumerate(pairs):
        length = bisect.bisect_left(ends, place)
        ends[length : length + 1] = [place]
        last_of_length[length] = number
        before.append(last_of_length.get(length - 1, -1))
    run, number = [], last_of_length.get(len(ends) - 1, -1)
    while number >= 0:
        run.append(pairs[number])
        number = before[number]
    return run[::-1]


class Diff:
    def __init__(self, before: str, now: str) -> None:
        self._old, self._new = before.splitlines(), now.splitlines()
        self._spans = list(_Comparison(self._old, self._new).spans())

    def blocks(self) -> Iterator[tuple[list[str], list[str]]]:
        """The lines that went, and those that came in their place."""
        return ((self._old[i:i_end], self._new[j:j_end]) for i, i_end, j, j_end in self._spans)

    def unified(self) -> str:
        lines = []
        for hunk in self._hunks():
            (i, _, j, _), (_, i_end, _, j_end) = hunk[0], hunk[-1]
            lines.append(f"@@ -{i + 1},{i_end - i} +{j + 1},{j_end - j} @@")
            for same, gone, come in self._steps(hunk):
                for sign, some in ((" ", same), ("-", gone), ("+", come)):
                    lines += [sign + line for line in some]
        return "\n".join(lines)

    def pieces(self) -> Iterator[Piece]:
        for number, hunk in enumerate(self._hunks()):
            if number:
                yield Piece("gap")
            for same, gone, come in self._steps(hunk):
                if same:
                    yield Piece("same", _joined(same))
                yield from by_words(_joined(gone), _joined(come))

    def _hunks(self) -> Iterator[list[Span]]:
        """Differences that are near each other, between empty spans where the context ends."""
        groups: list[list[Span]] = []
        for span in self._spans:
            if not groups or span[0] - groups[-1][-1][1] > 2 * CONTEXT_LINES:
                groups.append([])
            groups[-1].append(span)
        for group in groups:
            (i, _, j, _), (_, i_end, _, j_end) = group[0], group[-1]
            up, down = min(CONTEXT_LINES, i), min(CONTEXT_LINES, len(self._old) - i_end)
            i, j, i_end, j_end = i - up, j - up, i_end + down, j_end + down
            yield [(i, i, j, j), *group, (i_end, i_end, j_end, j_end)]

    def _steps(self, hunk: list[Span]) -> Iterator[tuple[list[str], list[str], list[str]]]:
        for earlier, (i, i_end, j, j_end) in itertools.pairwise(hunk):
            yield self._old[earlier[1] : i], self._old[i:i_end], self._new[j:j_end]


def by_words(before: str, now: str) -> Iterator[Piece]:
    old, new = _WORD.findall(before), _WORD.findall(now)
    position = 0
    for i, i_end, j, j_end in _joined_at_spaces(_Comparison(old, new).spans(), old):
        stretches = [
            Piece("same", "".join(old[position:i])),
            Piece("removed", "".join(old[i:i_end])),
            Piece("added", "".join(new[j:j_end])),
        ]
        yield from (piece for piece in stretches if piece.text)
        position = i_end
    if rest := "".join(old[position:]):
        yield Piece("same", rest)


def _joined_at_spaces(spans: Iterator[Span], old: list[str]) -> Iterator[Span]:
    """A rewritten phrase reads better as one change than as one for each word."""
    held = next(spans, None)
    if held is None:
        return
    for span in spans:
        if old[held[1] : span[0]] in ([], [" "]):
            held = (held[0], span[1], held[2], span[3])
        else:
            yield held
            held = span
    yield held


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
