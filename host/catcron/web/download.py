"""Fetching a script, or its `@require`s, from an address that the user chose to install."""

import base64
import hashlib
import mimetypes
import re
from urllib.parse import unquote

import httpx2

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.scripts import Download
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import RESOURCE
from catcron.rpc.client import Client
from catcron.web.hosts import host_of
from catcron.web.proxies import proxied_client

MAX_BYTES = 10_000_000
_HASH = re.compile(r"(md5|sha-?(?:1|256|384|512))[=-](.+)", re.IGNORECASE)


def download(job: Download, engine: Client) -> dict[str, str]:
    with proxied_client(follow_redirects=True, timeout=20) as http:
        return {url: _fetch_text(http, url) for url in job.urls}


def fetch_bytes(http: httpx2.Client, address: str, most: int) -> bytes:
    host_of(address)
    body = bytearray()
    try:
        with http.stream("GET", address) as response:
            if not response.is_success:
                raise CatcronError("network", f"{clip(address)}: HTTP {response.status_code}")
            for piece in response.iter_bytes():
                body += piece
                if len(body) > most:
                    raise Why.downloadTooLarge.error(clip(address), most / 1e6)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise CatcronError("network", f"{clip(address)}: {error}") from None
    return bytes(body)


def _fetch_text(http: httpx2.Client, url: str) -> str:
    return as_kept(url, fetch_bytes(http, url.removeprefix(RESOURCE).partition("#")[0], MAX_BYTES))


def as_kept(url: str, body: bytes) -> str:
    """Once it has been checked against any hash in its address."""
    address, _, hashes = url.removeprefix(RESOURCE).partition("#")
    for claim in filter(None, re.split("[,;]", unquote(hashes))):
        _check_hash(address, body, claim)
    if not url.startswith(RESOURCE):
        return as_text(address, body)
    kind = mimetypes.guess_type(address.partition("?")[0])[0] or "application/octet-stream"
    return f"data:{kind};base64,{base64.b64encode(body).decode()}"


def as_text(address: str, body: bytes) -> str:
    try:
        return body.decode("utf-8-sig")
    except UnicodeError:
        raise Why.notUtf8.error(clip(address)) from None


def _check_hash(address: str, body: bytes, claim: str) -> None:
    """The hash is in hex or base64, after `sha256=` or `sha256-`."""
    parts = _HASH.fullmatch(claim)
    if not parts:
        raise CatcronError("invalidScript", f"{clip(address)}: #{clip(claim)} is no known hash")
    digest = hashlib.new(parts[1].lower().replace("-", ""), body).digest()
    as_base64 = base64.b64encode(digest).decode().rstrip("=")
    if parts[2].lower() != digest.hex() and parts[2].rstrip("=") != as_base64:
        raise Why.hashMismatch.error(clip(address), parts[1])
