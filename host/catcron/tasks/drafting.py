"""A task from one sentence. The model only sorts the sentence's parts: the options are made here.

An address is taken from the sentence itself, so that a model cannot make one up.
"""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from catcron.protocol.errors import clip
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.structs import Data

NAME_CHARACTERS = 48
USUAL_TIME = time(9)
Weekday = Literal["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
_WEEKDAYS: tuple[str, ...] = get_args(Weekday)
_ADDRESS = re.compile(
    r"https?://[!-~]*[A-Za-z0-9/=]"
    r"|(?<![@\w.])(?:[a-z0-9-]+\.)+(?!txt|md|csv|json|pdf|js\b)[a-z]{2,}(?:/[!-~]*[A-Za-z0-9/])?",
    re.ASCII,
)


class Parts(msgspec.Struct):
    """What the model answers. Its fields are in the order in which they are best decided."""

    kind: Literal["remind", "watch", "ask", "click"]
    text: str
    condition: Literal["none", "below", "above", "contains", "lacks"]
    value: str
    repeat: Literal["unsaid", "once", "minutes", "hours", "daily", "weekdays", "weekly", "monthly"]
    number: Annotated[int, Meta(ge=0, le=9999)]
    day: str
    time: str
    channel: str


class TaskDraft(Data):
    options: dict[str, Any]
    # What the sentence left for the user to give.
    lacks: list[Reason]


_SYSTEM = """\
Sort the parts of a request for a scheduled task. Today is {today}.
kind: "remind" to be told a fixed text; "watch" to be told when a page or feed changes; "ask" to \
have something read, summarised or written; "click" to press or fill something on a site.
text: for "remind", what to be reminded of; otherwise a short name.
condition, value: for "watch", what the page must show, or "none".
repeat: how often. number: the minutes or hours between runs, the minutes until a single one, or \
the day of the month; otherwise 0.
day: a weekday, "tomorrow" or YYYY-MM-DD, if said. time: HH:MM on a 24-hour clock, if said.
channel: where the user wants to be told, if they say so.

{examples}"""
_EXAMPLES = {
    "Remind me to feed the cat every Friday at 6pm": Parts(
        "remind", "feed the cat", "none", "", "weekly", 0, "friday", "18:00", ""
    ),
    "Tell me when shop.example/sofa costs less than $300, check every 3 hours": Parts(
        "watch", "Sofa price", "below", "300", "hours", 3, "", "", ""
    ),
    "Summarise news.example each morning at 7:30": Parts(
        "ask", "News summary", "none", "", "daily", 0, "", "07:30", ""
    ),
    "In 10 minutes remind me about the rice": Parts(
        "remind", "the rice", "none", "", "once", 10, "", "", ""
    ),
    "Let me know if club.example/jobs changes": Parts(
        "watch", "Club jobs", "none", "", "unsaid", 0, "", "", ""
    ),
}


def system_text(today: date) -> str:
    examples = (f"{said}\n{msgspec.json.encode(it).decode()}" for said, it in _EXAMPLES.items())
    return _SYSTEM.format(today=f"{today:%A %Y-%m-%d}", examples="\n\n".join(examples))


def answer_schema(channels: list[str]) -> dict[str, Any]:
    schema = msgspec.json.schema_components([Parts])[1]["Parts"]
    for name in ("kind", "condition", "repeat"):
        schema["properties"][name]["type"] = "string"
    schema["properties"]["channel"]["enum"] = ["", *channels]
    return {key: schema[key] for key in ("type", "properties", "required")}


def draft_of(sentence: str, parts: Parts, now: datetime) -> TaskDraft:
    """A `ValueError` says which part makes no sense."""
    found = _ADDRESS.search(sentence)
    url = found and (found[0] if "://" in found[0] else f"https://{found[0]}")
    name = clip(" ".join((parts.text or sentence).split()), NAME_CHARACTERS)
    options: dict[str, Any] = {"name": name, "crontab": _crontab(parts, now), "mode": "notice"}
    options |= {"notify": True, **({"deliver": [parts.channel]} if parts.channel else {})}
    lacks = [Why.draftNeedsAddress()] if parts.kind in ("watch", "click") and not url else []
    if parts.kind == "remind":
        options["prompt"] = parts.text or sentence
    elif parts.kind == "watch":
        options |= {"watch": {"url": url or "", **_reading(parts)}, "notifyOn": "news"}
        lacks += [Why.draftNeedsPart()] if "as" in options["watch"] else []
    else:
        options |= {"mode": "internal", "prompt": sentence}
    if parts.kind == "click" and url:
        options |= {"browserHosts": [url.split("/")[2].partition(":")[0]], "browserActs": True}
    return TaskDraft(options, lacks)


def _reading(parts: Parts) -> dict[str, Any]:
    if parts.condition in ("contains", "lacks") and parts.value:
        return {"when": {parts.condition: parts.value}}
    if parts.condition not in ("below", "above"):
        return {}
    if not (
        number := re.search(
            r"-?\d+(\.\d+)?", re.sub(r",(?=\d{3})", "", parts.value).replace(",", ".")
        )
    ):
        raise ValueError(f"“{clip(parts.value)}” is no number")
    return {"as": "number", "when": {parts.condition: float(number[0])}}


def _crontab(parts: Parts, now: datetime) -> str:
    day = parts.day.strip().lower()
    clock = re.match(r"(\d\d?):(\d\d)", parts.time)
    at = time(int(clock[1]), int(clock[2])) if clock else USUAL_TIME
    if parts.repeat in ("minutes", "hours"):
        return f"@every {parts.number or 1}{parts.repeat[0]}"
    if parts.repeat == "unsaid" and parts.kind == "watch":
        return "@every 1h"
    if parts.repeat == "once" or (parts.repeat == "unsaid" and parts.kind == "remind"):
        is_relative = parts.number and not (clock or day)
        then = now + timedelta(minutes=parts.number) if is_relative else _next(day, at, now)
        return f"@at {then:%Y-%m-%d %H:%M}"
    days = {
        "weekdays": "* * 1-5",
        "weekly": f"* * {_WEEKDAYS.index(day) if day in _WEEKDAYS else 1}",
        "monthly": f"{parts.number or 1} * *",
    }
    return f"{at.minute} {at.hour} {days.get(parts.repeat, '* * *')}"


def _next(day: str, at: time, now: datetime) -> datetime:
    if re.match(r"\d", day):
        return datetime.combine(date.fromisoformat(day), at)
    for ahead in range(day == "tomorrow", 8):
        then = datetime.combine(now.date() + timedelta(ahead), at, now.tzinfo)
        is_that_day = day not in _WEEKDAYS or day == _WEEKDAYS[then.isoweekday() % 7]
        if is_that_day and then > now:
            break
    return then
