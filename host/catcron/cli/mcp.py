"""`catcron mcp`. `add` writes the settings file itself, since the protocol takes no command."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Any

import msgspec
import typer

from catcron.cli.arguments import argument, group, option
from catcron.cli.inputs import given, read_secret
from catcron.cli.output import AsJson, print_json, print_table, say, warn
from catcron.mcp_client.rules import looks_secret
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.mcp import SERVER_NAME, McpServer
from catcron.protocol.reasons import Why
from catcron.protocol.structs import convert
from catcron.rpc.client import ask
from catcron.store.settings import SettingsFile
from catcron.system import paths
from catcron.system.commands import split_command

app = group("mcp", "MCP servers, whose tools tasks can use, and catcron as one.")

Name = Annotated[str, typer.Argument(metavar="NAME", help="What tasks give in `mcp`.")]
Many = list[str] | None


@app.command()
def add(
    name: Name,
    command: Many = argument("[-- COMMAND...]", default=None),
    url: str | None = option("URL", "A streamable HTTP server.", "--url"),
    env: Many = option("NAME=VALUE", "A variable for the command. Repeat it."),
    header: Many = option("'NAME: VALUE'", "A header, kept in the keyring."),
    secret: Many = option("NAME", "A variable or header for the keyring, from a prompt or stdin."),
    tool: Many = option("NAME", "Offer only these. Repeat it."),
) -> None:
    """Add a server, or replace the one with this name."""
    if not re.search(SERVER_NAME, name):
        raise typer.BadParameter(
            "use one word of up to 40 letters, digits and dashes", param_hint="NAME"
        )
    if command and len(command) == 1 and re.match("https?://", command[0]) and not url:
        url = command.pop()
    if bool(command) == bool(url):
        raise typer.BadParameter("give either a command, after --, or --url")
    if header if command else env:
        raise typer.BadParameter("--env goes with a command, and --header with --url")
    variables = _pairs(env, "=", "--env")
    secrets = _pairs(header, ":", "--header")
    secrets |= {key: variables.pop(key) for key in list(variables) if looks_secret(key)}
    table = given(url=url, tools=tool or None, env=variables or None) | _program(command)
    table["secrets"] = list(dict.fromkeys([*secrets, *(secret or [])]))
    server = convert(table, McpServer)
    paths.make_home()
    file = SettingsFile(Path(paths.settings_file()), None)
    file.rehearse({("mcp", name): msgspec.to_builtins(server)})
    secrets |= {key: _ask_for(key) for key in secret or []}
    _save(name, server, secrets, file)
    say(f"Saved the MCP server “{name}”. Try it: catcron mcp test {name}")


@app.command()
def login(name: Name) -> None:
    """Sign in to a server that asks for OAuth, in your browser. The tokens go to the keyring."""
    from catcron.mcp_client.oauth import sign_in  # The SDK is costly to import.

    file = SettingsFile(Path(paths.settings_file()), None)
    file.require_sound()
    if not ((server := file.current().mcp.get(name)) and server.url):
        raise CatcronError("notFound", f"there is no MCP server “{clip(name)}” with a --url")
    file.rehearse({("mcp", name, "oauth"): True})
    sign_in(name, server)
    file.change({("mcp", name, "oauth"): True})
    say(f"Signed in to “{name}”. Try it: catcron mcp test {name}")


@app.command()
def serve() -> None:
    """Be an MCP server on stdio, through which an assistant makes tasks and reads results."""
    from catcron.assistant import server  # The SDK is costly to import.

    server.serve()


@app.command("list")
def list_servers(as_json: AsJson = False) -> None:
    """List the servers, without their secrets."""
    servers = ask("mcp.list")
    if as_json:
        return print_json(servers)
    if not servers:
        return say("There are no MCP servers. `catcron mcp add NAME -- COMMAND` adds one.")
    rows = map(_server_row, servers)
    return print_table(("NAME", "SERVER", "TOOLS", "SECRETS"), rows, wrap=("SERVER", "TOOLS"))


@app.command("test")
def try_server(name: Name, as_json: AsJson = False) -> None:
    """Start the server as a run would, and list its tools."""
    tools = ask("mcp.test", {"name": name})
    if as_json:
        return print_json(tools)
    if not tools:
        return say(f"“{name}” answered, but has no tools.")
    rows = [(t["name"], t.get("offeredAs", "(not offered)"), t["description"]) for t in tools]
    return print_table(("TOOL", "OFFERED AS", "DESCRIPTION"), rows, wrap=("DESCRIPTION",))


@app.command()
def remove(name: Name) -> None:
    """Remove a server and its secrets. Scripts lose their permission to use it."""
    if not ask("mcp.remove", {"name": name}):
        raise CatcronError("notFound", f"there is no MCP server “{clip(name)}”")
    say(f"Removed the MCP server “{name}”.")


def _server_row(server: dict[str, Any]) -> tuple[str, ...]:
    place = server.get("origin") or shlex.join(server["command"])
    tools, secrets = server.get("tools", ["all"]), server.get("secrets", [])
    return server["name"], place, ", ".join(tools), ", ".join(secrets)


def _pairs(items: Many, separator: str, flag: str) -> dict[str, str]:
    parts = [item.partition(separator) for item in items or []]
    if not all(key.strip() and found for key, found, _ in parts):
        raise typer.BadParameter(f"write it as NAME{separator}VALUE", param_hint=flag)
    return {key.strip(): value.strip() for key, _, value in parts}


def _program(command: Many) -> dict[str, object]:
    """As it would run in this shell: the engine has another PATH and another folder."""
    if not command:
        return {}
    name, *arguments = command if command[1:] or shutil.which(command[0]) else _split(command[0])
    if (program := shutil.which(os.path.expanduser(name))) is None:
        raise Why.noProgram.error(name)
    is_local = any(os.path.exists(each) and not os.path.isabs(each) for each in arguments)
    return given(
        command=[os.path.abspath(program), *arguments], cwd=os.getcwd() if is_local else None
    )


def _split(line: str) -> list[str]:
    try:
        return split_command(line) or [line]
    except ValueError as error:
        raise CatcronError("invalidParams", f"COMMAND: {str(error).lower()}") from None


def _ask_for(secret: str) -> str:
    if value := read_secret(f"{secret} (hidden)", one_line=True).strip():
        return value
    raise CatcronError("invalidParams", f"--secret {secret}: stdin has no line for it")


def _save(name: str, server: McpServer, values: dict[str, str], file: SettingsFile) -> None:
    from catcron.mcp_client import secrets  # The keyring is costly to import.

    try:
        secrets.save(name, server, values)
    except CatcronError as error:
        table = "env" if server.command else "headers"
        raise CatcronError(
            error.code, f"{error}. Or write it in the settings file, as `{table}` of [mcp.{name}]"
        ) from None
    replaced = file.current().mcp.get(name)
    file.change({("mcp", name): msgspec.to_builtins(server)})
    try:
        if replaced:
            secrets.forget(name, replaced, server)
    except CatcronError as error:
        warn(f"the secrets of the server that it replaces are still in the keyring: {error}")
