"""`catcron search`."""

from typing import Literal

import typer

from catcron.cli.arguments import argument, group, option
from catcron.cli.inputs import given
from catcron.cli.models.key import read_key
from catcron.cli.output import AsJson, print_fields, print_json, say
from catcron.rpc.client import ask

app = group("search", "Web search for every model.")


@app.command()
def use(
    service: Literal["searxng", "tavily"],
    url: str | None = argument(None, "The address of your SearXNG.", default=None),
    key_env: str | None = option("VARIABLE", "Where the key is, with no keyring."),
) -> None:
    """Search through this service. Tavily's key is read from a hidden prompt or from stdin."""
    if url and url.startswith("tvly-"):
        raise typer.BadParameter("other users can see arguments; type the key or pipe it in")
    key = read_key() if service == "tavily" and not key_env else None
    ask("search.set", given(service=service, url=url, keyEnv=key_env, key=key))
    say(f"Tasks with the skill web-search now search through {service}.")


@app.command()
def off() -> None:
    """Leave each model to its own server's search, and delete the service's key."""
    ask("search.set")
    say("Only models whose server has a search of its own can search now.")


@app.command()
def status(as_json: AsJson = False) -> None:
    """Say which service is in use."""
    found = ask("search.get")
    if as_json:
        return print_json(found)
    key = "keyring" if found.get("hasKey") else found.get("keyEnv")
    service = found.get("service", "each model's own server")
    return print_fields({"service": service, "address": found.get("url"), "key": key})
