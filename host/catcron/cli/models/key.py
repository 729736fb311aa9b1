"""`catcron key`."""

from typing import Annotated

import typer

from catcron.cli.arguments import group, option
from catcron.cli.inputs import given, read_secret
from catcron.cli.output import AsJson, print_fields, print_json, say, warn
from catcron.protocol.errors import CatcronError
from catcron.rpc.client import ask

app = group("key", "API keys, kept in the system keyring.")

ForModel = Annotated[
    str | None, typer.Option(metavar="ID", help="For this model's address, not Anthropic's.")
]


def read_key() -> str:
    if key := read_secret("API key").strip():
        return key
    raise CatcronError("invalidParams", "key: stdin was empty")


# Extra arguments are taken only to refuse them, because the usual refusal would repeat the key.
@app.command("set", context_settings={"allow_extra_args": True})
def set_key(context: typer.Context, model: ForModel = None) -> None:
    """Save a key, read from a hidden prompt or from stdin."""
    if context.args:
        raise typer.BadParameter("other users can see arguments; type the key or pipe it in")
    saved = ask("key.set", given(key=read_key(), modelId=model))
    say(f"Saved in the keyring. It is sent only to {saved['address']}")
    models = ask("model.list")
    if not model and any(
        m["id"] == models["default"] and ("baseUrl" in m or "api" in m) for m in models["models"]
    ):
        warn(f"for a key of the default model's own, add --model {models['default']}")


@app.command()
def remove(model: ForModel = None) -> None:
    """Delete a saved key."""
    if ask("key.remove", given(modelId=model)):
        say("Removed the key from the keyring.")
    elif model and ask("key.status", {"modelId": model}).get("shared"):
        say(
            f"“{model}” has no key of its own. It uses the one that all of Anthropic's models "
            "share, which `catcron key remove` deletes."
        )
    else:
        say("No key was saved.")


@app.command()
def status(
    model: str | None = option("ID", "Not the default model."), as_json: AsJson = False
) -> None:
    """Say where the engine's key comes from. Exits 1 if one is needed and there is none."""
    found = ask("key.status", given(modelId=model))
    if as_json:
        print_json(found)
    else:
        fields = {"model": "model", "address": "address", "key": "source"}
        fields |= {"variable": "variable", "keyring": "error"}
        shown = {label: found.get(field) for label, field in fields.items()}
        print_fields(shown | {"shared": found.get("shared") and "by all of Anthropic's models"})
    raise typer.Exit(1 if found["source"] == "none" and found["needsKey"] else 0)
