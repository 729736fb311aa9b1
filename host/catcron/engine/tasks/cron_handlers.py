"""Questions about an expression, with no task."""

from typing import Annotated

from msgspec import Meta

from catcron.protocol.structs import Params
from catcron.protocol.tasks import Crontab, Label, Mode
from catcron.rpc.slices import Sliced
from catcron.tasks.clock import YEAR_3000, Clock
from catcron.tasks.options.rules import check_pace
from catcron.tasks.schedules import read_schedule


class Next(Params):
    crontab: Crontab
    timezone: Label | None = None
    after: Annotated[float, Meta(ge=0, le=YEAR_3000)] | None = None
    count: Annotated[int, Meta(ge=1, le=1000)] = 5
    # Refuse what a task of this mode may not have.
    mode: Mode | None = None


class Describe(Params):
    crontab: Crontab
    language: Label = "en"


def upcoming(params: Next, clock: Clock) -> Sliced[list[int]]:
    schedule, zone = read_schedule(params.crontab), clock.zone_named(params.timezone)
    check_pace(schedule, params.mode)
    time = start = clock.now() if params.after is None else int(params.after)
    slots: list[int] = []
    while len(slots) < params.count and (slot := schedule.slot_after(time, zone, start)):
        slots.append(time := slot)
        yield
    return slots


def in_words(params: Describe) -> str:
    return read_schedule(params.crontab).describe(params.language)
