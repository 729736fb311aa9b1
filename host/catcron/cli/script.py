"""`catcron script`."""

import contextlib
import os
import re
import time
from pathlib import Path
from typing import Annotated, Any

import typer

from catcron.cli.exposure import warn_of
from catcron.cli.inputs import confirm, read_text
from catcron.cli.output import AsJson, local_time, note, print_json, print_table, say, warn
from catcron.cli.script_allow import allow, disallow
from catcron.cli.script_config import config
from catcron.cli.script_lookup import Reference, find_script
from catcron.protocol.errors import CatcronError
from catcron.rpc.engine_client import ask
from catcron.scripts.grants import DOM

app = typer.Typer(name="script", help="Install and manage userscripts.", no_args_is_help=True)

WATCH_SECONDS = 0.2
ERRORS_SHOWN = 3
_ESCALATIONS = {
    "grants": "asks for more grants",
    "matches": "runs on more sites",
    "connects": "connects to more hosts",
    "liftedExcludes": "no longer keeps off",
}


@app.command()
def add(
    location: Annotated[str, typer.Argument(metavar="FILE|URL")],
    yes: Annotated[
        bool,
        typer.Option("--yes", "-y", help="Accept an update that asks for more, or shared values."),
    ] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Install again on each save.")] = False,
    as_json: AsJson = False,
) -> None:
    """Install or update a userscript."""
    if re.match("https?://", location, re.IGNORECASE):
        if watch:
            raise typer.BadParameter("--watch needs a file, not a URL")
        _install({"origin": location}, yes, as_json)
    elif watch:
        _install_on_each_save(Path(location), yes, as_json)
    else:
        _install(_from_file(Path(location)), yes, as_json)


@app.command("list")
def list_scripts(as_json: AsJson = False) -> None:
    """List the scripts, with their warnings and recent errors."""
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
def enable(reference: Reference) -> None:
    """Let a script and its tasks run again."""
    script = find_script(reference)
    ask("script.setEnabled", {"id": script["id"], "enabled": True})
    say(f"Enabled “{script['name']}”.")


@app.command()
def disable(reference: Reference) -> None:
    """Stop a script and its tasks."""
    script = find_script(reference)
    ask("script.setEnabled", {"id": script["id"], "enabled": False})
    say(f"Disabled “{script['name']}” and its tasks.")


@app.command()
def remove(reference: Reference) -> None:
    """Remove a script with its tasks, values and files."""
    script = find_script(reference)
    ask("script.remove", {"id": script["id"]})
    say(f"Removed “{script['name']}” with its tasks, values and files.")


for command in (config, allow, disallow):
    app.command()(command)


def _from_file(path: Path) -> dict[str, str]:
    return {"source": read_text(path), "origin": os.path.abspath(path)}


def _install(candidate: dict[str, str], yes: bool, as_json: bool) -> None:
    review = ask("script.review", candidate)
    warn_of(review["exposure"])
    if review["escalation"]:
        _explain_escalation(review)
    joins_others = review["sharesWith"] and (review["escalation"] or not review["installed"])
    if joins_others:
        note(f"It can read and change the values of: {', '.join(review['sharesWith'])}")
    if (review["escalation"] or joins_others) and not yes:
        confirm("Install it?")
    script = ask("script.install", {"source": review["source"], "origin": review["origin"]})
    del script["token"]
    for warning in script["warnings"]:
        warn(warning)
    if as_json:
        return print_json(script)
    verb = "Updated" if review["installed"] else "Installed"
    say(f"{verb} “{script['name']}” ({script['id']}){'' if script['enabled'] else ', disabled'}.")
    say(f"  runs on:  {_where(script)}")
    for label, field in (("grants:  ", "grants"), ("connects:", "connects")):
        if script[field]:
            say(f"  {label} {', '.join(script[field])}")
    if DOM in script["grants"] and find_script(script["id"])["allowed"].get("acts"):
        say("  It can act as you on any site: click, type, run code and take screenshots.")
    return None


def _explain_escalation(review: dict[str, Any]) -> None:
    escalation, earlier = review["escalation"], review["installed"]["origin"]
    note(f"This update of “{review['header']['name']}”")
    for field, words in _ESCALATIONS.items():
        if escalation[field]:
            note(f"  {words}: {', '.join(escalation[field])}")
    if escalation["background"]:
        note("  now runs in the background")
    if escalation["storageName"]:
        note(f"  opens its values to every script with @storageName {escalation['storageName']}")
    if escalation["otherOrigin"]:
        note(f"  comes from {review['origin']}, not from {earlier or 'pasted text'}")


def _install_on_each_save(path: Path, yes: bool, as_json: bool) -> None:
    tried = previous = path.stat().st_mtime_ns
    _install(_from_file(path), yes, as_json)
    note(f"Watching {path}. Ctrl-C ends it.")
    while True:
        time.sleep(WATCH_SECONDS)
        with contextlib.suppress(FileNotFoundError):  # Some editors save by replacing the file.
            stamp = path.stat().st_mtime_ns
            is_settled, previous = stamp == previous, stamp
            if is_settled and stamp != tried:
                tried = stamp
                try:
                    _install(_from_file(path), yes, as_json)
                except CatcronError as error:
                    note(f"catcron: {error}")


def _remarks(script: dict[str, Any]) -> list[str]:
    errors = sorted(script["errors"], key=lambda error: error["time"])[-ERRORS_SHOWN:]
    allowing = f"catcron script allow {script['id']} --host"
    return [
        *(f"warning: {warning}" for warning in script["warnings"]),
        *(f"not in force until you install it again: {it}" for it in script["withheld"]),
        *(f"you allowed: {host}" for host in script["allowed"].get("hosts", [])),
        *(f"refused: {host} (to allow it: {allowing} {host})" for host in script["refusedHosts"]),
        *(f"error at {local_time(error['time'])}: {error['message']}" for error in errors),
    ]


def _where(script: dict[str, Any]) -> str:
    if script.get("crontab"):
        return f"the background, at {script['crontab']}"
    return "the background" if script["background"] else ", ".join(script["matches"]) or "no page"
