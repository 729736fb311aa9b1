"""Telling that a fetched page is the same as last time, without parsing it."""

import hashlib
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2

from catcron.protocol.structs import Data

# Some servers answer "not modified" wrongly, so the whole page is fetched this often.
TRUST_MS = 24 * 3_600_000


class Version(Data):
    url: str
    digest: str
    # The headers of a conditional request.
    conditions: dict[str, str]
    trusted_until: int

    def holds_for(self, response: httpx2.Response) -> bool:
        if str(response.url) != self.url:
            return False
        if response.status_code == httpx2.codes.NOT_MODIFIED:
            return bool(self.conditions)
        is_same = response.is_success and digest_of(response) == self.digest
        # A first set of conditions is worth storing, even with the same bytes.
        return is_same and bool(self.conditions or not _conditions(response))


def version_of(response: httpx2.Response, now: int) -> Version:
    return Version(str(response.url), digest_of(response), _conditions(response), now + TRUST_MS)


def digest_of(response: httpx2.Response) -> str:
    content_type = response.headers.get("content-type", "")
    return hashlib.sha256(f"{content_type}\n".encode() + response.content).hexdigest()


def _conditions(response: httpx2.Response) -> dict[str, str]:
    headers, conditions = response.headers, {}
    if (etag := headers.get("etag", "")) and etag.isascii():
        conditions["If-None-Match"] = etag
    with suppress(KeyError, ValueError, TypeError):
        # The page may change again within the second in which it was sent, and keep its time.
        modified = headers["last-modified"]
        if parsedate_to_datetime(modified) < parsedate_to_datetime(headers["date"]):
            conditions["If-Modified-Since"] = modified
    return conditions
