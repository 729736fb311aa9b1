"""`catcron channel`."""

import os
import sys
from typing import Annotated, Any

import typer

from catcron.cli.inputs import given
from catcron.cli.output import AsJson, print_json, print_table, say, warn
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.engine_client import ask
from catcron.system.terminal import is_terminal

app = typer.Typer(
    name="channel", help="Where results go: a phone, a chat, a folder.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="What tasks give in `deliver`.")]


@app.command()
def add(
    name: Name,
    url: Annotated[
        str | None,
        typer.Argument(metavar="URL", help="An Apprise URL. Default: a hidden prompt, or stdin."),
    ] = None,
    folder: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write a Markdown file there for each run.")
    ] = None,
    failures: Annotated[
        bool | None, typer.Option(help="Also tell it of any task's failure, pause or spent budget.")
    ] = None,
    in_file: Annotated[
        bool, typer.Option("--in-file", help="Keep the URL in the settings, not in the keyring.")
    ] = False,
) -> None:
    """Add a channel, or change the one with this name."""
    if url:
        warn("your shell's history now holds the address; leave it out to be asked for it")
    elif folder is None:
        url = _ask_for_url()
    if folder and not folder.startswith("~"):
        folder = os.path.abspath(folder)
    options = given(url=url or None, folder=folder, failures=failures)
    channel = ask("channel.add", {"name": name, "inFile": in_file, **options})
    say(f"Saved the channel “{name}” ({_place(channel)}). Try it: catcron channel test {name}")


@app.command("list")
def list_channels(as_json: AsJson = False) -> None:
    """List the channels, without their addresses."""
    channels = ask("channel.list")
    if as_json:
        return print_json(channels)
    if not channels:
        return say("There are no channels. `catcron channel add NAME` adds one.")
    rows = [
        (c["name"], _place(c), "yes" if c["failures"] else "no", c["pending"], c.get("error"))
        for c in channels
    ]
    return print_table(("NAME", "TO", "FAILURES", "PENDING", "ERROR"), rows, wrap=("TO", "ERROR"))


@app.command()
def test(name: Name) -> None:
    """Send a short message now, and say whether it was taken."""
    ask("channel.test", {"name": name})
    say(f"Sent a test message to “{name}”.")


@app.command()
def remove(name: Name) -> None:
    """Remove a channel and its address. Its pending messages are not sent."""
    if not ask("channel.remove", {"name": name}):
        raise CatcronError("notFound", f"there is no channel “{clip(name)}”")
    say(f"Removed the channel “{name}”.")


def _ask_for_url() -> str:
    if not is_terminal(sys.stdin):
        return sys.stdin.read().strip()
    prompt = "Apprise URL (hidden; empty keeps the present one)"
    return str(typer.prompt(prompt, "", hide_input=True, show_default=False, err=True)).strip()


def _place(channel: dict[str, Any]) -> str:
    if channel.get("needsAddress"):
        return "no address yet"
    return str(channel.get("folder") or channel.get("service") or "an unknown service")
