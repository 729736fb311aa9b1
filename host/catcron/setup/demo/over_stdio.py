"""The demo with no browser: this process plays the extension's part."""

from collections.abc import Generator

from catcron.protocol.browser import Fire
from catcron.protocol.structs import decode
from catcron.protocol.tasks import Trigger
from catcron.rpc import messages
from catcron.setup.host_process import start_host

_TASK = {"name": "Every two seconds", "crontab": "*/2 * * * * *", "mode": "event"}


def stdio_runs() -> Generator[Trigger, None, None]:
    with start_host() as host:
        task = host.client.call("task.create", _TASK)
        host.client.call("task.addListener", {"id": task["id"]})
        while True:
            request = host.client.receive()
            if request.method == "task.trigger" and isinstance(request.id, int | str):
                host.client.send(messages.result(request.id, None))
                yield decode(request.params, Fire).trigger
