"""Fetching the script behind a `.user.js` address, to which any page can go with no click."""

import httpx2

from catcron.protocol.jobs.scripts import FetchLink
from catcron.rpc.client import Client
from catcron.scripts.header import is_for_catcron
from catcron.web.download import as_text, fetch_bytes
from catcron.web.fetch import MAX_BYTES, SECONDS, Reach, fetch
from catcron.web.hosts import host_of

# No name server has a say in these, so they mean to us what they meant to the browser.
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def fetch_link(job: FetchLink, _engine: Client) -> str | None:
    if job.is_loaded and host_of(job.url) in _THIS_MACHINE:
        # Only the request that the browser has made already.
        with httpx2.Client(follow_redirects=False, trust_env=False, timeout=SECONDS) as http:
            body = fetch_bytes(http, job.url, MAX_BYTES)
    else:
        body = fetch(job.url, Reach([], job.private_hosts)).content
    source = as_text(job.url, body)
    return source if is_for_catcron(source) else None
