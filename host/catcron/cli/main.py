"""The entry point: every command, and how a failure is told."""

import io
import sys
from typing import Annotated

import typer

from catcron import __version__
from catcron.cli import (
    cron,
    demo,
    doctor,
    engine,
    extension,
    install,
    key,
    logs,
    model,
    protocol,
    script,
    service,
    skill,
    task,
    task_options,
    task_run,
    transfer,
    uninstall,
    usage,
)
from catcron.cli.output import note, say
from catcron.protocol.errors import CatcronError
from catcron.setup.installation import SetupError

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for commands in (task_options, task_run):
    task.app.add_typer(commands.app)
for commands in (install, demo, doctor, uninstall):
    app.add_typer(commands.app)
for group in (script, task, key, model, skill, service, extension):
    app.add_typer(group.app, name=group.__name__.rpartition(".")[2])
for commands in (cron, usage, logs, transfer, engine, protocol):
    app.add_typer(commands.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        say(f"catcron {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Cron and unattended LLM agents for userscripts."""


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="catcron")
    except (CatcronError, SetupError) as error:
        note(f"catcron: {error}")
    except OSError as error:
        note(f"catcron: {f'{error.filename}: {error.strerror}' if error.filename else error}")
    except UnicodeError as error:
        note(f"catcron: the input is not valid UTF-8: {error}")
    return 1
