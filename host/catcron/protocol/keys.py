"""A key as people name it, such as `enter`, `Esc` or `Ctrl+K`, in a keyboard event's terms."""

from catcron.protocol.structs import Data

_NAMED = """Enter Tab Escape Backspace Delete Home End PageUp PageDown
    ArrowUp ArrowDown ArrowLeft ArrowRight"""
_KEYS = {name.lower(): name for name in [*_NAMED.split(), *(f"F{n}" for n in range(1, 13))]} | {
    "return": "Enter",
    "esc": "Escape",
    "space": " ",
    "del": "Delete",
    **{side.lower(): f"Arrow{side}" for side in ("Up", "Down", "Left", "Right")},
}
_MODIFIERS = {
    **dict.fromkeys(["ctrl", "control"], "ctrl_key"),
    **dict.fromkeys(["meta", "cmd", "command"], "meta_key"),
    "shift": "shift_key",
    "alt": "alt_key",
}


class KeyPress(Data):
    key: str
    ctrl_key: bool = False
    meta_key: bool = False
    shift_key: bool = False
    alt_key: bool = False


def read_key(typed: str) -> KeyPress | None:
    # The last letter is never a separator, so that “Ctrl++” is Ctrl with +.
    *held, start = typed[:-1].split("+")
    name = start + typed[-1]
    key = name if len(name) == 1 else _KEYS.get(name.strip().lower())
    modifiers = [_MODIFIERS.get(each.strip().lower(), "") for each in held]
    return KeyPress(key, **dict.fromkeys(modifiers, True)) if key and all(modifiers) else None


def spelled(press: KeyPress) -> str:
    """As `read_key` takes it."""
    held = [name for name in ("ctrl", "meta", "shift", "alt") if getattr(press, f"{name}_key")]
    return "+".join([*map(str.title, held), press.key])
