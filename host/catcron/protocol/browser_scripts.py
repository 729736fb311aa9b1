"""Sending a browser only the scripts that have changed."""

from catcron.protocol.scripts import Injection
from catcron.protocol.structs import Request


class PutScript(Request[None]):
    wire_name = "scripts.put"
    injection: Injection


class KeepScripts(Request[None]):
    wire_name = "scripts.keep"
    ids: list[str]
