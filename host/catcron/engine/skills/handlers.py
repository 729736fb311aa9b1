"""Skills. Reading YAML and unpacking archives is a worker's job."""

from catcron.engine.browser.context import Context
from catcron.engine.scripts.installs import Installs
from catcron.engine.skills.calls import SkillCalls
from catcron.engine.workers.pool import Answers, Workers
from catcron.protocol.reasons import Why, Words, texts
from catcron.protocol.scripts import Script
from catcron.protocol.skills import (
    AddedSkill,
    AddSkill,
    AskConfirmed,
    Declare,
    InspectSkill,
    ListSkills,
    RemoveSkill,
    SkillEntry,
    SkillScript,
    SkillSource,
)
from catcron.protocol.structs import ById, Data
from catcron.protocol.tasks import Named
from catcron.rpc.slices import to_its_end
from catcron.scripts.header import header_text, read_header, tidy_source
from catcron.scripts.registry import Registry
from catcron.scripts.review import Review, review
from catcron.scripts.tool_access import ToolAccess, is_powerful, record_of, records
from catcron.store.skills import installed_names

JOB_SECONDS = 120


class NewSkill(SkillSource):
    # The `digest` of a review that the user has accepted. Without it, new scripts do not run.
    confirmed: str | None = None


class SkillReview(Data):
    name: str
    description: str
    is_update: bool
    scripts: list[SkillScript]
    warnings: list[str]
    warning_reasons: list[Words]
    # With scripts: their digest, and what they may do, as for a userscript.
    digest: str | None = None
    powers: Review | None = None
    # They are the ones that the user confirmed before.
    is_confirmed: bool = False


async def list_all(workers: Workers, registry: Registry, calls: SkillCalls) -> list[SkillEntry]:
    entries = await workers.run(ListSkills(), JOB_SECONDS)
    known = records(registry)
    for entry in entries:
        if (record := known.get(entry.name)) and record.enabled and record.version == entry.digest:
            entry.script_id, entry.has_config = record.id, bool(record.config)
            entry.header = read_header(header_text(registry.code(record).source))
            entry.needs_allowing = is_powerful(record)
            entry.missing = calls.unset(record, entry.missing)
    return entries


async def review_skill(params: SkillSource, workers: Workers, registry: Registry) -> SkillReview:
    found = await workers.run(InspectSkill(params), JOB_SECONDS)
    is_update = found.name in installed_names()
    shown = SkillReview(found.name, found.description, is_update, found.scripts, [], found.warnings)
    if found.declaration:
        header, record = read_header(found.declaration), record_of(registry, found.name)
        shown.warning_reasons += _without_lines(header.warning_reasons)
        shown.digest = found.digest
        shown.powers = review(found.declaration, _origin(params, record), header, registry.all())
        shown.is_confirmed = bool(record and record.enabled and record.version == found.digest)
    shown.warnings = texts(shown.warning_reasons)
    return shown


async def add(
    params: NewSkill, workers: Workers, registry: Registry, installs: Installs, calls: SkillCalls
) -> AddedSkill:
    async def declare(request: Declare) -> list[str]:
        header = read_header(request.declaration)
        earlier = record_of(registry, header.name)
        text, origin = tidy_source(request.declaration), _origin(params, earlier)
        record = await to_its_end(installs.add(header, text, origin))
        installs.installer.set_enabled(registry.require(record.id), True)
        registry.let_act(record.id, True)
        return texts(_without_lines(record.warning_reasons))

    source = SkillSource(**{name: getattr(params, name) for name in SkillSource.__struct_fields__})
    answers: Answers = {Declare: declare, AskConfirmed: calls.confirmed}
    return await workers.run(AddSkill(source, params.confirmed), JOB_SECONDS, answers)


async def remove(
    params: Named, workers: Workers, registry: Registry, installs: Installs, access: ToolAccess
) -> bool:
    existed = await workers.run(RemoveSkill(params.name), JOB_SECONDS)
    if record := record_of(registry, params.name):
        access.withdraw("skills", params.name)
        await to_its_end(installs.remove(record))
    return existed


def note_start(params: ById, context: Context, calls: SkillCalls) -> None:
    calls.note_start(params.id, context)


def _origin(source: SkillSource, record: Script | None) -> str | None:
    if source.installed is None:
        return source.url or source.path
    return record.origin if record else None


def _without_lines(warnings: list[Words]) -> list[Words]:
    """The lines are those of the declaration, which nobody wrote."""
    return [each.params["cause"] if Why.atLine.matches(each) else each for each in warnings]
