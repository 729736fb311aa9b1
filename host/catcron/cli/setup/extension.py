"""`catcron extension`."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from catcron import __version__
from catcron.cli.output import say
from catcron.protocol.browser import Family
from catcron.setup import extension

app = typer.Typer(name="extension", help="The browser extension.", no_args_is_help=True)


@app.command()
def path(
    browser: Annotated[Family, typer.Option(help="The family of browsers.")] = "chromium",
) -> None:
    """Print the folder to load into the browser."""
    say(extension.unpack(browser))


@app.command()
def pack(
    browser: Annotated[Family | None, typer.Option(help="Only this family.")] = None,
    output: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Where to write.")
    ] = Path(),
) -> None:
    """Write a zip for each browser's store, and print its path."""
    output.mkdir(parents=True, exist_ok=True)
    for family in [browser] if browser else get_args(Family):
        target = output.absolute() / f"catcron-{__version__}-{family}.zip"
        extension.pack(family, target)
        say(target)
