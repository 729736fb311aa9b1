"""`catcron extension`."""

from pathlib import Path
from typing import get_args

from catcron import __version__
from catcron.cli.arguments import group, option
from catcron.cli.output import say
from catcron.protocol.browser.tabs import Family
from catcron.setup import extension

app = group("extension", "The browser extension.")


@app.command()
def path(browser: Family = option(None, "The family of browsers.", default="chromium")) -> None:
    """Print the folder to load into the browser."""
    say(extension.unpack(browser))


@app.command()
def pack(
    browser: Family | None = option(None, "Only this family."),
    output: Path = option("DIR", "Where to write.", default=Path(), file_okay=False),
) -> None:
    """Write a zip for each browser's store, and print its path."""
    output.mkdir(parents=True, exist_ok=True)
    for family in [browser] if browser else get_args(Family):
        target = output.absolute() / f"catcron-{__version__}-{family}.zip"
        extension.pack(family, target)
        say(target)
