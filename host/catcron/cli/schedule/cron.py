"""`catcron cron`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from catcron.cli.inputs import given
from catcron.cli.output import AsJson, print_json, say
from catcron.rpc.engine_client import ask
from catcron.tasks.clock import Clock

app = typer.Typer()


@app.command()
def cron(
    expression: Annotated[str, typer.Argument(metavar="EXPR", help="In quotes: '0 9 * * 1-5'.")],
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="Such as UTC.")] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many times to list.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Put a schedule into words, and list its next times."""
    times = ask("cron.next", given(crontab=expression, timezone=timezone, count=count))
    words = ask("cron.describe", {"crontab": expression})
    if as_json:
        return print_json({"description": words, "next": times})
    say(words)
    zone = Clock().zone_named(timezone)
    for time in times:
        moment = datetime.fromtimestamp(time / 1000, UTC).astimezone(zone)
        say(f"  {moment:%a %Y-%m-%d %H:%M:%S %z}")
    return None
