"""`catcron skill`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from catcron.cli.output import AsJson, print_json, print_table, say, warn
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.engine_client import ask

app = typer.Typer(
    name="skill", help="Instructions that internal tasks can load.", no_args_is_help=True
)


@app.command()
def add(
    path: Annotated[Path, typer.Argument(metavar="FOLDER|ZIP")], as_json: AsJson = False
) -> None:
    """Install or update a skill that has a SKILL.md or SKILL.cat.md."""
    skill = ask("skill.add", {"path": os.path.abspath(path)})
    for warning in skill["warnings"]:
        warn(warning)
    if as_json:
        print_json(skill)
    else:
        say(f"Installed the skill “{skill['name']}”.")


@app.command("list")
def list_skills(as_json: AsJson = False) -> None:
    """List the skills."""
    skills = ask("skill.list")
    if as_json:
        return print_json(skills)
    rows = [(s["name"], "built in" if s["builtIn"] else "added", s["description"]) for s in skills]
    return print_table(("NAME", "KIND", "DESCRIPTION"), rows, wrap=("DESCRIPTION",))


@app.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Remove a skill."""
    if not ask("skill.remove", {"name": name}):
        raise CatcronError("notFound", f"no skill named “{clip(name)}” was added")
    say(f"Removed the skill “{name}”.")
