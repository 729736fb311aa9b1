"""`catcron channel`."""

import os
from typing import Annotated, Any

import typer

from catcron.cli.arguments import argument, group, option
from catcron.cli.inputs import given, read_secret
from catcron.cli.output import AsJson, print_json, print_table, say, warn
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.client import ask

app = group("channel", "Where results go: a phone, a chat, a folder.")

TASKS_NAMED = 20

Name = Annotated[str, typer.Argument(metavar="NAME", help="What tasks give in `deliver`.")]


@app.command()
def add(
    name: Name,
    url: str | None = argument(
        "URL", "An Apprise URL. Default: a hidden prompt, or stdin.", default=None
    ),
    folder: str | None = option("DIR", "Write a Markdown file there for each run."),
    failures: bool | None = option(
        None, "Also tell it of any task's failure, pause or spent budget."
    ),
    in_file: bool | None = option(None, "Keep the URL in the settings, not in the keyring."),
) -> None:
    """Add a channel, or change the one with this name."""
    if url:
        warn("your shell's history now holds the address; leave it out to be asked for it")
    elif folder is None:
        prompt = "Apprise URL (hidden; empty keeps the present one)"
        url = read_secret(prompt, optional=True).strip()
    if folder and not folder.startswith("~"):
        folder = os.path.abspath(folder)
    options = given(url=url or None, folder=folder, failures=failures, inFile=in_file)
    channel = ask("channel.add", {"name": name, **options})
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
    if tasks := ask("channel.tasks", {"name": name}):
        named = ", ".join(f"“{clip(each)}”" for each in tasks[:TASKS_NAMED])
        more = f" and {len(tasks) - TASKS_NAMED:,} more" if tasks[TASKS_NAMED:] else ""
        warn(f"these tasks still name it, and their results will not be sent: {named}{more}")


def _place(channel: dict[str, Any]) -> str:
    if channel.get("needsAddress"):
        return "no address yet"
    return str(channel.get("folder") or channel.get("service") or "an unknown service")
