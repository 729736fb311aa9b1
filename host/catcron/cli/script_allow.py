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
Acts = Annotated[
    bool, typer.Option("--act", help="Clicking, typing, running code and screenshots, as you.")
]


def allow(reference: Reference, hosts: Hosts = None, acts: Acts = False) -> None:
    """Let a script do more than its header asks. With no option, show what you have allowed."""
    _change("script.allow", reference, {"hosts": hosts or [], "acts": acts})


def disallow(reference: Reference, hosts: Hosts = None, acts: Acts = False) -> None:
    """Take back what you have allowed a script."""
    _change("script.disallow", reference, {"hosts": hosts or [], "acts": acts})


def _change(method: str, reference: str, allowance: dict[str, object]) -> None:
    script = find_script(reference)
    allowed = ask(method, {"id": script["id"], **allowance})
    say(f"Beyond its header, “{script['name']}” is allowed{':' if allowed else ' nothing.'}")
    if allowed.get("hosts"):
        say(f"  hosts: {', '.join(allowed['hosts'])}")
    if allowed.get("acts"):
        say("  to act as you in pages, with CAT.agent.dom")
