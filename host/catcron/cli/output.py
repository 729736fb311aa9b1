"""Printing. Names, errors and answers come from outside, and must not drive the terminal."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Annotated

import typer

from catcron.system.clocks import local_zone
from catcron.system.terminal import is_terminal
from catcron.text import UNSHOWABLE

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")]

_UNSAFE = re.compile(f"[\x00-\x1f{UNSHOWABLE}]")
_UNSAFE_IN_JSON = re.compile(f"[{UNSHOWABLE}]")
_NARROWEST_COLUMN = 10


def plain(text: object) -> str:
    """One line, with anything that a terminal would obey spelled out."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def say(line: object = "") -> None:
    print(plain(line), flush=True)


def say_text(text: str) -> None:
    """Text whose own lines and tabs are kept."""
    for line in re.split(r"\r?\n", text.rstrip("\r\n")):
        print("\t".join(map(plain, line.split("\t"))), flush=True)


def say_piece(text: str) -> None:
    """As `say_text`, for text that comes a little at a time."""
    pieces = re.split(r"([\n\t])", text.replace("\r", ""))
    print("".join(each if each in "\n\t" else plain(each) for each in pieces), end="", flush=True)


def note(line: object) -> None:
    """Progress, warnings and errors, apart from the result."""
    print(plain(line), file=sys.stderr, flush=True)


def warn(message: object) -> None:
    note(f"warning: {message}")


def print_json(value: object, indent: int | None = 2) -> None:
    print(safe_json(json.dumps(value, ensure_ascii=False, indent=indent)), flush=True)


def safe_json(text: str) -> str:
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def print_fields(fields: Mapping[str, object]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        if value not in (None, ""):
            say(f"{name:{width}}  {value}")


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, wrap: Sequence[str]
) -> None:
    """Only the columns in `wrap` give way on a narrow terminal. In a pipe, a row is one line."""
    from rich.cells import cell_len, set_cell_size  # Costly, and most commands print no table.

    lines = [list(headings), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    needed = sum(widths) + 2 * len(widths)
    if is_terminal(sys.stdout) and needed > shutil.get_terminal_size().columns:
        _print_wrapped(lines, widths, wrap)
    else:
        # Laying out a rich table takes a millisecond a row, and there may be 10,000 tasks.
        print("\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines))


def _print_wrapped(lines: list[list[str]], widths: list[int], wrap: Sequence[str]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table, least = Table(box=None, pad_edge=False, header_style=None), 0
    for heading, width in zip(lines[0], widths, strict=True):
        table.add_column(heading, no_wrap=heading not in wrap, overflow="fold")
        least += 2 + (min(width, _NARROWEST_COLUMN) if heading in wrap else width)
    for line in lines[1:]:
        table.add_row(*map(Text, line))
    # Given too little room, rich would drop whole columns.
    Console(width=max(least, shutil.get_terminal_size().columns)).print(table)


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else plain(value or "")


def local_time(milliseconds: int | None) -> str | None:
    if milliseconds is None:
        return None
    return f"{datetime.fromtimestamp(milliseconds / 1000, local_zone()):%Y-%m-%d %H:%M:%S}"
