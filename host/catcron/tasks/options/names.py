"""A task that was named after its text or its address keeps being so when that is edited."""

from urllib.parse import urlsplit

from catcron.protocol.errors import clip
from catcron.protocol.steps import OpenStep
from catcron.protocol.tasks import Options

NAME_CHARACTERS = 60


def following_name(before: Options, after: Options) -> str:
    if after.name != before.name:
        return after.name
    if before.name == _site(before):
        return _site(after) or before.name
    text, new_text = (before.prompt or "").strip(), (after.prompt or "").strip()
    return (
        name_from(new_text)
        if new_text not in ("", text) and _names(before.name, text)
        else before.name
    )


def name_from(text: str) -> str:
    return clip(" ".join(text.split()), NAME_CHARACTERS)


def _names(name: str, text: str) -> bool:
    """Whether it is all of the text, its first line, or a start that was cut short."""
    name, whole = " ".join(name.split()), " ".join(text.split())
    if name.endswith("…") and name[:-1] and whole.startswith(name[:-1].rstrip()):
        return True
    return name in (whole, " ".join(text.partition("\n")[0].split()))


def _site(options: Options) -> str | None:
    opened = [step.url for step in options.steps or [] if isinstance(step, OpenStep)]
    url = opened[0] if opened else options.watch and options.watch.url
    try:
        return urlsplit(url).netloc.rpartition("@")[2].lower() if url else None
    except ValueError:
        return None
