"""A task from one sentence. The model only sorts the sentence's parts: the options are made here.

An address is taken from the sentence itself, so that a model cannot make one up.
"""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from catcron import figures
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Reason, Why
from catcron.protocol.structs import Data
from catcron.tasks.options.names import name_from

USUAL_TIME = time(9)
Weekday = Literal["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"]
_WEEKDAYS: tuple[str, ...] = get_args(Weekday)
_ADDRESS = re.compile(
    r"(?:https?://[\w.-]+|(?<![@\w.])(?:[a-z0-9-]+\.)+(?!(?:txt|md|csv|json|pdf|js)\b)[a-z]{2,})"
    r"(?::\d+)?(?:[/?#](?:[!#-'*-~]|\([!-'*-~]*\))*)?(?<![.,;:!?'])",
    re.ASCII | re.IGNORECASE,
)
_TIME = re.compile(r"(\d\d?)(?::(\d\d))?(?::00)? ?([ap]m)?", re.IGNORECASE)


class Parts(msgspec.Struct):
    """What the model answers. Its fields are in the order in which they are best decided."""

    kind: Literal["remind", "watch", "ask", "click"]
    text: str
    condition: Literal["none", "below", "above", "contains", "lacks"]
    value: str
    # The sentence's own words. With none, a schedule would be made up.
    when: str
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
when: the words of the request that say when or how often, if any.
repeat: how often. number: the minutes or hours between runs, the minutes until a single one, or \
the day of the month; otherwise 0.
day: a weekday, "tomorrow" or YYYY-MM-DD, if said. time: HH:MM on a 24-hour clock, if said.
channel: where the user wants to be told, if they say so.

{examples}"""
_PLAIN = Parts("remind", "", "none", "", "", "unsaid", 0, "", "", "")
_EXAMPLES: dict[str, dict[str, Any]] = {
    "Remind me to feed the cat every Friday at 6pm": {"text": "feed the cat"}
    | {"when": "every Friday at 6pm", "repeat": "weekly", "day": "friday", "time": "18:00"},
    "Tell me when shop.example/sofa costs less than $300": {"kind": "watch", "text": "Sofa price"}
    | {"condition": "below", "value": "300"},
    "Summarise news.example on working days at 7:30": {"kind": "ask", "text": "News summary"}
    | {"when": "on working days at 7:30", "repeat": "weekdays", "time": "07:30"},
    "Tomorrow at 11 remind me about the rice": {"text": "the rice"}
    | {"when": "Tomorrow at 11", "repeat": "once", "day": "tomorrow", "time": "11:00"},
    "Look every 20 minutes if club.example/jobs says Hiring": {"kind": "watch", "text": "Jobs"}
    | {"condition": "contains", "value": "Hiring"}
    | {"when": "every 20 minutes", "repeat": "minutes", "number": 20},
    "Claim my bonus on game.example each day": {"kind": "click", "text": "Bonus"}
    | {"when": "each day", "repeat": "daily"},
}


def system_text(today: date) -> str:
    answers = (msgspec.json.encode(replace(_PLAIN, **it)).decode() for it in _EXAMPLES.values())
    examples = map("\n".join, zip(_EXAMPLES, answers, strict=True))
    return _SYSTEM.format(today=f"{today:%A %Y-%m-%d}", examples="\n\n".join(examples))


def answer_schema(channels: list[str]) -> dict[str, Any]:
    schema = msgspec.json.schema_components([Parts])[1]["Parts"]
    for name in ("kind", "condition", "repeat"):
        schema["properties"][name]["type"] = "string"
    schema["properties"]["channel"]["enum"] = ["", *channels]
    return {key: schema[key] for key in ("type", "properties", "required")}


def draft_of(sentence: str, parts: Parts, now: datetime) -> TaskDraft:
    """A `ValueError` says which part makes no sense."""
    if not (parts.when.strip() and parts.when.strip().casefold() in sentence.casefold()):
        parts = replace(parts, repeat="unsaid", number=0, day="", time="")
    found = _ADDRESS.search(sentence)
    url = found and (found[0] if "://" in found[0] else f"https://{found[0]}")
    name = name_from(parts.text or sentence)
    options: dict[str, Any] = {"name": name, "crontab": _crontab(parts, now), "mode": "notice"}
    options |= {"notify": True, **({"deliver": [parts.channel]} if parts.channel else {})}
    lacks = [Why.draftNeedsAddress()] if parts.kind in ("watch", "click") and not url else []
    lacks += [Why.draftNeedsTime()] if parts.repeat == "unsaid" and parts.kind != "watch" else []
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
    try:
        limit = figures.read(parts.value).value
    except CatcronError:
        raise ValueError(f"“{clip(parts.value)}” is not clearly one number") from None
    return {"as": "number", "when": {parts.condition: limit}}


def _crontab(parts: Parts, now: datetime) -> str:
    if parts.repeat in ("minutes", "hours"):
        return f"@every {parts.number or 1}{parts.repeat[0]}"
    if parts.repeat == "unsaid" and parts.kind == "watch":
        return "@every 1h"
    at, day = _time_in(parts.time.strip()), parts.day.strip().lower()
    weekdays = [number for number, name in enumerate(_WEEKDAYS) if re.search(rf"\b{name[:3]}", day)]
    if parts.repeat == "once" or (parts.repeat == "unsaid" and parts.kind == "remind"):
        is_relative = parts.number and not parts.time.strip() and day in ("", "today")
        then = (
            now + timedelta(minutes=parts.number) if is_relative else _next(day, weekdays, at, now)
        )
        return f"@at {then:%Y-%m-%d %H:%M}"
    days = {
        "weekdays": "* * 1-5",
        "weekly": f"* * {','.join(map(str, weekdays or [1]))}",
        "monthly": f"{parts.number or 1} * *",
    }
    return f"{at.minute} {at.hour} {days.get(parts.repeat, '* * *')}"


def _time_in(said: str) -> time:
    if not (found := _TIME.fullmatch(said)):
        if said:
            raise ValueError(f"“{clip(said)}” is no time")
        return USUAL_TIME
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "pm") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def _next(day: str, weekdays: list[int], at: time, now: datetime) -> datetime:
    if not (weekdays or day in ("", "today", "tomorrow")):
        return datetime.combine(date.fromisoformat(day), at)
    days = (now.date() + timedelta(ahead) for ahead in range(day == "tomorrow", 8))
    times = (datetime.combine(each, at, now.tzinfo) for each in days)
    return next(it for it in times if it > now and it.isoweekday() % 7 in (weekdays or range(7)))
