"""`catcron cron`."""

from datetime import UTC, datetime

from catcron.cli.arguments import argument, option
from catcron.cli.inputs import given
from catcron.cli.output import AsJson, print_json, say
from catcron.cli.schedule.when import with_time_read
from catcron.rpc.client import ask
from catcron.tasks.clock import Clock


def cron(
    expression: str = argument("EXPR", "In quotes: '0 9 * * 1-5'."),
    timezone: str | None = option("ZONE", "Such as UTC."),
    count: int = option("N", "How many times to list.", default=5),
    as_json: AsJson = False,
) -> None:
    """Put a schedule into words, and list its next times."""
    expression = with_time_read(expression, timezone)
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
