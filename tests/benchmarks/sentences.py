"""Twenty sentences for `task.draft` on a real model, and the options that each should give.

They are model-labelled. An option that a sentence's truth does not name must be absent.
"""

import re
from datetime import date, timedelta

from tests.benchmarks.tools import fresh_home
from tests.support import llama
from tests.support.host import Refused

TOMORROW = date.today() + timedelta(1)
JUDGED = ("mode", "watch", "deliver", "browserHosts", "browserActs")


def remind(crontab, words, **more):
    return {"mode": "notice", "crontab": crontab, "words": words, **more}


def watch(url, crontab="@every 1h", deliver=None, **more):
    watched = {"url": url and f"https://{url}", **more}
    return {"mode": "notice", "crontab": crontab, "watch": watched, "deliver": deliver}


def number(**when):
    return {"as": "number", "when": when}


def ask(crontab, **more):
    return {"mode": "internal", "crontab": crontab, **more}


def click(crontab, host):
    return ask(crontab, browserHosts=[host], browserActs=True)


SENTENCES = {
    "Tell me on my phone when this page shows under 50 €": watch(
        "", deliver=["phone"], **number(below=50)
    ),
    "Remind me to take my pills every day at 8am": remind("0 8 * * *", "pills"),
    "Remind me tomorrow at 15:00 to call the dentist": remind(f"@at {TOMORROW} 15:00", "dentist"),
    "Every Monday at 9:30 remind me to put the bins out": remind("30 9 * * 1", "bins"),
    "Remind me to pay the rent on the 1st of each month": remind("0 9 1 * *", "rent"),
    "Remind me to stretch every 45 minutes": remind("@every 45m", "stretch"),
    "On weekdays at 17:00, remind me to fill in my timesheet": remind("0 17 * * 1-5", "timesheet"),
    "毎朝7時にゴミ出しをリマインドして": remind("0 7 * * *", "ゴミ"),
    "Let me know when https://town.example/notices changes": watch("town.example/notices"),
    "Check https://blog.example/feed.xml for new posts every 6 hours": watch(
        "blog.example/feed.xml", "@every 6h"
    ),
    "Alert me if https://shop.example/bike drops below $450": watch(
        "shop.example/bike", **number(below=450)
    ),
    "Tell me when the level at river.example/gauge goes above 3.5": watch(
        "river.example/gauge", **number(above=3.5)
    ),
    'Tell me when https://shop.example/tent says "In stock", check every 15 minutes': watch(
        "shop.example/tent", "@every 15m", when={"contains": "In stock"}
    ),
    'Notify me when https://hall.example/tickets no longer says "Sold out"': watch(
        "hall.example/tickets", when={"lacks": "Sold out"}
    ),
    "https://shop.example/cup 低于 80 元时告诉我": watch("shop.example/cup", **number(below=80)),
    "Every morning at 7, summarise the top stories on https://news.example": ask("0 7 * * *"),
    "Write me a haiku every Friday at noon": ask("0 12 * * 5"),
    "Each day at 6:45 tell me the forecast from weather.example/oslo, by mail": ask(
        "45 6 * * *", deliver=["mail"]
    ),
    "Press the check-in button at https://club.example/daily every day at 10:00": click(
        "0 10 * * *", "club.example"
    ),
    "Every Sunday at 20:00 go to https://library.example/loans and renew my books": click(
        "0 20 * * 0", "library.example"
    ),
}


def faults(options, truth):
    yield from (name for name in (*JUDGED, "crontab") if options.get(name) != truth.get(name))
    if not re.search(truth.get("words", ""), options.get("prompt", "")):
        yield "prompt"


def measure():
    if llama.MISSING:
        yield f"skipped: {llama.MISSING}"
        return
    with llama.serving() as url, fresh_home() as home:
        host, right = home.host(), 0
        llama.make_default(host, url)
        for name in ("phone", "mail"):
            host.call("channel.add", name=name, folder=str(home.path / name))
        for sentence, truth in SENTENCES.items():
            try:
                options = host.call("task.draft", text=sentence)["options"]
                wrong = {name: options.get(name) for name in faults(options, truth)}
            except Refused as error:
                wrong = str(error)
            right += not wrong
            if wrong:
                yield f"  {sentence}: {wrong}"
    yield f"{right} of {len(SENTENCES)} drafts are right"
