"""What the engine reports, in the command line's words: reasons, deliveries, risks and costs."""

from collections import defaultdict
from typing import Any

from catcron.cli.output import warn

_EDIT = "with `catcron task edit`"
# By code. Any other reason keeps the engine's English.
OWN_WORDS = {
    "unchanged": "Read the page. It has not changed.",
    "firstRead": "Read the page for the first time. Later runs report how it changes.",
    "firstReadEmpty": "Read the page for the first time, and the watched part is empty. "
    f"If JavaScript fills it, add --browser {_EDIT}.",
    "conditionNotMet": "Read the page. It says “{text}”, which does not meet the condition.",
    "thingLost": "“{title}” was not found for certain, so nothing was used in its place; the "
    f"dashboard shows the candidates, or give --pick {_EDIT}",
    "needsNumber": "--below, --above and --change-percent need --as number",
    "useBrowserLogin": f"to use your login, add --browser {_EDIT}",
    "readInBrowser": f"to read it as you do, add --browser {_EDIT}",
    "mayNeedJavaScript": f"it may need JavaScript, so add --browser {_EDIT}",
    "setDelay": f"add --delay-seconds {_EDIT}",
    "noMatchFetched": "“{selector}” matches nothing; if the part needs a login or JavaScript, "
    f"add --browser {_EDIT}",
}
_READS = {
    "pages": "pages with your logins",
    "mcp": "what its MCP servers hold",
    "skills": "what its skills' scripts reach",
    "folder": "what other tasks save in its shared folder",
}
_SENDS = {
    "fetch": "any address that it fetches",
    "acts": "forms that it fills in",
    "tools": "the script's own tools",
    "mcp": "its MCP servers",
    "skills": "its skills' scripts",
    "folder": "the other tasks of its shared folder",
}


def in_words(words: dict[str, Any] | str | None) -> str:
    """`words` is a reason as JSON, or text that has no code."""
    if not isinstance(words, dict):
        return words or ""
    text, params = str(words["text"]), words.get("params", {})
    if own := OWN_WORDS.get(words["code"]):
        return own.format_map(defaultdict(str, params))
    for inner in params.values():
        if isinstance(inner, dict):
            text = text.replace(inner["text"], in_words(inner), 1)
    return text


def deliveries_of(run: dict[str, Any]) -> list[str]:
    words = {"sent": "sent to", "pending": "waiting to be sent to", "failed": "not sent to"}
    return [
        ": ".join(filter(None, [f"{words[each['status']]} {each['channel']}", each.get("error")]))
        for each in run.get("deliveries", [])
    ]


def warn_of(exposure: dict[str, list[str]] | None) -> None:
    """That a model can both read what is private and send it anywhere."""
    if exposure:
        reads = " and ".join(_READS[way] for way in exposure["reads"])
        sends = " or ".join(_SENDS[way] for way in exposure["sends"])
        warn(
            f"the model can read {reads}, and send it out through {sends}. "
            "Text planted in anything that it reads could tell it to."
        )


def dollars(amount: float) -> str:
    """A fraction of a cent is not shown as nothing."""
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${max(amount, 0.0001):.4f}"


def tokens_in(usage: dict[str, float]) -> int:
    return int(sum(count for name, count in usage.items() if name != "cost"))


def spending(usage: dict[str, float]) -> str:
    """The end of a sentence, such as ", with 120 tokens, for $0.01"."""
    tokens = tokens_in(usage)
    cost = f", for {dollars(usage['cost'])}" if "cost" in usage else ""
    return f", with {tokens:,} tokens{cost}" if tokens else ""
