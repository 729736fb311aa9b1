"""`GM_cookie`, for the hosts that a script names. `@connect *` opens no cookies."""

from typing import Literal

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.connection import Connection
from catcron.protocol.browser.gm import Cookie, ListCookies, RemoveCookie, SameSite, SetCookie
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import words_of
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Params
from catcron.protocol.tasks import Url
from catcron.scripts import grants
from catcron.scripts.reach import Reach
from catcron.scripts.registry import Registry
from catcron.web.hosts import host_of


class CookieCall(Params):
    action: Literal["list", "set", "delete"]
    url: Url | None = None
    domain: Url | None = None
    name: str | None = None
    value: str | None = None
    path: str | None = None
    secure: bool | None = None
    http_only: bool | None = None
    host_only: bool | None = None
    same_site: SameSite | None = None
    expiration_date: float | None = None


async def cookie(
    params: CookieCall,
    script: Script,
    context: Context,
    reach: Reach,
    browsers: Browsers,
    registry: Registry,
) -> list[Cookie]:
    """The cookies that were listed. Setting and deleting give none."""
    page_url = context.where.url
    if not params.url and not params.domain:
        if not page_url:
            raise CatcronError("invalidParams", "url: give it, or a domain")
        params.url = page_url
    domain = params.domain and host_of(_address_of(params.domain))
    for host in filter(None, (params.url and host_of(params.url), domain)):
        if not grants.names_host(script, host, page_url):
            raise reach.refuse(script, host)
    browser = browsers.choose(context.connection).connection
    try:
        if params.action == "set":
            await browser.ask(_setting(params))
            return []
        found = await _matching(params, domain, browser)
    except CatcronError as error:
        if error.code == "forbidden":
            # Only the user can give the browser's permission, and a callback may tell nobody.
            registry.report(script, words_of(error))
        raise
    # An address gives the cookies that are sent to it. A domain also gives those of its subdomains.
    own = [
        it
        for it in found
        if params.url or grants.names_host(script, it.domain.lstrip("."), page_url)
    ]
    if params.action == "list":
        return own
    for each in own:
        url = params.url or _address_of(each.domain, each.secure, each.path)
        await browser.ask(RemoveCookie(url, each.name))
    return []


async def _matching(params: CookieCall, domain: str | None, browser: Connection) -> list[Cookie]:
    if params.action == "delete" and params.name is None:
        raise CatcronError("invalidParams", "name: say which cookie to delete")
    found = await browser.ask(ListCookies(params.url, domain, params.name, params.path))
    return [
        each
        for each in found
        if params.secure in (None, each.secure) and params.http_only in (None, each.http_only)
    ]


def _setting(params: CookieCall) -> SetCookie:
    if params.name is None:
        raise CatcronError("invalidParams", "name: say which cookie to set")
    return SetCookie(
        url=params.url or _address_of(params.domain or "", bool(params.secure)),
        name=params.name,
        value=params.value or "",
        domain=None if params.host_only else params.domain or None,
        path=params.path,
        secure=bool(params.secure),
        http_only=bool(params.http_only),
        same_site=params.same_site,
        expiration_date=params.expiration_date,
    )


def _address_of(domain: str, secure: bool = True, path: str = "/") -> str:
    return f"{'https' if secure else 'http'}://{domain.lstrip('.')}{path}"
