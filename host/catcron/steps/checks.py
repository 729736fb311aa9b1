"""Words that show that a job has worked, and will show it next time too."""

import re
from itertools import islice

from catcron.protocol.browser.tabs import ShownHtml
from catcron.targets.page import HEADINGS, Thing
from catcron.targets.scene import of_shown
from catcron.text import folded
from catcron.web.visible import text_of

MOST_CHARACTERS = 80
LEAST_LETTERS = 4

_CHANGING = re.compile(r"\S*\d\S*|[“\"«「][^”\"»」]*[”\"»」]|(?<!\w)['‘].*?['’](?!\w)|[\n…×]")
_CHANGING_IN_CJK = re.compile(r"[\d:/.,-]*\d|[「“][^」”]*[」”]|[\n…×]")
_EDGES = " .,:;!。、，！“”\"'«»「」"
_CJK = re.compile("[\u3040-\u9fff]")
_ANNOUNCING = re.compile(r"success|alert|status|message|toast|notice|flash|snackbar", re.IGNORECASE)
_WARNING = re.compile(r"error|danger|invalid|warning", re.IGNORECASE)
_REFUSAL = re.compile(
    r"\b(fail\w*|error|try again|too many|cannot|can['’]t|could not|unable|denied|invalid|sorry)\b"
    r"|失[败敗]|错误|エラー|できません|稍后",
    re.IGNORECASE,
)
_DENIED_BEFORE = re.compile(
    r"(\b(not|never|cannot|unable to|failed to|nicht|pas)|n['’]t)( \w+){0,2} \Z|[未不没]能?\Z"
)
_DENIED_AFTER = re.compile("に?失[败敗]|(でき|され)ません| failed")


def lasting_words(text: str) -> str | None:
    """Its longest stretch without a number, a date or a quoted name."""
    pieces = (_CHANGING_IN_CJK if _CJK.search(text) else _CHANGING).split(text)
    longest = max((" ".join(each.split()).strip(_EDGES) for each in pieces), key=len)
    is_telling = sum(map(str.isalpha, longest)) >= LEAST_LETTERS - 2 * bool(_CJK.search(text))
    return longest[:MOST_CHARACTERS].strip() if is_telling else None


def is_said(wanted: str, text: str, is_affirmed: bool) -> bool:
    """As whole words. With `is_affirmed`, “Saved” is not found in “could not be saved”."""
    words, lines = folded(wanted), "\n".join(map(folded, text.splitlines()))
    edges = [r"\b" * bool(re.fullmatch("[a-zà-ӿ0-9]", each)) for each in (words[:1], words[-1:])]
    pattern = edges[0] + r"\s".join(map(re.escape, words.split(" "))) + edges[1]
    for found in re.finditer(
        pattern, re.sub("\n+", "\n", lines), re.ASCII * bool(_CJK.search(text))
    ):
        before = found.string[max(found.start() - 40, 0) : found.start()]
        after = found.string[found.end() : found.end() + 8]
        if not (is_affirmed and (_DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after))):
            return True
    return False


def proposed(before: ShownHtml, after: ShownHtml) -> str | None:
    """What the last action has brought: a message if there is one, or else a heading."""
    earlier, page = " ".join(text_of(of_shown(before).top).casefold().split()), of_shown(after).page
    ranked = [
        (rank, -len(words), words)
        for text, owner in zip(page.texts, page.owners, strict=True)
        if (words := lasting_words(text)) and words.casefold() not in earlier
        if (rank := _rank(owner)) is not None and not _REFUSAL.search(text)
    ]
    return min(ranked)[2] if ranked else None


def _rank(owner: Thing) -> int | None:
    around = [each for each in islice(owner.outwards(), 4) if each.parent]
    names = " ".join(it for each in around for it in each.values("class", "role", "id"))
    if _WARNING.search(names):
        return None
    if _ANNOUNCING.search(names):
        return 2 * bool(owner.control) + ("success" not in names)
    return 4 if owner.has_tag(HEADINGS) else 5
