"""A worker's reading of a header that would hold up the engine."""

from catcron.protocol.jobs.scripts import ReadHeader
from catcron.protocol.scripts import Header
from catcron.rpc.client import Client
from catcron.scripts.header import read_header


def read(job: ReadHeader, _engine: Client) -> Header:
    return read_header(job.source)
