"""The `GM_*` functions."""

import logging
from collections.abc import Coroutine
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from catcron.engine.browser.browsers import Browser, Browsers
from catcron.engine.browser.context import Context
from catcron.engine.browser.contexts import Contexts
from catcron.protocol.browser import HttpFetch, HttpResponse, Notice, ValueChanged
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Params
from catcron.protocol.tasks import Url
from catcron.scripts import grants
from catcron.store.notices import NoticeTable
from catcron.store.scripts import ScriptTable
from catcron.web.hosts import host_of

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


def values(script: Script, table: ScriptTable) -> dict[str, str]:
    return table.values(script.id)


def set_value(
    params: Value, script: Script, writer: Context, table: ScriptTable, contexts: Contexts
) -> None:
    table.set_value(script.id, params.name, params.value)
    _tell_other_pages(script, writer, contexts, params.name, params.value)


def delete_value(
    params: ByName, script: Script, writer: Context, table: ScriptTable, contexts: Contexts
) -> None:
    table.set_value(script.id, params.name, None)
    _tell_other_pages(script, writer, contexts, params.name, None)


def write_log(params: Line, script: Script) -> None:
    log.info("script %r: %r", clip(script.name), clip(params.message, 2000))


def notify(params: Notification, script: Script, notices: NoticeTable) -> None:
    notices.add(Notice(params.title or script.name, params.message, script_id=script.id))


def request(
    params: Request, script: Script, context: Context, browsers: Browsers
) -> Coroutine[Any, Any, HttpResponse]:
    def check(url: str) -> None:
        if not grants.may_request(script, url, context.where.url):
            raise CatcronError("forbidden", f"url: the script has no // @connect {host_of(url)}")

    async def fetch(browser: Browser) -> HttpResponse:
        bounded = HttpFetch(**msgspec.structs.asdict(params), max_bytes=MAX_RESPONSE_BYTES)
        response = await browser.connection.ask(bounded, params.timeout / 1000 + 5)
        check(response.final_url)
        return response

    check(params.url)
    return fetch(browsers.choose(context.connection))


def _tell_other_pages(
    script: Script, writer: Context, contexts: Contexts, name: str, value: str | None
) -> None:
    """Each holds a copy of the values, to read without waiting."""
    if set(script.grants).isdisjoint(grants.READS_VALUES):
        return
    for context in contexts.in_browsers(script.id):
        if context is not writer:
            context.connection.notify(ValueChanged(context.name, name, value))
