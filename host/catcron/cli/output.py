"""Printing. Names, errors and answers come from outside, and must not drive the terminal."""

import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]

# Control characters, line separators, and the marks that reorder text.
_BEYOND_ASCII = "\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_UNSAFE = re.compile(f"[\x00-\x1f{_BEYOND_ASCII}]")
_UNSAFE_IN_JSON = re.compile(f"[{_BEYOND_ASCII}]")
_UNBOUNDED_WIDTH = 100_000


def plain(text: object) -> str:
    """One line, with anything that a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(line: object = "") -> None:
    print(plain(line), flush=True)


def say_text(text: str) -> None:
    """Text whose own lines and tabs are kept."""
    for line in re.split(r"\r?\n", text.rstrip("\r\n")):
        print("\t".join(map(plain, line.split("\t"))), flush=True)


def note(line: object) -> None:
    """Progress, warnings and errors, apart from the result."""
    print(plain(line), file=sys.stderr, flush=True)


def warn(message: object) -> None:
    note(f"warning: {message}")


def print_json(value: object, indent: int | None = 2) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    print(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text), flush=True)


def print_fields(fields: Mapping[str, object]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        if value not in (None, ""):
            say(f"{name:{width}}  {value}")


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, wrap: Sequence[str]
) -> None:
    """Only the columns in `wrap` give way on a narrow terminal. In a pipe, a row is one line."""
    from rich.console import Console  # Costly, and most commands print no table.
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, no_wrap=heading not in wrap, overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else _UNBOUNDED_WIDTH).print(table)


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else plain(value or "")


def local_time(milliseconds: int | None) -> str | None:
    if milliseconds is None:
        return None
    return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M:%S}"
