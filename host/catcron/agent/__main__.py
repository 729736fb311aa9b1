"""A worker: it does the one job that the engine asks of it, and never outlives the engine."""

import os
import pkgutil
import sys
import threading
import typing

from catcron.protocol import messages
from catcron.protocol.client import Client
from catcron.protocol.errors import CatcronError

# Named and not imported, so that a job pays only for its own imports.
# Each takes the engine and its params, whose annotation is what they are checked by.
JOBS = {
    "download": "catcron.agent.download:download",
    "key.set": "catcron.agent.keys:set_key",
    "key.remove": "catcron.agent.keys:remove_key",
    "key.status": "catcron.agent.keys:key_status",
    "run": "catcron.agent.run:run",
    "skill.add": "catcron.agent.skill_install:add_skill",
    "skill.list": "catcron.agent.skills:list_skills",
    "skill.remove": "catcron.agent.skill_install:remove_skill",
}


def main() -> None:
    threading.Thread(target=_exit_with_engine, daemon=True).start()
    os.nice(10)  # Triggers for other tasks come first.
    channel = int(sys.argv[1])
    engine = Client(channel, channel)
    request = engine.receive()
    assert isinstance(request.id, int)
    assert request.method
    try:
        job = pkgutil.resolve_name(JOBS[request.method])
        params = messages.decode(request.params, typing.get_type_hints(job)["params"])
        reply = messages.result(request.id, job(engine, params))
    except CatcronError as error:
        reply = messages.failure(request.id, error)
    except Exception as error:
        reply = messages.failure(request.id, CatcronError("internal", ascii(error)))
    engine.send(reply)
    _exit_with_engine()


def _exit_with_engine() -> None:
    os.read(0, 1)
    os._exit(0)


main()
