"""The `GM_*` functions."""

import logging
from collections.abc import Coroutine
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from catcron.engine.call import Call, Nothing
from catcron.engine.session import Session
from catcron.protocol.browser import HttpResponse
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.hosts import host_of
from catcron.protocol.messages import Params, decode
from catcron.protocol.tasks import Notice, Url
from catcron.scripts import grants

MAX_RESPONSE_BYTES = 16 * 1024 * 1024

log = logging.getLogger(__name__)


class ByName(Params):
    name: Annotated[str, Meta(max_length=1000)]


class Value(ByName):
    # JSON text, which only the script reads.
    value: str


class Line(Params):
    message: str


class Notification(Line):
    title: str | None = None


class Request(Params):
    url: Url
    method: str = "GET"
    headers: dict[str, str] = {}
    body: bytes | None = None
    timeout: Annotated[float, Meta(gt=0, le=600_000)] = 120_000
    anonymous: bool = False


def values(call: Call, params: Nothing) -> dict[str, str]:
    return call.engine.store.scripts.values(call.own_script.id)


def set_value(call: Call, params: Value) -> None:
    _change_value(call, params.name, params.value)


def delete_value(call: Call, params: ByName) -> None:
    _change_value(call, params.name, None)


def write_log(call: Call, params: Line) -> None:
    log.info("script %r: %r", clip(call.own_script.name), clip(params.message, 2000))


def notify(call: Call, params: Notification) -> None:
    script = call.own_script
    notice = Notice(params.title or script.name, params.message, script_id=script.id)
    call.engine.store.notices.add(notice)


def request(call: Call, params: Request) -> Coroutine[Any, Any, HttpResponse]:
    script, page_url = call.own_script, call.context.url

    def check(url: str) -> None:
        if not grants.may_request(script, url, page_url):
            raise CatcronError("forbidden", f"url: the script has no // @connect {host_of(url)}")

    async def fetch(browser: Session) -> HttpResponse:
        bounded = msgspec.to_builtins(params) | {"maxBytes": MAX_RESPONSE_BYTES}
        reply = await browser.request("http.fetch", bounded, params.timeout / 1000 + 5)
        response = decode(reply, HttpResponse)
        check(response.final_url)
        return response

    check(params.url)
    return fetch(call.engine.browsers.choose(call.session))


def _change_value(call: Call, name: str, value: str | None) -> None:
    """Store it, and tell the script's pages, which each hold a copy to read without waiting."""
    script = call.own_script
    call.engine.store.scripts.set_value(script.id, name, value)
    if set(script.grants).isdisjoint(grants.READS_VALUES):
        return
    for browser in call.engine.browsers.attached:
        for context in browser.contexts():
            is_writer = browser is call.session and context.name == call.page_name
            if context.script_id == script.id and not is_writer:
                change = {"context": context.name, "name": name, "value": value}
                browser.notify("gm.valueChanged", change)
