"""Sending a browser only the scripts that have changed, and hearing of one that is stuck."""

from catcron.protocol.scripts import Injection
from catcron.protocol.structs import Request

STUCK = "was switched off, because it held up all background scripts for 15 seconds"


class PutScript(Request[None]):
    wire_name = "scripts.put"
    injection: Injection


class KeepScripts(Request[None]):
    wire_name = "scripts.keep"
    ids: list[str]
