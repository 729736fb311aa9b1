"""`catcron secret`."""

from typing import Annotated

import typer

from catcron.cli.arguments import group
from catcron.cli.inputs import read_secret
from catcron.cli.output import AsJson, print_json, print_table, say
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.client import ask

app = group("secret", "Passwords that a task's steps type.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="What a step gives as `secret`.")]


@app.command("set")
def set_secret(
    name: Name,
    host: Annotated[str, typer.Option("--host", metavar="HOST", help="The only one that gets it.")],
) -> None:
    """Keep a secret in the keyring. It is read from a hidden prompt, or from stdin."""
    value = read_secret("Secret (hidden)", one_line=True).rstrip("\r\n")
    saved = ask("secret.set", {"name": name, "host": host, "value": value})
    say(f"Saved the secret “{name}”. It is typed only into {saved['host']}.")


@app.command("list")
def list_secrets(as_json: AsJson = False) -> None:
    """List the secrets' names and hosts."""
    secrets = ask("secret.list")
    if as_json:
        return print_json(secrets)
    if not secrets:
        return say("There are no secrets. `catcron secret set NAME --host HOST` adds one.")
    return print_table(
        ("NAME", "HOST"), [(each["name"], each["host"]) for each in secrets], wrap=()
    )


@app.command()
def remove(name: Name) -> None:
    """Delete a secret from the keyring."""
    if not ask("secret.remove", {"name": name}):
        raise CatcronError("notFound", f"there is no secret “{clip(name)}”")
    say(f"Removed the secret “{name}”.")
