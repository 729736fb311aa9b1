"""`catcron task`."""

from catcron.cli.arguments import group
from catcron.cli.task import ask, manage, options, run, series

app = group("task", "Scheduled tasks and their runs.")
for commands in (manage, options, run, series, ask):
    app.add_typer(commands.app)
