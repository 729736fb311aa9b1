"""Looking a skill over, adding it, and removing one."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why, Words, texts
from catcron.protocol.skills import (
    AddedSkill,
    AddSkill,
    AskConfirmed,
    Contents,
    Declare,
    InspectSkill,
    RemoveSkill,
    SkillSource,
)
from catcron.rpc.client import Client
from catcron.skills.declaration import declare, digest_of
from catcron.skills.parse import Skill, parse_skill
from catcron.skills.script_header import is_candidate, read_scripts
from catcron.skills.sources import MANIFESTS, Files, check_paths, opened
from catcron.store import skills
from catcron.store.skills import MANIFEST, WEB_SEARCH

MAX_BYTES = 10_000_000
MAX_REFERENCES = 500
# With all its other files.
MAX_WHOLE_BYTES = 50_000_000
MAX_FILES = 2000
UNCONFIRMED = "its scripts do not run until you confirm them: see `catcron skill confirm`"
_REFERENCE_FOLDERS = ("references", "reference")


def inspect_skill(job: InspectSkill, engine: Client) -> Contents:
    return _gather(job.source)[0]


def add_skill(job: AddSkill, engine: Client) -> AddedSkill:
    found, files = _gather(job.source)
    if job.confirmed not in (None, found.digest):
        raise Why.changedSinceReview.error(at="confirmed")
    if found.declaration and job.confirmed:
        found.warnings += engine.ask(Declare(found.declaration))
    elif found.declaration and engine.ask(AskConfirmed(found.name)) != found.digest:
        found.warnings.insert(0, UNCONFIRMED)
    if job.source.installed is None:
        skills.save(found.name, files)
    return AddedSkill(found.name, found.description, texts(found.warnings))


def remove_skill(job: RemoveSkill, engine: Client) -> bool:
    if job.name == WEB_SEARCH:
        raise Why.builtInSkill.error(WEB_SEARCH, at="name")
    return skills.remove(job.name)


def check_files(files: Mapping[str, bytes]) -> Skill:
    """The skill that these files make, as they would be installed."""
    check_paths(map(PurePosixPath, files))
    if MANIFEST not in files:
        raise CatcronError("invalidParams", f"it holds no {MANIFEST}")
    return _own_skill(files[MANIFEST], MANIFEST)


def _gather(source: SkillSource) -> tuple[Contents, dict[str, bytes]]:
    with opened(source) as (files, links):
        skill, contents, warnings = _choose(files, links)
    name = source.installed or skill.name
    scripts, mistakes = read_scripts(
        {path: contents[path] for path in filter(is_candidate, contents)}
    )
    tools = {script.file for script in scripts}
    if others := [path for path in contents if path.startswith("scripts/") and path not in tools]:
        warnings.insert(0, Why.notSkillScripts(_listed(others)))
    found = Contents(name, skill.description, warnings + mistakes, scripts)
    if scripts:
        found.digest = digest_of(scripts, skill.config)
        found.declaration = declare(name, scripts, skill.config)
    return found, contents


def _choose(files: Files, links: list[str]) -> tuple[Skill, dict[str, bytes], list[Words]]:
    """The files to install, and warnings of the rest."""
    manifest = next((path for path in map(PurePosixPath, MANIFESTS) if path in files), None)
    if manifest is None:
        raise Why.noSkillFile.error(at="path")
    references = list(filter(_is_reference, files))
    if len(references) > MAX_REFERENCES:
        raise CatcronError("limitExceeded", f"the skill has over {MAX_REFERENCES} references")
    contents: dict[str, bytes] = {}
    if _add_what_fits(contents, files, [manifest, *references], MAX_BYTES):
        raise Why.skillTooLarge.error()
    text = contents.pop(str(manifest))
    skill = _own_skill(text, manifest.name)
    taken = {*contents, *MANIFESTS}
    others = [path for path in sorted(files) if str(path) not in taken]
    too_many = _add_what_fits(contents, files, others, MAX_WHOLE_BYTES)
    binary = [path for path, data in contents.items() if not _is_text(data)]
    warnings: list[Words] = [
        f"{problem}: {_listed(paths)}"
        for problem, paths in [
            ("the model cannot read what is not UTF-8 text", binary),
            ("links were left out", links),
            (f"a skill may have {MAX_FILES:,} files and 50 MB, so these were left out", too_many),
        ]
        if paths
    ]
    return skill, {MANIFEST: text, **contents}, warnings


def _own_skill(manifest: bytes, file: str) -> Skill:
    skill = parse_skill(manifest, file)
    check_paths([PurePosixPath(skill.name)])
    if skill.name == WEB_SEARCH:
        raise CatcronError("conflict", Why.field("name", Why.builtInSkill(WEB_SEARCH)))
    return skill


def _add_what_fits(
    contents: dict[str, bytes], files: Files, wanted: list[PurePosixPath], most_bytes: int
) -> list[str]:
    """Returns those that did not. It counts what it reads, since a zip may declare false sizes."""
    room = most_bytes - sum(map(len, contents.values()))
    for index, path in enumerate(wanted):
        with files[path]() as file:
            data = file.read(room + 1)
        if (room := room - len(data)) < 0 or len(contents) + 1 >= MAX_FILES:
            return [str(path) for path in wanted[index:]]
        contents[str(path)] = data
    return []


def _listed(paths: list[str]) -> str:
    more = f" and {len(paths) - 3:,} more" if paths[3:] else ""
    return ", ".join(map(clip, paths[:3])) + more


def _is_reference(path: PurePosixPath) -> bool:
    """A skill is refused if these do not all fit, since it would not work without them."""
    if len(path.parts) == 1:
        return path.suffix == ".md" and path.name not in MANIFESTS
    return path.parts[0] in _REFERENCE_FOLDERS


def _is_text(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeError:
        return False
    return True
