"""A worker's look at the address that a script came from."""

from catcron.protocol.jobs.scripts import Download, FindUpdate
from catcron.rpc.client import Client
from catcron.scripts.header import read_header
from catcron.scripts.review import standing_of
from catcron.web.download import download


def find_update(job: FindUpdate, engine: Client) -> str | None:
    """With no versions to compare, another text counts, unless the user has edited theirs."""
    script, url = job.script, job.script.origin or ""
    header = read_header(source := download(Download([url]), engine)[url])
    is_comparable = bool(header.version and script.version) or not script.edited
    return header.version if is_comparable and not standing_of(source, header, script) else None
