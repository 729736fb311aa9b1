"""The engine's reasons in the command line's own words, which name flags and commands."""

from collections import defaultdict
from typing import Any

_EDIT = "with `catcron task edit`"
# By code. Any other reason keeps the engine's English.
OWN_WORDS = {
    "unchanged": "Read the page. It has not changed.",
    "firstRead": "Read the page for the first time. Later runs report how it changes.",
    "firstReadEmpty": "Read the page for the first time, and the watched part is empty. "
    f"If JavaScript fills it, add --browser {_EDIT}.",
    "useBrowserLogin": f"to use your login, add --browser {_EDIT}",
    "readInBrowser": f"to read it as you do, add --browser {_EDIT}",
    "mayNeedJavaScript": f"it may need JavaScript, so add --browser {_EDIT}",
    "setDelay": f"add --delay-seconds {_EDIT}",
    "noMatchFetched": "“{selector}” matches nothing; if the part needs a login or JavaScript, "
    f"add --browser {_EDIT}",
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
