"""Fetching an address that a model or a script chose, and so may not be trusted with."""

import ipaddress
import socket
from dataclasses import dataclass

import httpx2

from catcron import __version__
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline, Passing
from catcron.retry import within
from catcron.web.hosts import covers, host_of

MAX_BYTES = 5_000_000
MAX_REDIRECTS = 10
SECONDS = 30
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
_IPV6_UNICAST = ipaddress.IPv6Network("2000::/3")


@dataclass(frozen=True)
class Reach:
    # If any, no other host may be asked.
    only: list[str]
    # The hosts that may be at an address which is not public.
    private: list[str]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms are delivered to the IPv4 address inside them.
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        return ip.is_global and ip in _IPV6_UNICAST
    return ip.is_global and not ip.is_multicast


def fetch(url: str, reach: Reach, seconds: float = SECONDS) -> httpx2.Response:
    too_late = CatcronError("timeout", f"{clip(url)} did not arrive in {seconds:.0f} s")
    return within(seconds, lambda: _follow(url, reach, seconds), too_late)


def _follow(url: str, reach: Reach, seconds: float) -> httpx2.Response:
    try:
        for _ in range(MAX_REDIRECTS + 1):
            host_of(url)
            response = _visit(httpx2.URL(url), reach, seconds)
            if not response.has_redirect_location:
                return response
            url = str(response.url.join(response.headers["location"]))
    except httpx2.InvalidURL as error:
        raise CatcronError("invalidParams", f"url: “{clip(url)}”: {error}") from None
    except httpx2.HTTPError as error:
        raise Passing("network", f"{clip(url)}: {clip(str(error) or 'no answer')}") from None
    raise CatcronError("network", f"{clip(url)}: more than {MAX_REDIRECTS} redirects")


def _visit(url: httpx2.URL, reach: Reach, seconds: float) -> httpx2.Response:
    """Connect to the very address that was checked: a second look-up could give another."""
    host = host_of(str(url))
    headers = {"Host": url.netloc.decode(), "User-Agent": f"catcron/{__version__}"}
    # Looking up and connecting fail within the time, so that offline is told from slow.
    addresses = _addresses(host, reach, seconds / 3)
    timeout = httpx2.Timeout(2 * seconds, connect=seconds / 2 / len(addresses))
    problem = ""
    # A client for each hop, because it tells sites apart by address, and sites share addresses.
    # No proxy, which would look the name up again; SSL_CERT_FILE still counts.
    with httpx2.Client(transport=httpx2.HTTPTransport(), timeout=timeout, headers=headers) as http:
        for address in addresses:
            pinned = url.copy_with(host=address)
            try:
                with http.stream("GET", pinned, extensions={"sni_hostname": host}) as response:
                    return _receive(url, response)
            except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
                problem = clip(str(error) or "no answer", 200)
    raise Offline(f"cannot reach {host}: {problem}")


def _addresses(host: str, reach: Reach, seconds: float) -> list[str]:
    if reach.only and not covers(reach.only, host):
        raise CatcronError("forbidden", f"{clip(host)} is not named by the script's @connect")
    try:
        found = within(
            seconds,
            lambda: socket.getaddrinfo(host, None, type=socket.SOCK_STREAM),
            Offline(f"cannot find {clip(host)}: no name server answers"),
        )
    except OSError as error:
        raise Offline(f"cannot find {clip(host)}: {error.strerror}") from None
    addresses = [str(place[0]) for *_, place in found]
    allowed = [name.lower().strip("[]") for name in reach.private]
    if host not in allowed and not all(map(is_public, addresses)):
        raise CatcronError(
            "forbidden",
            f"{clip(host)} is a private address, and not in allow_private_hosts in the settings",
        )
    return addresses


def _receive(url: httpx2.URL, response: httpx2.Response) -> httpx2.Response:
    """The response with its body read and unpacked, under the address that was asked for."""
    status, body = response.status_code, bytearray()
    if not response.has_redirect_location:
        if not response.is_success:
            kind = Passing if status >= 500 else CatcronError
            raise kind("network", f"{clip(str(url))} answered HTTP {status}")
        for piece in response.iter_bytes():
            body += piece
            if len(body) > MAX_BYTES:
                raise CatcronError("limitExceeded", f"{clip(str(url))} is over 5 MB")
    kept = [pair for pair in response.headers.raw if pair[0].lower() != b"content-encoding"]
    request = httpx2.Request("GET", url)
    return httpx2.Response(status, headers=kept, content=bytes(body), request=request)
