"""`catcron skill`."""

import os
import re
import sys
from typing import Annotated, Any

import typer

from catcron.cli import inputs
from catcron.cli.arguments import argument, group
from catcron.cli.output import AsJson, note, print_json, print_table, say, warn
from catcron.cli.script.config import Assignments, Resets, change_and_show
from catcron.cli.script.review import connects_in_words
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.skills import CONFIG_GROUP
from catcron.rpc.client import ask
from catcron.system.terminal import is_terminal

app = group("skill", "Instructions and scripts that tasks can load.")

Name = Annotated[str, typer.Argument(metavar="NAME")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Let its scripts run, without asking.")]


@app.command()
def add(
    location: str = argument("FOLDER|ZIP|URL"), yes: Yes = False, as_json: AsJson = False
) -> None:
    """Install or update a skill that has a SKILL.md or SKILL.cat.md."""
    is_url = re.match("https?://", location, re.IGNORECASE)
    source = {"url": location} if is_url else {"path": os.path.abspath(location)}
    # With nobody to ask, the skill is installed, and a warning says that its scripts are off.
    skill = _add(source, yes) if yes or is_terminal(sys.stdin) else ask("skill.add", source)
    for warning in skill["warnings"]:
        warn(warning)
    if as_json:
        print_json(skill)
    else:
        say(f"Installed the skill “{skill['name']}”.")


@app.command()
def confirm(name: Name, yes: Yes = False) -> None:
    """See what an installed skill's scripts may do, and let them run."""
    if not _find(name).get("tools"):
        return say(f"The skill “{name}” has no scripts that catcron can run.")
    for warning in _add({"installed": name}, yes)["warnings"]:
        warn(warning)
    return say(f"The scripts of “{name}” may run.")


@app.command("list")
def list_skills(as_json: AsJson = False) -> None:
    """List the skills."""
    skills = ask("skill.list")
    if as_json:
        return print_json(skills)
    rows = [
        (s["name"], "built in" if s["builtIn"] else "added", _scripts(s), s["description"])
        for s in skills
    ]
    return print_table(
        ("NAME", "KIND", "SCRIPTS", "DESCRIPTION"), rows, wrap=("SCRIPTS", "DESCRIPTION")
    )


@app.command()
def config(
    name: Name, assignments: Assignments = None, resets: Resets = None, as_json: AsJson = False
) -> None:
    """Show or change the settings of a skill's scripts."""
    skill = _find(name)
    if "scriptId" not in skill:
        cure = f"run `catcron skill confirm {name}` first" if "tools" in skill else "it has none"
        raise CatcronError("conflict", f"settings are for a skill's scripts: {cure}")
    change_and_show(skill["scriptId"], name, assignments, resets, as_json, f"{CONFIG_GROUP}.")


@app.command()
def remove(name: Name) -> None:
    """Remove a skill, with its scripts' settings, values and files."""
    if not ask("skill.remove", {"name": name}):
        raise CatcronError("notFound", f"no skill named “{clip(name)}” was added")
    say(f"Removed the skill “{name}”.")


def _add(source: dict[str, str], yes: bool) -> Any:
    review = ask("skill.review", source)
    if review["scripts"] and not review.get("isConfirmed"):
        _explain(review)
        if not yes:
            inputs.confirm("Let them run?")
    return ask("skill.add", {**source, "confirmed": review.get("digest")})


def _explain(review: dict[str, Any]) -> None:
    header, escalation = review["powers"]["header"], review["powers"]["escalation"]
    note(f"“{review['name']}” has scripts, which a model can run in your browser:")
    for script in review["scripts"]:
        note(f"  {script['name']}: {', '.join(script['grants']) or 'no grants'}")
    if hosts := connects_in_words(header):
        note(f"They connect, with your logins, to: {', '.join(hosts)}")
    if header["requires"]:
        note(f"They load code from: {', '.join(header['requires'])}")
    if escalation and (added := escalation["grants"] + escalation["connects"]):
        note(f"New in this version: {', '.join(added)}")
    if escalation and escalation["otherOrigin"]:
        note("It comes from another place than the installed version, and gets its settings.")


def _find(name: str) -> dict[str, Any]:
    for skill in ask("skill.list"):
        if skill["name"] == name:
            return dict(skill)
    raise CatcronError("notFound", f"no skill named “{clip(name)}” was added")


def _scripts(skill: dict[str, Any]) -> str:
    names = ", ".join(skill.get("tools", []))
    if names and "scriptId" not in skill:
        return f"{names} (off until `catcron skill confirm`)"
    return f"{names} (needs {', '.join(skill['missing'])})" if "missing" in skill else names
