"""`catcron call` and `catcron stdio`: the protocol by hand, through a real `catcron-host`."""

import contextlib
import json
import os
import sys
import threading

import typer

from catcron.cli.arguments import argument
from catcron.cli.inputs import checked_json
from catcron.cli.output import print_json
from catcron.protocol.errors import CatcronError
from catcron.setup.host_process import HostProcess, start_host


def call(
    method: str = argument("METHOD", "Such as task.list."),
    params: str = argument("JSON", "The params, or - to read them from stdin.", default="{}"),
) -> None:
    """Send one request and print its result as JSON."""
    checked = checked_json(sys.stdin.read().encode() if params == "-" else os.fsencode(params))
    with start_host() as host:
        try:
            print_json(host.client.call(method, checked))
        except CatcronError as error:
            raise CatcronError(error.code, f"{error} [{error.code}]") from None


def stdio() -> None:
    """Turn lines of JSON into frames and back, until stdin ends."""
    with start_host() as host:
        threading.Thread(target=_forward_lines, args=[host], daemon=True).start()
        try:
            while True:
                print_json(json.loads(host.client.read_payload()), indent=None)
        except CatcronError as error:
            if error.code != "disconnected":
                raise
        raise typer.Exit(1 if host.process.wait() else 0)


def _forward_lines(host: HostProcess) -> None:
    # Not sys.stdin: Python aborts if it exits while a thread holds that one's lock.
    with open(0, "rb", closefd=False) as lines, host.stdin, contextlib.suppress(CatcronError):
        for line in lines:
            if line.strip():
                host.client.send(line.rstrip(b"\r\n"))
