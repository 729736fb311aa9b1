"""The jobs that fetch and read scripts."""

from catcron.protocol.scripts import Header, Script
from catcron.protocol.structs import Request


class Download(Request[dict[str, str]]):
    """The answer has the text at each address."""

    wire_name = "download"
    urls: list[str]


class FetchLink(Request[str | None]):
    """The script at an address that a page may have chosen, or null if it is not for catcron."""

    wire_name = "link.fetch"
    url: str
    # The browser has itself just been given the file at this very address.
    is_loaded: bool
    private_hosts: list[str]


class ReadHeader(Request[Header]):
    wire_name = "header.read"
    source: str


class GuardLoops(Request[str]):
    wire_name = "script.guardLoops"
    code: str


class FindUpdate(Request[str | None]):
    """The answer is the newer version at its origin, if there is one."""

    wire_name = "script.findUpdate"
    script: Script
