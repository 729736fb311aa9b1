"""Sending through Apprise. Its own complaints quote the address, so none is passed on."""

import http.client
import logging
import re
from urllib.parse import parse_qs

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat, NotifyType, OverflowMode

from catcron.channels import addresses
from catcron.protocol.channels import ForgetAddress, SendToService, TakeAddress
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.client import Client

MAX_PARTS = 8
MAX_TITLE_CHARACTERS = 100
CUT = "\n[Cut. The rest is in catcron's dashboard.]"
# Apprise counts characters, but these count bytes: about 4,000, with the title.
_BODY_BYTES = {"ntfy": 3000, "Bark": 3000}
# These turn marks in plain text into links and into calls to everyone in the room.
_CHATS = {"Slack", "Discord", "Mattermost", "Rocket.Chat"}
_CHAT_MARKS = re.compile(r"<(?=\S)|@(?=everyone|here|channel|all)")
_CAUSES = {
    r"SSL|certificate": "no secure connection could be made",
    r"timed out|timeout": "it did not answer in time",
    r"Authentication|\b535\b": "it refused the user name or the password",
    r"Connection|Socket": "it could not be reached",
}

# Only its finest level says why a connection failed. None of it may reach a log.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False


def take_address(job: TakeAddress, engine: Client) -> str:
    name = str(_service(job.url).service_name)
    if job.into_keyring:
        addresses.save(job.name, job.url)
    return name


def forget_address(job: ForgetAddress, engine: Client) -> None:
    addresses.forget(job.name)


def send(job: SendToService, engine: Client) -> None:
    url = job.url or addresses.read(job.name)
    service, message = _service(url), job.message
    asked = parse_qs(url.partition("?")[2])
    title = clip(" ".join(message.title.split()), MAX_TITLE_CHARACTERS)
    text = message.text.strip() or title
    if service.service_name in _CHATS:
        title, text = (_CHAT_MARKS.sub("\\g<0>\u200b", words) for words in (title, text))
    if "overflow" not in asked:
        text = _split_to_suit(service, text)
    # As text, Apprise escapes it for a service that reads HTML or Markdown.
    is_markdown = asked.get("format") == ["markdown"]
    result = Apprise(service).notify(
        text,
        title,
        NotifyType.FAILURE if message.is_failure else NotifyType.INFO,
        NotifyFormat.MARKDOWN if is_markdown else NotifyFormat.TEXT,
        log_level=logging.DEBUG,
    )
    if not result:
        cause = _cause([(entry.level, entry.message) for entry in result.logs()])
        raise CatcronError("network", f"{service.service_name} did not take the message{cause}")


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
            else "it should be like ntfy://TOPIC, tgram://TOKEN/CHAT or json://HOST/PATH"
        )
        raise CatcronError("invalidParams", f"url: Apprise cannot use this address: {advice}")
    # Otherwise a failure would pass for a success.
    service.optional = False
    return service


def _split_to_suit(service: NotifyBase, text: str) -> str:
    """Have the service split long text. Returns what fits in `MAX_PARTS`."""
    service.overflow_mode = OverflowMode.SPLIT
    if limit := _BODY_BYTES.get(str(service.service_name)):
        service.body_maxlen = limit // max(1, len(max(text, default="").encode()))
    most = MAX_PARTS * service.body_maxlen
    return text[: most - len(CUT)] + CUT if 0 < most < len(text) else text


def _cause(log: list[tuple[str, str]]) -> str:
    warnings = "\n".join(text for level, text in log if level not in ("DEBUG", "INFO"))
    if status := re.search(r"error=([1-5]\d\d)", warnings):
        return f": HTTP {status[1]} {http.client.responses.get(int(status[1]), '')}".rstrip()
    details = "\n".join([warnings, *(text for _, text in log if "Exception" in text)])
    return next((f": {why}" for sign, why in _CAUSES.items() if re.search(sign, details)), "")
