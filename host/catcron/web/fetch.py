"""Fetching an address that a model or a script chose, and so may not be trusted with."""

import contextlib
import socket
import ssl
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import httpx2
from w3lib.html import get_meta_refresh

from catcron import __version__
from catcron.protocol.addresses import shown_address
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, TransientError
from catcron.protocol.reasons import Why
from catcron.retry import within
from catcron.web.addresses import outside_addresses
from catcron.web.hosts import covers, has_moved, host_of
from catcron.web.proxies import trusted_certificates

MAX_BYTES = 25_000_000
MAX_REDIRECTS = 10
SECONDS = 30
STUB_BYTES = 20_000
# A page that waits longer before it leaves is there to be read.
STUB_SECONDS = 10
_HEADERS = [
    (b"User-Agent", f"catcron/{__version__}".encode()),
    (b"Accept", b"*/*"),
    (b"Accept-Encoding", b"gzip, deflate"),
]
# For plain HTTP, which has no use for the certificates.
_TRUSTS_NOBODY = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

# More headers for the request to an address.
Headers = Callable[[str], Mapping[str, str]]


@dataclass(frozen=True)
class Reach:
    # If any, no other host may be asked.
    only: list[str]
    # The hosts that may be at an address which is not public.
    private: list[str]


def fetch(url: str, reach: Reach, seconds: float = SECONDS) -> httpx2.Response:
    response = fetch_any(url, reach, seconds, lambda _: {})
    if not response.is_success:
        raise refusal(str(response.url), response.status_code)
    return response


def fetch_any(url: str, reach: Reach, seconds: float, headers: Headers) -> httpx2.Response:
    """The response at the end of the redirects, whatever its status."""
    too_late = Why.didNotArrive.error(shown_address(url), seconds)
    return within(seconds, lambda: _follow(url, reach, seconds, headers), too_late)


def refusal(url: str, status: int) -> CatcronError:
    kind = TransientError if status >= 500 else CatcronError
    return kind("network", Why.httpStatus(shown_address(url), status))


def _follow(url: str, reach: Reach, seconds: float, headers: Headers) -> httpx2.Response:
    # Some sites redirect until they are sent the cookie that they set. None outlives the fetch.
    cookies = httpx2.Cookies()
    try:
        for _ in range(MAX_REDIRECTS + 1):
            host_of(url)
            address = httpx2.URL(url)
            request = httpx2.Request("GET", address, headers=headers(str(address)))
            cookies.set_cookie_header(request)
            response = _visit(request, reach, seconds)
            if (onward := _leads_to(response)) is None:
                return response
            cookies.extract_cookies(response)
            url = str(response.url.join(onward))
    except httpx2.InvalidURL as error:
        raise CatcronError("invalidParams", f"url: “{shown_address(url)}”: {error}") from None
    except httpx2.HTTPError as error:
        raise TransientError(
            "network", f"{shown_address(url)}: {clip(str(error) or 'no answer')}"
        ) from None
    raise CatcronError("network", f"{shown_address(url)}: more than {MAX_REDIRECTS} redirects")


def _leads_to(response: httpx2.Response) -> str | None:
    """By a redirect, or as a small page that at once sends the browser on."""
    if response.has_redirect_location:
        return response.headers["location"]
    is_stub = response.is_success and len(response.content) < STUB_BYTES
    if is_stub and "html" in response.headers.get("content-type", "html"):
        seconds, onward = get_meta_refresh(response.text, str(response.url))
        if onward and (seconds or 0) <= STUB_SECONDS and has_moved(str(response.url), onward):
            return onward
    return None


def _visit(request: httpx2.Request, reach: Reach, seconds: float) -> httpx2.Response:
    """Connect to the very address that was checked: a second look-up could give another."""
    url = request.url
    host = host_of(str(url))
    # Looking up and connecting fail within the time, so that offline is told from slow.
    addresses = _addresses(host, reach, seconds / 3)
    timeout = httpx2.Timeout(2 * seconds, connect=seconds / 2 / len(addresses))
    extensions = {"sni_hostname": host, "timeout": timeout.as_dict()}
    headers, problem = [*request.headers.raw, *_HEADERS], ""
    tls = trusted_certificates() if url.scheme == "https" else _TRUSTS_NOBODY
    # A transport for each hop, because it tells sites apart by address, and sites share addresses.
    # No proxy, which would look the name up again.
    with httpx2.HTTPTransport(verify=tls) as transport:
        for address in addresses:
            pinned = httpx2.Request(
                "GET", url.copy_with(host=address), headers=headers, extensions=extensions
            )
            try:
                with contextlib.closing(transport.handle_request(pinned)) as response:
                    return _receive(request, response)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                problem = clip(str(error) or "no answer", 200)
    raise Offline(Why.cannotReach(host, problem))


def _addresses(host: str, reach: Reach, seconds: float) -> list[str]:
    if reach.only and not covers(reach.only, host):
        raise Why.notInConnect.error(clip(host))
    try:
        found = within(
            seconds,
            lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM),
            Offline(Why.cannotFind(clip(host), Why.noNameServer())),
        )
    except OSError as error:
        raise Offline(Why.cannotFind(clip(host), error.strerror)) from None
    addresses = [str(place[0]) for *_, place in found]
    if host in [name.lower().strip("[]") for name in reach.private]:
        return addresses
    if outside := outside_addresses(host, addresses):
        return outside
    raise Why.privateAddress.error(clip(host))


def _receive(request: httpx2.Request, response: httpx2.Response) -> httpx2.Response:
    """The response with its body read and unpacked, under the address that was asked for."""
    body = bytearray()
    if not response.has_redirect_location:
        for piece in response.iter_bytes():
            body += piece
            if len(body) > MAX_BYTES:
                raise CatcronError(
                    "limitExceeded", f"{shown_address(str(request.url))} is over 25 MB"
                )
    kept = [pair for pair in response.headers.raw if pair[0].lower() != b"content-encoding"]
    return httpx2.Response(response.status_code, headers=kept, content=bytes(body), request=request)
