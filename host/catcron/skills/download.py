"""Fetching a skill: a zip, or a SKILL.md with the files that its front matter lists."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote, urljoin

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.skills.parse import parse_skill
from catcron.store.skills import MANIFEST
from catcron.web.download import fetch_bytes
from catcron.web.proxies import proxied_client

MAX_BYTES = 100_000_000
MAX_LISTED_FILES = 200
_GITHUB_PAGE = re.compile(r"https://github\.com/([^/]+/[^/]+)/blob/([^?#]+).*")


def download_skill(url: str) -> bytes | dict[str, bytes]:
    """A zip, or the files by their paths."""
    if page := _GITHUB_PAGE.fullmatch(url):
        url = page.expand(r"https://raw.githubusercontent.com/\1/\2")
    with proxied_client(follow_redirects=True, timeout=20) as http:
        body = fetch_bytes(http, url, MAX_BYTES)
        if body.startswith(b"PK"):
            return body
        if body.lstrip().startswith(b"<"):
            raise Why.skillIsWebPage.error(at="url")
        files, listed = {MANIFEST: body}, parse_skill(body, "url").listed_files
        if len(listed) > MAX_LISTED_FILES:
            raise CatcronError("limitExceeded", f"url: it lists over {MAX_LISTED_FILES} files")
        for path in listed:
            if ".." in PurePosixPath(path).parts:
                raise CatcronError("forbidden", "url: it lists a file outside the skill")
            room = MAX_BYTES - sum(map(len, files.values()))
            files[path] = fetch_bytes(http, urljoin(url, quote(path)), room)
        return files
