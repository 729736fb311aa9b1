"""`catcron key`."""

import sys
from typing import Annotated

import typer

from catcron.cli.inputs import given
from catcron.cli.output import AsJson, print_fields, print_json, say
from catcron.protocol.errors import CatcronError
from catcron.rpc.engine_client import ask

app = typer.Typer(name="key", help="API keys, kept in the system keyring.", no_args_is_help=True)

ForModel = Annotated[
    str | None, typer.Option(metavar="ID", help="For this model's address, not Anthropic's.")
]


# Extra arguments are taken only to refuse them, because the usual refusal would repeat the key.
@app.command("set", context_settings={"allow_extra_args": True})
def set_key(context: typer.Context, model: ForModel = None) -> None:
    """Save a key, read from a hidden prompt or from stdin."""
    if context.args:
        raise typer.BadParameter("other users can see arguments; type the key or pipe it in")
    if sys.stdin.isatty():
        key = typer.prompt("API key", hide_input=True, err=True)
    else:
        key = sys.stdin.buffer.read().decode()
    if not key.strip():
        raise CatcronError("invalidParams", "key: stdin was empty")
    saved = ask("key.set", given(key=key.strip(), modelId=model))
    say(f"Saved in the keyring. It is sent only to {saved['address']}")


@app.command()
def remove(model: ForModel = None) -> None:
    """Delete a saved key."""
    was_there = ask("key.remove", given(modelId=model))
    say("Removed the key from the keyring." if was_there else "No key was saved.")


@app.command()
def status(
    model: Annotated[str | None, typer.Option(metavar="ID", help="Not the default model.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say where the engine's key comes from. Exits 1 if one is needed and there is none."""
    found = ask("key.status", given(modelId=model))
    if as_json:
        print_json(found)
    else:
        fields = {"model": "model", "address": "address", "key": "source", "keyring": "error"}
        print_fields({label: found.get(field) for label, field in fields.items()})
    raise typer.Exit(1 if found["source"] == "none" and found["needsKey"] else 0)
