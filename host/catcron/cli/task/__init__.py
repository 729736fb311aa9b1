"""`catcron task`."""

from catcron.cli.arguments import group
from catcron.cli.task import ask, manage, options, run

app = group("task", "Scheduled tasks and their runs.")
for commands in (manage, options, run, ask):
    app.add_typer(commands.app)
