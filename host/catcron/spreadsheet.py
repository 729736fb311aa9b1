"""CSV in which text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable

from catcron.text import UNSHOWABLE

_FORMULA = re.compile(r'[\s"]*[=+\-@]')
_CONTROL = re.compile(f"[\x00-\x1f{UNSHOWABLE}]")


def csv_line(cells: Iterable[str | float | None]) -> str:
    line = io.StringIO()
    texts = (_as_text(cell) if isinstance(cell, str) else cell for cell in cells)
    csv.writer(line, lineterminator="\n").writerow(texts)
    return line.getvalue()


def _as_text(cell: str) -> str:
    """A spreadsheet would run a formula, and a terminal a control character."""
    parts = _CONTROL.sub(" ", cell).split(";")
    # Where the decimal mark is a comma, a spreadsheet begins a new cell at each semicolon.
    return ";".join(
        f"'{it}" if _FORMULA.match(unicodedata.normalize("NFKC", it)) else it for it in parts
    )
