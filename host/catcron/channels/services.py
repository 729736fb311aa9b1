"""Sending through Apprise. Its own complaints quote the address, so none is passed on."""

import logging
import re
from typing import Any
from urllib.parse import parse_qs

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType, OverflowMode

from catcron.channels import parts
from catcron.channels.replies import Refusal, Replies
from catcron.channels.sending import Sending
from catcron.protocol.channels import (
    SendToService,
    Shortfall,
    TakeAddress,
    keyring_entry,
)
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Reason, Why
from catcron.rpc.client import Client
from catcron.store import vault
from catcron.store.key_marks import is_marked

MAX_TITLE_CHARACTERS = 100
# Apprise waits 4 s. A service that takes a message but answers later gets it again at each try.
ANSWER_SECONDS = 30
# These turn marks in plain text into links and into calls to everyone in the room.
_CHATS = {"Slack", "Discord", "Mattermost", "Rocket.Chat"}
_CHAT_MARKS = re.compile(r"<(?=\S)|@(?=everyone|here|channel|all)")
_CAUSES = {
    r"SSL|certificate": Why.serviceInsecure(),
    r"timed out|timeout": Why.serviceTimedOut(),
    r"Authentication|\b535\b": Why.serviceRefusedLogin(),
    r"\(55[0-4],": Why.serviceRefusedMessage(),
    r"Connection|Socket": Why.serviceUnreachable(),
}

# Only its finest level says why a connection failed. None of it may reach a log.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False


def take_address(job: TakeAddress, engine: Client) -> str:
    name = str(_service(job.url).service_name)
    if job.into_keyring:
        try:
            vault.save(keyring_entry(job.name), job.url)
        except CatcronError as error:
            raise CatcronError(error.code, Why.orKeepInFile(error)) from None
    return name


def send(job: SendToService, engine: Client) -> Shortfall | None:
    url = job.url or _saved_address(job.name)
    service, message = _service(url), job.message
    name, asked = str(service.service_name), parse_qs(url.partition("?")[2])
    title = clip(" ".join(message.title.split()), MAX_TITLE_CHARACTERS)
    text = message.text.strip() or title
    if name in _CHATS:
        title, text = (_CHAT_MARKS.sub("\\g<0>\u200b", words) for words in (title, text))
    if "rto" not in asked:
        service.socket_read_timeout = ANSWER_SECONDS
    if "overflow" not in asked:
        service.overflow_mode = OverflowMode.SPLIT
        text = text if name in parts.BYTE_LIMITS else parts.cut(text, service.body_maxlen)

    replies = Replies(name)
    sending = Sending(job, url, service, replies, engine)
    _send_through(sending, service)
    # As text, Apprise escapes it for a service that reads HTML or Markdown.
    is_markdown = asked.get("format") == ["markdown"]
    with replies.watching():
        result = Apprise(service).notify(
            text,
            title,
            NotifyType.FAILURE if message.is_failure else NotifyType.INFO,
            NotifyFormat.MARKDOWN if is_markdown else NotifyFormat.TEXT,
            log_level=logging.DEBUG,
        )
    if result and sending.is_whole:
        return None
    log = [(entry.level, entry.message) for entry in result.logs()]
    waits = Why.earlierMessageLags() if job.lagging else ""
    refusal = replies.refusal or Refusal(_cause(log) or waits)
    return Shortfall(
        Why.notTaken(name, refusal.why) if refusal.why else Why.notTakenSilently(name),
        lagging=sending.lagging if result else [],
        blames_message=refusal.blames_message,
    )


def _saved_address(name: str) -> str:
    url = vault.read(keyring_entry(name)) if is_marked(keyring_entry(name)) else None
    if not url:
        raise Why.channelHasNoAddress.error(name)
    return url


def _send_through(sending: Sending, service: NotifyBase) -> None:
    """Apprise escapes and splits the text, and then gives each part to `sending`."""
    mode = service.overflow_mode
    fits = parts.BYTE_LIMITS.get(str(service.service_name))

    def send_piece(body: str, title: str, **piece: Any) -> bool:
        texts = parts.split(body, fits) if fits and mode != OverflowMode.UPSTREAM else [body]
        texts = texts[:1] if mode == OverflowMode.TRUNCATE else texts
        for number, text in enumerate(texts, 1):
            counter = f" [{number}/{len(texts)}]" if title and len(texts) > 1 else ""
            sending.send_part(body=text, title=title + counter, **piece)
        return True

    if fits:
        service.overflow_mode = OverflowMode.UPSTREAM
    vars(service)["send"] = send_piece


def _service(url: str) -> NotifyBase:
    asset = AppriseAsset(
        # Without these, messages would bear Apprise's name and load its logo from the web.
        app_id="catcron",
        app_desc="catcron",
        app_url="",
        image_url_mask="",
        image_url_logo="",
        # The engine limits the time. Apprise's own limit leaves a thread, which ends the worker.
        service_timeout=0,
    )
    url = url.strip()
    service = None if len(url.split()) > 1 else Apprise.instantiate(url, asset)
    if service is None:
        is_web = url.lower().startswith(("http://", "https://"))
        advice = (
            "for a webhook put json:// in place of http://, or jsons:// in place of https://; "
            "for ntfy, ntfy:// or ntfys://"
            if is_web
            else Why.channelAddressForms()
        )
        raise Why.badChannelAddress.error(advice, at="url")
    # Otherwise a failure would pass for a success.
    service.optional = False
    # The outbox does the retrying.
    service.retry = 0
    return service


def _cause(log: list[tuple[str, str]]) -> Reason | None:
    """Why there was no reply."""
    details = "\n".join(
        text for level, text in log if level not in ("DEBUG", "INFO") or "Exception" in text
    )
    return next((why for sign, why in _CAUSES.items() if re.search(sign, details)), None)
