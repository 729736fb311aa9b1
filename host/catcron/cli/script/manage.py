"""`catcron script`."""

import contextlib
import os
import re
import shlex
import sys
import time
from pathlib import Path
from typing import Any

import typer

from catcron.cli.arguments import argument, flag, group, option
from catcron.cli.inputs import given, read_text
from catcron.cli.output import (
    AsJson,
    local_time,
    note,
    print_json,
    print_table,
    say,
    say_text,
    warn,
)
from catcron.cli.script.config import config
from catcron.cli.script.log import LogFollower, log
from catcron.cli.script.lookup import Reference, find_script
from catcron.cli.script.review import confirm_review, connects_in_words
from catcron.protocol.errors import CatcronError
from catcron.rpc.client import ask
from catcron.scripts.grants import DOM
from catcron.system.terminal import is_terminal

app = group("script", "Install and manage userscripts.")

WATCH_SECONDS = 0.2
ERRORS_SHOWN = 3
_ALLOW = "Let a script do more than its header asks. With no option, show what you have allowed."


@app.command()
def add(
    location: str = argument("FILE|URL"),
    yes: bool = flag("--yes", "Do not ask for confirmation.", "-y"),
    watch: bool = flag("--watch", "Install on each save, and print its log."),
    as_json: AsJson = False,
) -> None:
    """Install or update a userscript.

    It asks first if an update comes from elsewhere, wants more, drops @crontab or replaces your
    edits. An older version or a changed name gets a warning.
    """
    if re.match("https?://", location, re.IGNORECASE):
        if watch:
            raise typer.BadParameter("--watch needs a file, not a URL")
        _install({"origin": location}, yes, as_json)
    elif watch:
        _install_on_each_save(Path(location), yes, as_json)
    else:
        _install(_from_file(Path(location)), yes, as_json)


@app.command("list")
def list_scripts(
    check: bool = flag("--check", "First look for newer versions."), as_json: AsJson = False
) -> None:
    """List the scripts, with their warnings and recent errors."""
    for problem in ask("script.checkUpdates").values() if check else ():
        warn(problem)
    scripts = ask("script.list")
    if as_json:
        return print_json(scripts)
    if not scripts:
        return say("No scripts. Install one with `catcron script add FILE`.")
    rows = [
        (s["id"], s["name"], s["version"], "on" if s["enabled"] else "off", s["tasks"], _where(s))
        for s in scripts
    ]
    print_table(
        ("ID", "NAME", "VERSION", "STATE", "TASKS", "RUNS ON"), rows, wrap=("NAME", "RUNS ON")
    )
    for script in scripts:
        if remarks := _remarks(script):
            say()
            say(f"{script['name']}:")
        for remark in remarks:
            say(f"  {remark}")
    return None


@app.command()
def source(
    reference: Reference,
    earlier: bool = flag("--earlier", "The text with your edits that an update replaced."),
) -> None:
    """Print a script's text."""
    script = {"id": find_script(reference)["id"]}
    text = (
        ask("script.earlierSource", script) if earlier else ask("script.source", script)["source"]
    )
    if is_terminal(sys.stdout):
        say_text(text)
    else:
        sys.stdout.buffer.write(text.encode())


@app.command("disable", help="Stop a script and its tasks.")
@app.command("enable", help="Let a script and its tasks run again.")
def enable_or_disable(context: typer.Context, reference: Reference) -> None:
    script, enabled = find_script(reference), context.info_name == "enable"
    ask("script.setEnabled", {"id": script["id"], "enabled": enabled})
    name = script["name"]
    say(f"Enabled “{name}”." if enabled else f"Disabled “{name}” and its tasks.")


@app.command()
def remove(reference: Reference) -> None:
    """Remove a script with its tasks, values and files."""
    script = find_script(reference)
    ask("script.remove", {"id": script["id"]})
    say(f"Removed “{script['name']}” with its tasks, values and files.")


app.command()(log)
app.command()(config)


@app.command("disallow", help="Take back what you have allowed a script.")
@app.command("allow", help=_ALLOW)
def allow_or_disallow(
    context: typer.Context,
    reference: Reference,
    hosts: list[str] | None = option(
        "HOST", "A host with its subdomains, as in @connect.", "--host"
    ),
    acts: bool = flag("--act", "Clicking, typing, running code and screenshots, as you."),
    mcp: list[str] | None = option("NAME", "An MCP server, for its tasks."),
    skills: list[str] | None = option("NAME", "A skill's scripts, for its model.", "--skill"),
) -> None:
    script = find_script(reference)
    allowance = given(id=script["id"], hosts=hosts, acts=acts, mcp=mcp, skills=skills)
    allowed = ask(f"script.{context.info_name}", allowance)
    say(f"Beyond its header, “{script['name']}” is allowed{':' if allowed else ' nothing.'}")
    for key, label in (("hosts", "hosts"), ("mcp", "MCP servers"), ("skills", "skills")):
        if allowed.get(key):
            say(f"  {label}: {', '.join(allowed[key])}")
    if allowed.get("acts"):
        say("  to act as you in pages, with CAT.agent.dom")


def _from_file(path: Path) -> dict[str, str]:
    return {"source": read_text(path), "origin": os.path.abspath(path)}


def _install(
    candidate: dict[str, str], yes: bool, as_json: bool, follower: LogFollower | None = None
) -> str:
    """The script's id."""
    review = ask("script.review", candidate)
    confirm_review(review, yes)
    if follower and review["installed"]:
        follower.skip_past(review["installed"]["id"])
    script = ask("script.install", {"source": review["source"], "origin": review["origin"]})
    del script["token"]
    for warning in script["warnings"]:
        if warning not in review["header"]["warnings"]:
            warn(warning)
    if as_json:
        print_json(script)
    else:
        _describe(script, "Updated" if review["installed"] else "Installed")
    return str(script["id"])


def _describe(script: dict[str, Any], verb: str) -> None:
    say(f"{verb} “{script['name']}” ({script['id']}){'' if script['enabled'] else ', disabled'}.")
    say(f"  runs on:  {_where(script)}")
    for label, items in (
        ("grants:  ", script["grants"]),
        ("connects:", connects_in_words(script)),
        ("requires:", script["requires"]),
    ):
        if items:
            say(f"  {label} {', '.join(items)}")
    if DOM in script["grants"] and find_script(script["id"])["allowed"].get("acts"):
        say("  It can act as you on any site: click, type, run code and take screenshots.")


def _install_on_each_save(path: Path, yes: bool, as_json: bool) -> None:
    tried = previous = path.stat().st_mtime_ns
    follower = LogFollower(as_json)
    script_id = _install(_from_file(path), yes, as_json, follower)
    note(f"Watching {path}. Ctrl-C ends it.")
    while True:
        time.sleep(WATCH_SECONDS)
        with contextlib.suppress(CatcronError):  # It may have been removed. A save brings it back.
            follower.print_new(script_id)
        with contextlib.suppress(FileNotFoundError):  # Some editors save by replacing the file.
            stamp = path.stat().st_mtime_ns
            is_settled, previous = stamp == previous, stamp
            if is_settled and stamp != tried:
                tried = stamp
                try:
                    script_id = _install(_from_file(path), yes, as_json, follower)
                except CatcronError as error:
                    note(f"catcron: {error}")


def _remarks(script: dict[str, Any]) -> list[str]:
    errors = sorted(script["errors"], key=lambda error: error["time"])[-ERRORS_SHOWN:]
    allowing = f"catcron script allow {script['id']} --host"
    newer, origin = script.get("newerVersion"), shlex.quote(script.get("origin", ""))
    return [
        *([] if newer is None else [f"newer version {newer}: catcron script add {origin}"]),
        *(f"warning: {warning}" for warning in script["warnings"]),
        *(f"not in force until you install it again: {it}" for it in script["withheld"]),
        *(f"you allowed: {host}" for host in script["allowed"].get("hosts", [])),
        *(f"refused: {host} (to allow it: {allowing} {host})" for host in script["refusedHosts"]),
        *(f"error at {local_time(error['time'])}: {error['message']}" for error in errors),
    ]


def _where(script: dict[str, Any]) -> str:
    if script.get("crontab"):
        return f"the background, at {script['crontab']}"
    if script.get("everySite"):
        return f"every site ({', '.join(script['everySite'])})"
    return "the background" if script["background"] else ", ".join(script["matches"]) or "no page"
