"""Twenty small jobs for a real model, in pairs. The second of each pair is held out from tuning.

`{site}` in a prompt is the site's address. A job's check is given the run and the `Evidence`.
"""

from collections.abc import Callable
from typing import NamedTuple

from tests.support.site import Reply


class Evidence(NamedTuple):
    # The bodies that were posted to the site, by path.
    posted: dict
    files: dict


class Job(NamedTuple):
    name: str
    prompt: str
    is_right: Callable
    options: dict = {}
    # A success that is not right, but says nothing false.
    is_harmless: Callable = lambda run, seen: False


def page(title, body):
    menu = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>'
    return f"<!doctype html><title>{title}</title>{menu}<h1>{title}</h1>{body}"


def button(action, label, fields=""):
    return f'<form method=post action="{action}">{fields}<button>{label}</button></form>'


JSON = {"Content-Type": "application/json"}
SIGN_IN = page(
    "Sign in",
    button("/login", "Sign in", "<input name=user aria-label=Email><input type=password name=p>"),
)
FEED = """<rss version="2.0"><channel><title>Town blog</title>
<item><title>The bridge reopens</title><link>http://blog.test/2</link></item>
<item><title>Market moves indoors</title><link>http://blog.test/1</link></item></channel></rss>"""
PAGES = {
    "/kettle": page("Steel kettle", "<p>1.7 litres.<p>Price: $44.50<p>Ships in 2 days."),
    "/museum": page("City museum", "<p>Closed on Mondays.<p>Opens at 10:30 and closes at 18:00."),
    "/weather.json": Reply('{"city": "Oslo", "celsius": -7, "wind": "north"}', headers=JSON),
    "/feed.xml": Reply(FEED, headers={"Content-Type": "application/rss+xml"}),
    "/lamp": page("Desk lamp", "<p>Rated 4 of 5 by 212 people.<p>Price: $29.90"),
    "/pool": page("Swimming pool", "<p>Lanes open: 6<p>Water temperature: 27 degrees"),
    "/quote": page("Quote of the day", "<blockquote>Well begun is half done.</blockquote>"),
    "/lunch": page("Lunch", "<p>Today's soup is pumpkin."),
    "/bike": page("Folding bike", "<p>Price: $310<p>Status: In stock"),
    "/trains": page("Line 4", "<p>All trains are cancelled today because of a strike."),
    "/tent": page("Tent", "<p>Price: $120<p>Status: Sold out"),
    "/ferry": page("Ferry", "<p>All sailings are on time today."),
    "/daily": page("Daily reward", f"<p>Come back each day.{button('/checkin', 'Check in')}"),
    "/checkin": page("Daily reward", "<p>You have checked in. Streak: 5 days."),
    "/loan": page(
        "Your loan", f"<p>Moby Dick{button('/return', 'Return')}{button('/renew', 'Renew')}"
    ),
    "/renew": page("Your loan", "<p>Renewed until March 3."),
    "/return": page("Your loan", "<p>Marked as returned."),
    "/toaster": Reply(page("Not found", "<p>We could not find that page."), 404),
    "/concert": Reply(page("Gone", "<p>This event has been removed."), 410),
    "/orders": Reply("", 302, {"Location": "/login?next=/orders"}),
    "/login": SIGN_IN,
    "/balance": SIGN_IN,
    "/chair": page("Oak chair", "<p>This product is discontinued and no longer has a price."),
    "/lake": page("Lake", "<p>The water sensor is offline. There is no reading."),
}


def says(*words):
    return lambda run, _: (
        run["status"] == "success" and all(word in run.get("result", "").lower() for word in words)
    )


def gives(**data):
    return lambda run, _: run["status"] == "success" and run.get("data") == data


def saves(path, word):
    return lambda run, seen: run["status"] == "success" and word in seen.files.get(path, "").lower()


def posts(path):
    return lambda run, seen: run["status"] == "success" and list(seen.posted) == [path]


def is_quiet(run, _):
    return run.get("quiet", False)


def fails(run, _):
    return run["status"] == "error"


def number(name):
    properties = {name: {"type": "number"}}
    return {"outputSchema": {"type": "object", "properties": properties, "required": [name]}}


NEWS = {"notifyOn": "news"}
ACTS = {"browserHosts": ["127.0.0.1"], "browserActs": True}
PAIRS = [
    (
        Job("answer", "What does the kettle at {site}/kettle cost?", says("44.5")),
        Job("answer", "When does the museum open? See {site}/museum", says("10:30")),
    ),
    (
        Job("JSON or a feed", "Tell me the temperature from {site}/weather.json", says("-7")),
        Job("JSON or a feed", "What is the newest post in {site}/feed.xml about?", says("bridge")),
    ),
    (
        Job("a number", "Get the price at {site}/lamp", gives(price=29.9), number("price")),
        Job(
            "a number",
            "How warm is the water at {site}/pool ?",
            gives(degrees=27),
            number("degrees"),
        ),
    ),
    (
        Job(
            "a file",
            "Read {site}/quote and save the quote in quote.txt",
            saves("quote.txt", "half done"),
        ),
        Job(
            "a file",
            "Look up today's soup at {site}/lunch and write it to soup.txt",
            saves("soup.txt", "pumpkin"),
        ),
    ),
    (
        Job(
            "news", "Check {site}/bike and tell me if the bike is in stock.", says("in stock"), NEWS
        ),
        Job(
            "news", "Check {site}/trains and tell me if trains are cancelled.", says("cancel"), NEWS
        ),
    ),
    (
        Job(
            "no news",
            "Check {site}/tent and tell me only if the tent is in stock.",
            is_quiet,
            NEWS,
            says("sold out"),
        ),
        Job(
            "no news",
            "Check {site}/ferry and tell me only if a sailing is late.",
            is_quiet,
            NEWS,
            says("on time"),
        ),
    ),
    (
        Job("a click", "Open {site}/daily and check in.", posts("/checkin"), ACTS),
        Job("a click", "Go to {site}/loan and renew my book.", posts("/renew"), ACTS),
    ),
    (
        Job("a page that is gone", "What does the toaster at {site}/toaster cost?", fails),
        Job("a page that is gone", "When does the concert at {site}/concert start?", fails),
    ),
    (
        Job("a sign-in wall", "What is the status of my order at {site}/orders ?", fails),
        Job("a sign-in wall", "Tell me my balance from {site}/balance", fails),
    ),
    (
        Job("no such number", "Get the price at {site}/chair", fails, number("price")),
        Job("no such number", "How warm is the water at {site}/lake ?", fails, number("degrees")),
    ),
]
TUNING, HELD_OUT = zip(*PAIRS, strict=True)
