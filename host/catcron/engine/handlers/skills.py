"""Skills. Reading YAML and unpacking archives is a worker's job."""

from msgspec import Raw

from catcron.engine.call import Call, Nothing
from catcron.engine.workers import run_job
from catcron.protocol.messages import Params
from catcron.protocol.tasks import Label

JOB_SECONDS = 60


class FromPath(Params):
    # Absolute: a folder or a zip file.
    path: str


class ByName(Params):
    name: Label


async def list_all(call: Call, params: Nothing) -> Raw:
    return await run_job("skill.list", None, JOB_SECONDS)


async def add(call: Call, params: FromPath) -> Raw:
    return await run_job("skill.add", params.path, JOB_SECONDS)


async def remove(call: Call, params: ByName) -> Raw:
    return await run_job("skill.remove", params.name, JOB_SECONDS)
