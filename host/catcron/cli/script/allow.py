"""`catcron script allow` and `disallow`."""

from typing import Annotated

import typer

from catcron.cli.inputs import given
from catcron.cli.output import say
from catcron.cli.script.lookup import Reference, find_script
from catcron.rpc.engine_client import ask

Hosts = Annotated[
    list[str] | None,
    typer.Option("--host", metavar="HOST", help="A host with its subdomains, as in @connect."),
]
Acts = Annotated[
    bool, typer.Option("--act", help="Clicking, typing, running code and screenshots, as you.")
]
Servers = Annotated[
    list[str] | None, typer.Option("--mcp", metavar="NAME", help="An MCP server, for its tasks.")
]
Skills = Annotated[
    list[str] | None,
    typer.Option("--skill", metavar="NAME", help="A skill's scripts, for its model."),
]


def allow(
    reference: Reference,
    hosts: Hosts = None,
    acts: Acts = False,
    mcp: Servers = None,
    skills: Skills = None,
) -> None:
    """Let a script do more than its header asks. With no option, show what you have allowed."""
    _change("script.allow", reference, given(hosts=hosts, acts=acts, mcp=mcp, skills=skills))


def disallow(
    reference: Reference,
    hosts: Hosts = None,
    acts: Acts = False,
    mcp: Servers = None,
    skills: Skills = None,
) -> None:
    """Take back what you have allowed a script."""
    _change("script.disallow", reference, given(hosts=hosts, acts=acts, mcp=mcp, skills=skills))


def _change(method: str, reference: str, allowance: dict[str, object]) -> None:
    script = find_script(reference)
    allowed = ask(method, {"id": script["id"], **allowance})
    say(f"Beyond its header, “{script['name']}” is allowed{':' if allowed else ' nothing.'}")
    for key, label in (("hosts", "hosts"), ("mcp", "MCP servers"), ("skills", "skills")):
        if allowed.get(key):
            say(f"  {label}: {', '.join(allowed[key])}")
    if allowed.get("acts"):
        say("  to act as you in pages, with CAT.agent.dom")
