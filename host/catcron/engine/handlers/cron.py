"""Questions about an expression, with no task."""

from typing import Annotated

from msgspec import Meta

from catcron.engine.call import Call
from catcron.protocol.messages import Params
from catcron.protocol.tasks import Crontab, Label
from catcron.tasks import crontab
from catcron.tasks.describe import describe
from catcron.tasks.slots import next_slot

_YEAR_3000 = 32_503_680_000_000


class Next(Params):
    crontab: Crontab
    timezone: Label | None = None
    after: Annotated[float, Meta(ge=0, le=_YEAR_3000)] | None = None
    count: Annotated[int, Meta(ge=1, le=1000)] = 5


class Describe(Params):
    crontab: Crontab
    language: Label = "en"


def upcoming(call: Call, params: Next) -> list[int]:
    schedule, zone = crontab.parse(params.crontab), call.engine.clock.zone_named(params.timezone)
    time = call.engine.clock.now() if params.after is None else int(params.after)
    return [time := next_slot(schedule, zone, time) for _ in range(params.count)]


def in_words(call: Call, params: Describe) -> str:
    return describe(params.crontab, params.language)
