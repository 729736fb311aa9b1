"""The entry point: every command, and how a failure is told."""

import importlib
import io
import sys
from typing import Annotated

import typer

from catcron import __version__
from catcron.cli.output import note, say
from catcron.protocol.errors import CatcronError
from catcron.setup.installation import SetupError

# Each command and its module, in the order of the help. A command pays only for its own imports.
COMMANDS = {
    "install": "setup.install",
    "demo": "setup.demo",
    "doctor": "setup.doctor",
    "uninstall": "setup.uninstall",
    "script": "script.manage",
    "task": "task",
    "remind": "schedule.remind",
    "key": "models.key",
    "model": "models.model",
    "search": "models.search",
    "skill": "skill",
    "mcp": "mcp",
    "channel": "channel",
    "service": "setup.service",
    "extension": "setup.extension",
    "cron": "schedule.cron",
    "usage": "models.usage",
    "logs": "setup.logs",
    "export": "transfer",
    "import": "transfer",
    "serve": "setup.engine",
    "stop": "setup.engine",
    "call": "protocol",
    "stdio": "protocol",
}


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig")  # PowerShell may begin a pipe with the mark.
    try:
        app = _assemble(sys.argv[1] if sys.argv[1:] else "")
        # On Windows it would take a crontab's `*`, even in quotes, for the names of files.
        app(prog_name="catcron", windows_expand_args=False)
    except (CatcronError, SetupError) as error:
        note(f"catcron: {error}")
    except OSError as error:
        note(f"catcron: {f'{error.filename}: {error.strerror}' if error.filename else error}")
    except UnicodeError as error:
        note(f"catcron: the input is not valid UTF-8: {error}")
    return 1


def _assemble(command: str) -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in [COMMANDS[command]] if command in COMMANDS else dict.fromkeys(COMMANDS.values()):
        app.add_typer(importlib.import_module(f"catcron.cli.{module}").app)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"catcron {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Cron and unattended LLM agents for userscripts."""
