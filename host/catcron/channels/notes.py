"""A folder with one Markdown file for each run."""

import hashlib
import math
import re
import unicodedata
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import yaml

from catcron.protocol.channels import ChannelMessage, WriteNote
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.rpc.client import Client
from catcron.store.downloads import names_like
from catcron.system.clocks import local_zone
from catcron.system.files import write_atomically
from catcron.text import UNSHOWABLE

# File systems allow 255 bytes, and a character takes up to four.
MAX_NAME_CHARACTERS = 50
_CONTROLS = re.compile(f"[\x00-\x08\x0b-\x1f{UNSHOWABLE}]")
# The start of a tag, a comment or a template's command, but not of <https://example.com>.
_TAG = re.compile(r"<(?=[a-z/!?%])(?!https?://[^\s<>]*>)", re.IGNORECASE)
# Where a backslash undoes an image, an embedded file, or a link that leads off the web.
_EMBED_OR_LINK = re.compile(r"!(?=\[)|\](?=[(:](?!\s*(https?://|mailto:)))", re.IGNORECASE)
# Editors run or draw the code of some languages, such as dataviewjs and mermaid.
_CODE_LANGUAGE = re.compile(
    r"^([ \t>*+\d.)-]*(?:`{3,}|~{3,}))(?=[ \t]*[^\s`~][^`\n]*$)", re.MULTILINE
)


def write_note(job: WriteNote, engine: Client) -> None:
    message = job.message
    time = datetime.fromtimestamp(message.time // 1000, UTC).astimezone(local_zone())
    status = "error" if message.is_failure else "success"
    title = _inert(" ".join(message.title.split()))
    facts = {"title": title, "date": time.isoformat(), "status": status}
    front = yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=math.inf)
    file = Path(job.folder).expanduser() / _file_name(message, time)
    try:
        gone = [path for path in map(Path, message.files) if not _copy(path, file.parent)]
        text = "\n\n".join([message.text.strip(), *(Why.fileGone(it.name).text for it in gone)])
        write_atomically(file, f"---\n{front}---\n\n{_inert(text)}\n".encode())
    except OSError as error:
        raise CatcronError("storage", f"{job.folder}: {error.strerror}") from None


def _copy(source: Path, folder: Path) -> bool:
    """Under a name that overwrites nothing, and only once however often it is tried."""
    try:
        body = source.read_bytes()
    except FileNotFoundError:  # The task's model has deleted it, or the task is removed.
        return False
    places = (folder / name for name in names_like(source.name))
    place = next(each for each in places if not each.exists() or each.read_bytes() == body)
    write_atomically(place, body)
    return True


def _inert(markdown: str) -> str:
    """It may come from a page. Headings, lists and links stay, and nothing loads or runs."""
    text = _CONTROLS.sub("\ufffd", re.sub(r"\r\n?|[\u2028\u2029]", "\n", markdown))
    text = _EMBED_OR_LINK.sub(r"\g<0>\\", _TAG.sub("&lt;", text))
    return _CODE_LANGUAGE.sub(r"\1text ", text)


def _file_name(message: ChannelMessage, time: datetime) -> str:
    """The same for the same message, so that a second try leaves no second file."""
    # Letters, the marks that go with them, and digits are safe in a name on every system.
    kept = (c if unicodedata.category(c)[0] in "LMN" or c == "-" else " " for c in message.title)
    words = " ".join("".join(kept).split())[:MAX_NAME_CHARACTERS]
    digest = hashlib.sha256(msgspec.json.encode(message)).hexdigest()[:6]
    return " ".join(filter(None, [f"{time:%Y-%m-%d %H%M%S}", words.strip(), f"{digest}.md"]))
