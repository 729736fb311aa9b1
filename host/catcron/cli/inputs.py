"""What the user hands a command: files, JSON and answers."""

import sys
from pathlib import Path

import msgspec
import typer

from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import decode
from catcron.system.terminal import is_terminal
from catcron.text import not_utf8


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise not_utf8(error, str(path)) from None


def checked_json(text: bytes) -> msgspec.Raw:
    """JSON that can go into a request as it stands."""
    decode(text, object)
    return msgspec.Raw(text)


def given(**params: object) -> dict[str, object]:
    return {name: value for name, value in params.items() if value is not None}


def read_secret(prompt: str, *, optional: bool = False, one_line: bool = False) -> str:
    """From a hidden prompt, or else from stdin. Only an `optional` prompt takes an empty answer."""
    if not is_terminal(sys.stdin):
        return sys.stdin.readline() if one_line else sys.stdin.read()
    default = "" if optional else None
    return str(typer.prompt(prompt, default, hide_input=True, show_default=False, err=True))


def confirm(question: str) -> None:
    if not is_terminal(sys.stdin):
        raise CatcronError(
            "forbidden", "this needs your confirmation: run it in a terminal, or add --yes"
        )
    if not typer.confirm(question, err=True):
        raise CatcronError("forbidden", "nothing was changed")
