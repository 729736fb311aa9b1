"""The demo with no browser: this process plays the extension's part."""

from collections.abc import Generator

from catcron.protocol import messages
from catcron.protocol.messages import Data
from catcron.protocol.tasks import Trigger
from catcron.setup.host_process import start_host

_TASK = {"name": "Every two seconds", "crontab": "*/2 * * * * *", "mode": "event"}


class _Delivery(Data):
    trigger: Trigger


def stdio_runs() -> Generator[Trigger, None, None]:
    with start_host() as host:
        task = host.client.call("task.create", _TASK)
        host.client.call("task.addListener", {"id": task["id"]})
        while True:
            request = host.client.receive()
            if request.method == "task.trigger" and isinstance(request.id, int | str):
                host.client.send(messages.result(request.id, None))
                yield messages.decode(request.params, _Delivery).trigger
