"""Skills. Reading YAML and unpacking archives is a worker's job."""

from catcron.engine.runs.pool import Workers
from catcron.protocol.jobs import AddSkill, ListSkills, RemoveSkill
from catcron.protocol.skills import AddedSkill, SkillEntry
from catcron.protocol.structs import Params
from catcron.protocol.tasks import Label

JOB_SECONDS = 60


class FromPath(Params):
    # Absolute: a folder or a zip file.
    path: str


class ByName(Params):
    name: Label


async def list_all(workers: Workers) -> list[SkillEntry]:
    return await workers.run(ListSkills(), JOB_SECONDS)


async def add(params: FromPath, workers: Workers) -> AddedSkill:
    return await workers.run(AddSkill(params.path), JOB_SECONDS)


async def remove(params: ByName, workers: Workers) -> bool:
    return await workers.run(RemoveSkill(params.name), JOB_SECONDS)
