"""`catcron model`."""

from typing import Annotated

import typer

from catcron.cli.inputs import given
from catcron.cli.output import AsJson, print_json, print_table, say
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.engine_client import ask

app = typer.Typer(
    name="model", help="The models that internal tasks may use.", no_args_is_help=True
)

ModelId = Annotated[str, typer.Argument(metavar="ID", help="What tasks give as modelId.")]


@app.command()
def add(
    model_id: ModelId,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The server's name for the model.")],
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A server that speaks the Messages API.")
    ] = None,
    searxng_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Search there, not on the model's server.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", help="Most tokens in one reply.")
    ] = None,
) -> None:
    """Add a model, or replace the one with this id."""
    options = given(baseUrl=base_url, searxngUrl=searxng_url, maxTokens=max_tokens)
    ask("model.add", {"id": model_id, "name": name, **options})
    say(f"Saved the model “{model_id}”.")
    if base_url:
        say(f"If its server needs a key, run `catcron key set --model {model_id}`.")


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """List the configured models."""
    found = ask("model.list")
    if as_json:
        return print_json(found)
    rows = [
        (m["id"], m["name"], m.get("baseUrl", "Anthropic"), m.get("searxngUrl"), m["maxTokens"])
        for m in found["models"]
    ]
    if rows:
        headings = ("ID", "NAME", "SERVER", "SEARXNG", "MAX TOKENS")
        print_table(headings, rows, wrap=("NAME", "SERVER", "SEARXNG"))
        say()
    return say(f"Default: {found['default']}. Any name that starts with claude- works as an id.")


@app.command()
def remove(model_id: ModelId) -> None:
    """Remove a model. Its key stays in the keyring unless you remove that first."""
    if not ask("model.remove", {"id": model_id}):
        raise CatcronError("notFound", f"there is no model “{clip(model_id)}”")
    say(f"Removed the model “{model_id}”.")


@app.command()
def default(model_id: Annotated[str | None, typer.Argument(metavar="ID")] = None) -> None:
    """Choose the model for tasks that name none, or print which it is."""
    if model_id is None:
        say(ask("model.list")["default"])
    else:
        ask("model.setDefault", {"id": model_id})
        say(f"The default model is “{model_id}”.")
