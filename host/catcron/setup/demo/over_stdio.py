"""The demo with no browser: this process plays the extension's part."""

from collections.abc import Generator

from catcron.protocol.browser.scripts import Fire
from catcron.protocol.structs import convert, decode
from catcron.protocol.tasks import Run, Trigger
from catcron.rpc import messages
from catcron.setup.demo import stand_in
from catcron.setup.host_process import start_host

_EVENT_TASK = {"name": "Every two seconds", "crontab": "*/2 * * * * *", "mode": "event"}
_INTERNAL_TASK = {
    "name": "Ask the stand-in",
    "crontab": "@manual",
    "mode": "internal",
    "modelId": stand_in.MODEL_ID,
    "prompt": "Save a greeting in hello.txt.",
}


def stdio_runs() -> Generator[Trigger | Run, None, None]:
    with start_host() as host:
        errand = host.client.call("task.create", _INTERNAL_TASK)
        yield convert(host.client.call("task.run", {"id": errand["id"]}), Run)
        task = host.client.call("task.create", _EVENT_TASK)
        host.client.call("task.addListener", {"id": task["id"]})
        while True:
            request = host.client.receive()
            if request.method == "task.trigger" and isinstance(request.id, int | str):
                host.client.send(messages.result(request.id, None))
                yield decode(request.params, Fire).trigger
