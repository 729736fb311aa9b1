"""`catcron script allow` and `disallow`."""

from typing import Annotated

import typer

from catcron.cli.output import say
from catcron.cli.script_lookup import Reference, find_script
from catcron.rpc.engine_client import ask

Hosts = Annotated[
    list[str] | None,
    typer.Option("--host", metavar="HOST", help="A host with its subdomains, as in @connect."),
]


def allow(reference: Reference, hosts: Hosts = None) -> None:
    """Let a script do more than its header asks. With no option, show what you have allowed."""
    _change("script.allow", reference, {"hosts": hosts or []})


def disallow(reference: Reference, hosts: Hosts = None) -> None:
    """Take back what you have allowed a script."""
    _change("script.disallow", reference, {"hosts": hosts or []})


def _change(method: str, reference: str, allowance: dict[str, object]) -> None:
    script = find_script(reference)
    allowed = ask(method, {"id": script["id"], **allowance})
    say(f"Beyond its header, “{script['name']}” is allowed{':' if allowed else ' nothing.'}")
    if allowed.get("hosts"):
        say(f"  hosts: {', '.join(allowed['hosts'])}")
