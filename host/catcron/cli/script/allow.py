"""`catcron script allow` and `disallow`."""

import typer

from catcron.cli.arguments import flag, option
from catcron.cli.inputs import given
from catcron.cli.output import say
from catcron.cli.script.lookup import Reference, find_script
from catcron.rpc.engine_client import ask


def allow_or_disallow(
    context: typer.Context,
    reference: Reference,
    hosts: list[str] | None = option(
        "HOST", "A host with its subdomains, as in @connect.", "--host"
    ),
    acts: bool = flag("--act", "Clicking, typing, running code and screenshots, as you."),
    mcp: list[str] | None = option("NAME", "An MCP server, for its tasks."),
    skills: list[str] | None = option("NAME", "A skill's scripts, for its model.", "--skill"),
) -> None:
    script = find_script(reference)
    allowance = given(id=script["id"], hosts=hosts, acts=acts, mcp=mcp, skills=skills)
    allowed = ask(f"script.{context.info_name}", allowance)
    say(f"Beyond its header, “{script['name']}” is allowed{':' if allowed else ' nothing.'}")
    for key, label in (("hosts", "hosts"), ("mcp", "MCP servers"), ("skills", "skills")):
        if allowed.get(key):
            say(f"  {label}: {', '.join(allowed[key])}")
    if allowed.get("acts"):
        say("  to act as you in pages, with CAT.agent.dom")
