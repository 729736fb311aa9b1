"""`catcron task`."""

import typer

from catcron.cli.task import manage, options, run

app = typer.Typer(name="task", help="Scheduled tasks and their runs.", no_args_is_help=True)
for commands in (manage, options, run):
    app.add_typer(commands.app)
