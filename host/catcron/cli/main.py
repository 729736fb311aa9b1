"""The entry point: every command, and how a failure is told."""

import io
import pkgutil
import sys

import typer

from catcron import __version__
from catcron.cli.output import note, say
from catcron.protocol.errors import CatcronError
from catcron.setup.installation import SetupError

# In the order of the help. They are named, not imported, so that each pays only for its imports.
COMMANDS = {
    "install": "setup.install:install",
    "demo": "setup.demo:demo",
    "doctor": "setup.doctor:doctor",
    "uninstall": "setup.uninstall:uninstall",
    "script": "script.manage:app",
    "task": "task:app",
    "results": "results:results",
    "remind": "schedule.remind:remind",
    "key": "models.key:app",
    "model": "models.model:app",
    "search": "models.search:app",
    "skill": "skill:app",
    "mcp": "mcp:app",
    "channel": "channel:app",
    "secret": "secret:app",
    "service": "setup.service:app",
    "extension": "setup.extension:app",
    "cron": "schedule.cron:cron",
    "usage": "models.usage:usage",
    "logs": "setup.logs:logs",
    "export": "transfer:export",
    "import": "transfer:restore",
    "serve": "setup.engine:serve",
    "stop": "setup.engine:stop",
    "call": "protocol:call",
    "stdio": "protocol:stdio",
}


def main() -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig")  # PowerShell may begin a pipe with the mark.
    try:
        app = assemble(sys.argv[1] if sys.argv[1:] else "")
        # On Windows it would take a crontab's `*`, even in quotes, for the names of files.
        app(prog_name="catcron", windows_expand_args=False)
    except (CatcronError, SetupError) as error:
        note(f"catcron: {error}")
    except OSError as error:
        note(f"catcron: {f'{error.filename}: {error.strerror}' if error.filename else error}")
    except UnicodeError as error:
        note(f"catcron: the input is not valid UTF-8: {error}")
    return 1


def assemble(command: str) -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [command] if command in COMMANDS else COMMANDS:
        found = pkgutil.resolve_name(f"catcron.cli.{COMMANDS[name]}")
        if not isinstance(found, typer.Typer):
            # Added directly, a function would be listed ahead of every group.
            function, found = found, typer.Typer()
            found.command(name)(function)
        app.add_typer(found)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"catcron {__version__}")
        raise typer.Exit


def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Cron and unattended LLM agents for userscripts."""
