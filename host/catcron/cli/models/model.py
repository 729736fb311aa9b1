"""`catcron model`."""

import sys
from typing import Annotated, Any

import typer

from catcron.cli.arguments import argument, flag, group, option
from catcron.cli.inputs import confirm, given, read_secret
from catcron.cli.output import AsJson, note, print_json, print_table, say
from catcron.cli.wording import in_words
from catcron.models.presets import PRESETS
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.model_apis import APIS, Api
from catcron.protocol.models import Effort
from catcron.rpc.client import ask
from catcron.system.terminal import is_terminal

app = group("model", "The models that internal tasks may use.")

_API_TITLES = ", or ".join(api.title for api in APIS.values())
_PRESETS = {preset.id: preset for preset in PRESETS}
ModelId = Annotated[str, typer.Argument(metavar="ID", help="What tasks give as modelId.")]
AnyModelId = Annotated[str | None, typer.Argument(metavar="ID")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@app.command()
def add(
    model_id: ModelId,
    name: str | None = argument(
        "NAME", "The server's name for it. Leave it out to choose.", default=None
    ),
    preset: str | None = option("NAME", f"One of {', '.join(_PRESETS)}."),
    base_url: str | None = option("URL", "The server's address."),
    api: Api | None = option(None, f"{_API_TITLES}. The first is the default."),
    key_env: str | None = option("VARIABLE", "Where the key is, with no keyring."),
    searxng_url: str | None = option("URL", "A SearXNG for this model alone."),
    server_search: bool | None = option(None, "Whether the server runs its API's own search."),
    reasoning_effort: Effort | None = option(None, "How long the model thinks."),
    workspace_id: str | None = option("ID", "For an Anthropic key with no single workspace."),
    ask_window: bool | None = option(None, "Ask Ollama for its window at each run."),
    max_tokens: int | None = option("N", "Most tokens in one reply."),
    context_tokens: int | None = option("N", "The window to fit requests to."),
    price_input: float | None = option("USD", "For a million tokens."),
    price_output: float | None = option("USD", "For a million tokens."),
    is_default: bool = flag("--default", "Make it the default."),
    yes: Yes = False,
) -> None:
    """Add a model, or replace the one with this id. An id that names a preset uses it."""
    names_server = preset or base_url or api or (name or "").startswith("claude")
    if model_id in _PRESETS and not names_server:
        preset = model_id
    entry = _from_preset(preset) | given(
        id=model_id,
        baseUrl=base_url,
        api=api,
        keyEnv=key_env,
        searxngUrl=searxng_url,
        serverSearch=server_search,
        reasoningEffort=reasoning_effort,
        workspaceId=workspace_id,
        askWindow=ask_window,
        maxTokens=max_tokens,
        contextTokens=context_tokens,
        priceInput=price_input,
        priceOutput=price_output,
    )
    review = ask("model.review", {"id": model_id, "model": entry | {"name": name or "any"}})
    if "movesTo" in review:
        _ask_first(review, f"Its tasks ({review['tasks']}) will go to {review['movesTo']}", yes)
    is_hosted = preset and not (_PRESETS[preset].is_local or key_env)
    is_new_address = "movesTo" in review or "address" not in review
    key = None
    if is_hosted and is_new_address and is_terminal(sys.stdin):
        key = read_secret("API key", optional=True).strip() or None
    ask("model.add", entry | given(name=_choose(entry, key) if name is None else name, key=key))
    say(f"{'Replaced' if 'address' in review else 'Saved'} the model “{model_id}”.")
    if is_default:
        default(model_id)
    if "baseUrl" in entry and is_new_address and not (key or key_env):
        say(f"If its server needs a key, run `catcron key set --model {model_id}`.")
    say(f"`catcron model test {model_id}` tries it.")


@app.command("list")
def list_models(as_json: AsJson = False) -> None:
    """List the configured models."""
    found = ask("model.list")
    if as_json:
        return print_json(found)
    rows = []
    for m in found["models"]:
        server = m.get("baseUrl", "OpenAI" if "api" in m else "Anthropic")
        rows.append((m["id"], m["name"], server, m.get("searxngUrl"), m["maxTokens"], m.get("api")))
    if rows:
        headings = ("ID", "NAME", "SERVER", "SEARXNG", "MAX TOKENS", "API")
        print_table(headings, rows, wrap=("NAME", "SERVER", "SEARXNG"))
        say()
    chosen = found["default"] or "none"
    return say(f"Default: {chosen}. Any name that starts with claude- works as an id.")


@app.command("test")
def try_out(model_id: AnyModelId = None, as_json: AsJson = False) -> None:
    """Check that a model can call a tool and use its result. With no ID, the default model."""
    trial = ask("model.test", given(modelId=model_id))
    if as_json:
        print_json(trial)
    elif "problem" in trial:
        note(f"catcron: {trial['problem']}")
    else:
        seconds = trial["milliseconds"] / 1000
        say(
            f"The model at {trial['address']} called a tool and used its result in {seconds:.1f} s."
        )
        for line in trial.get("notes", []):
            say(in_words(line))
        if "cost" not in trial["usage"]:
            say("Its price is unknown. To see costs, set its price_input and price_output.")
    raise typer.Exit(1 if "problem" in trial else 0)


@app.command()
def remove(model_id: ModelId, yes: Yes = False) -> None:
    """Remove a model, and its key."""
    review = ask("model.review", {"id": model_id})
    if review["tasks"] or review.get("losesKey") or "newDefault" in review:
        _ask_first(review, f"Tasks that will need another model: {review['tasks']}", yes)
    if not ask("model.remove", {"id": model_id}):
        raise CatcronError("notFound", f"there is no model “{clip(model_id)}”")
    say(f"Removed the model “{model_id}”.")


@app.command()
def default(model_id: AnyModelId = None) -> None:
    """Choose the model for tasks that name none, or print which it is."""
    if model_id is None:
        say(ask("model.list")["default"])
    else:
        ask("model.setDefault", {"id": model_id})
        say(f"The default model is “{model_id}”.")


def _from_preset(name: str | None) -> dict[str, object]:
    if name is None:
        return {}
    if name not in _PRESETS:
        raise CatcronError("invalidParams", f"--preset: it must be one of {', '.join(_PRESETS)}")
    preset = _PRESETS[name]
    price = 0 if preset.is_local else None
    return given(
        api=preset.api,
        baseUrl=preset.base_url,
        maxTokens=preset.max_tokens,
        contextTokens=preset.context_tokens,
        askWindow=preset.ask_window,
        priceInput=price,
        priceOutput=price,
    )


def _ask_first(review: dict[str, Any], what: str, yes: bool) -> None:
    """Without a terminal it is only said, since programs rely on the command."""
    if review.get("newDefault"):
        note(f"The default becomes {review['newDefault']}.")
    elif "newDefault" in review:
        note("There will be no default until you choose one with `catcron model default ID`.")
    if review["tasks"] and not review.get("newDefault"):
        note(f"{what}.")
    if review.get("losesKey"):
        note(f"The key that was saved for {review['address']} will be deleted.")
    if is_terminal(sys.stdin) and not yes:
        confirm("Go on?")


def _choose(entry: dict[str, object], key: str | None) -> str:
    server = {name: entry.get(name) for name in ("id", "baseUrl", "api", "keyEnv")}
    names: list[str] = ask("model.available", given(**server, key=key))
    if len(names) == 1:
        return names[0]
    if not names:
        raise CatcronError("notFound", "the server has no models: install or load one first")
    for number, name in enumerate(names, 1):
        note(f"{number:4}  {name}")
    if not is_terminal(sys.stdin):
        raise CatcronError("invalidParams", "NAME: give one of the server's models, listed above")
    typed: str = typer.prompt("Its number or name", err=True).strip()
    return {str(number): name for number, name in enumerate(names, 1)}.get(typed, typed)
