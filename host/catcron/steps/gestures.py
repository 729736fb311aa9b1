"""Boiling what the user did down to what they meant: one move for each step."""

from dataclasses import dataclass
from itertools import islice

from catcron.protocol.recording import Control, Gesture

ACTIONS = ("click", "doubleClick", "fill", "press", "download")
KEPT_CHARACTERS = 20


@dataclass
class Move:
    kind: str
    gesture: Gesture
    control: Control | None = None
    confirm: bool = False

    def is_at(self, gesture: Gesture, *kinds: str) -> bool:
        return self.kind in kinds and self.gesture.element == gesture.element

    def keeps_former_text(self) -> bool:
        former, value = self.gesture.former_text, str(self.gesture.value)
        return bool(former) and (
            former[:KEPT_CHARACTERS] in value or former[-KEPT_CHARACTERS:] in value
        )

    def is_of(self, kind: str) -> bool:
        return self.control is not None and self.control.kind == kind


def as_moves(gestures: list[Gesture]) -> list[Move]:
    moves: list[Move] = []
    controls: dict[str | None, Control] = {}
    tabs: list[int] = []
    for gesture in gestures:
        if gesture.kind in ("download", "confirm", "decline"):
            _amend(moves, gesture.kind)
            continue
        # A run has one tab, which follows each link that asks for a new one.
        if gesture.tab_id in tabs and gesture.tab_id != tabs[-1] and gesture.kind != "open":
            moves.append(Move("open", gesture))
        tabs.append(gesture.tab_id)
        if gesture.control:
            controls[gesture.element] = gesture.control
        if gesture.element is None or gesture.element in controls:
            _add(moves, Move(gesture.kind, gesture, controls.get(gesture.element)))
    # A code is good only once. A run that is asked for one stops, and says so.
    return _without_idle_tabs([move for move in moves if not move.is_of("code")])


def _amend(moves: list[Move], outcome: str) -> None:
    if not moves or moves[-1].kind not in ACTIONS:
        return
    if outcome == "decline":
        moves.pop()
    elif outcome == "confirm":
        moves[-1].confirm = True
    elif moves[-1].kind == "click" or (
        moves[-1].kind == "press" and moves[-1].gesture.value == "Enter"
    ):
        moves[-1].kind = "download"


def _add(moves: list[Move], move: Move) -> None:
    gesture = move.gesture
    if move.is_of("blank") and move.kind != "press":
        # It takes the cursor out of a field, at which many pages save it.
        if moves and moves[-1].kind == "fill" and move.kind == "click":
            moves.append(Move("press", Gesture("press", gesture.tab_id, gesture.url, value="Tab")))
        return
    hovers = (each for each in reversed(moves) if each.kind == "hover")
    if move.kind == "hover" and any(each.is_at(gesture, "hover") for each in islice(hovers, 1)):
        return
    if move.kind == "open" and len(moves) == 1:
        moves.clear()  # The job did not begin where the recording did.
    replaced = {"fill": ("click", "doubleClick", "fill"), "doubleClick": ("click",)}
    for _ in range(2 if move.kind == "doubleClick" else len(moves)):
        if not moves or not moves[-1].is_at(gesture, *replaced.get(move.kind, ())):
            break
        earlier = moves.pop()
        move.control, move.confirm = earlier.control, move.confirm or earlier.confirm
    moves.append(move)


def _without_idle_tabs(moves: list[Move]) -> list[Move]:
    """The next action moves the cursor anyway, but Tab may also take a field's suggestion."""
    kept: list[Move] = []
    for move, following in zip(moves, [*moves[1:], None], strict=True):
        is_tab = move.kind == "press" and move.gesture.value in ("Tab", "Shift+Tab")
        takes_suggestion = kept and (kept[-1].is_of("suggesting") or kept[-1].kind == "press")
        leaves_field = kept and kept[-1].kind == "fill"
        is_last = following is None or following.kind not in ACTIONS
        if not is_tab or takes_suggestion or (leaves_field and is_last):
            kept.append(move)
    return kept
