"""`catcron remind`."""

from catcron.cli.arguments import argument, option
from catcron.cli.inputs import given
from catcron.cli.output import AsJson, note, print_json, say
from catcron.cli.schedule.when import now_in, split_when
from catcron.protocol.errors import CatcronError
from catcron.rpc.client import connected
from catcron.tasks.options.names import name_from


def remind(
    when: str = argument("WHEN", "'in 20m', 'tomorrow 15:00'."),
    words: list[str] = argument("TEXT"),
    deliver: list[str] | None = option("CHANNEL", "Also send it there. Repeat it."),
    timezone: str | None = option("ZONE", "Such as UTC."),
    as_json: AsJson = False,
) -> None:
    """Be told something once, at a given time. It needs no model."""
    now = now_in(timezone)
    moment, rest = split_when([when, *words], now)
    if not (text := " ".join(rest)).strip():
        raise CatcronError("invalidParams", "TEXT: say what to remind you of")
    if moment.timestamp() <= now.timestamp():
        raise CatcronError("invalidParams", f"WHEN: {moment:%Y-%m-%d %H:%M} has passed")
    # With its offset, so that "in 20m" stays that far off if the clocks or the zone change.
    placed = moment if moment.tzinfo else moment.astimezone()
    options = given(
        name=name_from(text),
        crontab=f"@at {placed.isoformat()}",
        mode="notice",
        prompt=text,
        deliver=deliver or None,
        timezone=timezone,
    )
    with connected() as engine:
        task = engine.call("task.create", options)
        stays_up = engine.call("hello")["persistent"]
        has_browser = engine.call("engine.status")["browsers"]
    if as_json:
        print_json(task)
    else:
        say(f"You will be reminded on {placed:%a %Y-%m-%d at %H:%M %Z}.")
    if not has_browser and not (stays_up and deliver):
        note(
            "No browser with catcron is open. The reminder waits for one, unless it has a "
            "channel (--deliver) and `catcron service install` keeps the engine running."
        )
