"""`catcron export` and `catcron import`."""

import contextlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from catcron.cli.inputs import checked_json
from catcron.cli.output import AsJson, note, print_json, say
from catcron.rpc.engine_client import ask
from catcron.system.files import open_privately

app = typer.Typer()


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(metavar="FILE", help="Default: stdout.")] = None,
) -> None:
    """Write every script and task as JSON. It holds no key, token or script value."""
    archive = ask("data.export")
    if file is None or str(file) == "-":
        return print_json(archive)
    with (
        open(file, "w", encoding="utf-8", opener=open_privately) as out,
        contextlib.redirect_stdout(out),
    ):
        print_json(archive)
    return note(
        f"Wrote {file} (scripts: {len(archive['scripts'])}, tasks: {len(archive['tasks'])})."
    )


@app.command("import")
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An export, or - for stdin.")],
    as_json: AsJson = False,
) -> None:
    """Add the scripts and tasks of an export. What is already here stays as it is."""
    data = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    counts = ask("data.import", checked_json(data))
    if as_json:
        return print_json(counts)
    return say(
        f"Imported scripts: {counts['scripts']}, tasks: {counts['tasks']}. "
        f"Already here: {counts['alreadyHere']}."
    )
