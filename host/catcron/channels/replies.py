"""Whether a service's HTTP reply means that it took the message.

Apprise looks mostly at the last status. That is 200 after a redirect has dropped the message, and
also at services that put their errors in the body.
"""

import contextlib
import http.client
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import msgspec
import requests

from catcron.protocol.reasons import Why, Words

# After any other redirect, the request is repeated without its body.
_KEEPS_BODY = (307, 308)
# Apps Script takes the message, and then redirects here for its answer.
_ANSWER_HOST = "script.googleusercontent.com"
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html)", re.IGNORECASE)
_BAD_CONTENT = (400, 413, 415, 422)


class Refusal(NamedTuple):
    """`why` never quotes the reply, which may quote the address."""

    why: Words
    # The fault may lie in this message, so the next one could be taken.
    blames_message: bool = False


class Replies:
    def __init__(self, service: str) -> None:
        self._service = service
        # The latest refusal of any kind.
        self.refusal: Refusal | None = None
        # The latest reply was a refusal that Apprise may take for a success.
        self.is_false_success = False

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Apprise has no hook for replies, but each of its requests makes a new session."""
        hear, plain = self._hear, requests.sessions.Session

        class Session(requests.Session):
            def get_redirect_target(self, resp: requests.Response) -> str | None:
                return super().get_redirect_target(resp) if _may_follow(resp) else None

            def request(self, *args: Any, **options: Any) -> requests.Response:
                return hear(super().request(*args, **options))

        requests.sessions.Session = Session  # type: ignore[misc]
        try:
            yield
        finally:
            requests.sessions.Session = plain  # type: ignore[misc]

    def _hear(self, reply: requests.Response) -> requests.Response:
        refusal = _refusal(self._service, reply)
        self.refusal = refusal or self.refusal
        self.is_false_success = refusal is not None and reply.ok
        return reply


def _may_follow(reply: requests.Response) -> bool:
    is_only_reading = reply.request.method == "GET" and not reply.request.body
    host = urlsplit(reply.headers.get("Location", "")).hostname
    return reply.status_code in _KEEPS_BODY or is_only_reading or host == _ANSWER_HOST


def _refusal(service: str, reply: requests.Response) -> Refusal | None:
    status = reply.status_code
    if not reply.ok:
        why = f"HTTP {status} {http.client.responses.get(status, '')}".rstrip()
        return Refusal(why, blames_message=status in _BAD_CONTENT)
    # A redirect that ends at a web page has most likely met a sign-in wall.
    if reply.is_redirect or (reply.history and _WEB_PAGE.match(reply.content)):
        return Refusal(Why.serviceRedirects())
    why_not = _error_in_body(service, reply.content)
    return Refusal(why_not, blames_message=True) if why_not else None


def _error_in_body(service: str, body: bytes) -> str | None:
    try:
        fields = msgspec.json.decode(body, type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError):
        fields = {}
    # `errcode` is DingTalk's and WeCom's. Elsewhere a `code` other than 0 can mean success.
    code = fields.get("code" if service == "PushDeer" else "errcode")
    if isinstance(code, int) and code:
        return f"it answered with the error code {code}"
    says_no = fields.get("success") is False or fields.get("ok") is False
    if says_no or (service == "PushMe" and body.strip() != b"success"):
        return "it answered with an error"
    return None
