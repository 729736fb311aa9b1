"""`catcron task`."""

import typer

from catcron.cli.task import ask, manage, options, run

app = typer.Typer(name="task", help="Scheduled tasks and their runs.", no_args_is_help=True)
for commands in (manage, options, run, ask):
    app.add_typer(commands.app)
