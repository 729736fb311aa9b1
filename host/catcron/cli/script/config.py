"""`catcron script config`."""

from typing import Annotated, Any

import typer

from catcron.cli.inputs import read_secret
from catcron.cli.output import AsJson, print_json, print_table, say
from catcron.cli.script.lookup import Reference, find_script
from catcron.rpc.client import ask

Assignments = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[KEY=VALUE]...",
        help="A KEY alone is asked for unseen, or read from stdin: use that for a password.",
    ),
]
Resets = Annotated[
    list[str] | None, typer.Option("--reset", metavar="KEY", help="Restore this key's default.")
]


def config(
    reference: Reference,
    assignments: Assignments = None,
    resets: Resets = None,
    as_json: AsJson = False,
) -> None:
    """Show or change the settings that a script declares in ==UserConfig==."""
    script = find_script(reference)
    change_and_show(script["id"], script["name"], assignments, resets, as_json)


def change_and_show(
    script_id: str,
    name: str,
    assignments: Assignments,
    resets: Resets,
    as_json: bool,
    group: str = "",
) -> None:
    """`group` is the start of every key, which the user neither types nor sees."""
    changes: dict[str, str | None] = {group + key: None for key in resets or []}
    for assignment in assignments or []:
        key, equals, value = assignment.partition("=")
        changes[group + key] = value if equals else _read_unseen(key)
    entries = ask("script.configure", {"id": script_id, "changes": changes})
    if as_json:
        print_json(entries)
    elif entries:
        rows = [
            (it["key"].removeprefix(group), it["field"]["title"], _takes(it["field"]), _value(it))
            for it in entries
        ]
        print_table(("KEY", "TITLE", "TAKES", "VALUE"), rows, wrap=("TITLE", "TAKES", "VALUE"))
    else:
        say(f"“{name}” has no settings.")


def _read_unseen(key: str) -> str:
    if value := read_secret(key).rstrip("\r\n"):
        return value
    raise typer.BadParameter(f"{key} has no value: give KEY=VALUE, or the value on stdin")


def _takes(field: dict[str, Any]) -> str:
    if field["type"].endswith("select"):
        amount = "one" if field["type"] == "select" else "any"
        return f"{amount} of {_spelled(field.get('values', [])) or 'nothing yet'}"
    if field.get("password"):
        return "password"
    kind = "true or false" if field["type"] == "checkbox" else field["type"]
    return f"{kind} ({field['unit']})" if "unit" in field else str(kind)


def _value(entry: dict[str, Any]) -> str:
    if "value" not in entry:
        return "(set)" if entry["isSet"] else "(not set)"
    return _spelled(entry["value"]) + ("" if entry["isSet"] else " (default)")


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(map(_spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
