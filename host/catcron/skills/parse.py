"""Reading installed skills."""

import functools
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why, Words
from catcron.protocol.skills import ListSkills, SkillEntry, SkillScript
from catcron.protocol.tasks import Skills
from catcron.rpc.client import Client
from catcron.skills.declaration import digest_of, is_true
from catcron.skills.script_header import read_scripts
from catcron.store.skills import MANIFEST, WEB_SEARCH, installed_names, skill_folder
from catcron.text import not_utf8

MAX_MANIFEST_CHARACTERS = 100_000
MAX_DESCRIPTION_CHARACTERS = 1024
MAX_SETTINGS = 100
_SETTING_KEYS = ("title", "description", "type", "required", "default", "secret", "values")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
# One that is no block, with the indented lines that follow it.
_DESCRIPTION = re.compile(
    r"""^description:(?![ \t]*(?:[|>][-+\d]*[ \t]*(?:\#.*)?$))((?:.*)(?:\n+[ \t]+\S.*)*)""",
    re.MULTILINE,
)
_QUOTED = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(\s+\#.*)?""", re.DOTALL)
_NAME = re.compile(r"\w([\w .-]{0,62}\w)?")


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    body: str
    # Its scripts' settings, as the front matter has them.
    config: dict[str, dict[str, Any]] = field(default_factory=dict)
    # Those that the front matter lists, for a download.
    listed_files: list[str] = field(default_factory=list)

    @functools.cached_property
    def scripts(self) -> list[SkillScript]:
        files = filter(Path.is_file, skill_folder(self.name).glob("scripts/*.js"))
        return read_scripts({f"scripts/{file.name}": file.read_bytes() for file in files})[0]

    @property
    def digest(self) -> str:
        return digest_of(self.scripts, self.config)

    @property
    def required(self) -> list[str]:
        return [name for name, keys in self.config.items() if is_true(keys.get("required"))]

    def references(self) -> list[str]:
        folder = skill_folder(self.name)
        files = (
            file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()
        )
        return sorted(set(files) - {MANIFEST, *(script.file for script in self.scripts)})

    def read_reference(self, path: str) -> str:
        references, wanted = self.references(), Path(path).as_posix()
        for known in (wanted, f"references/{wanted}", f"{wanted}.md", f"references/{wanted}.md"):
            if known in references:
                try:
                    return (skill_folder(self.name) / known).read_text("utf-8-sig")
                except UnicodeError:
                    raise CatcronError("invalidParams", f"“{known}” is not UTF-8 text") from None
        raise CatcronError("notFound", f"the skill {self.name} has no reference “{clip(path)}”")

    def instructions(self) -> str:
        files = ", ".join(self.references())
        more = f"\n\nFiles for read_reference: {files}" if files else ""
        return f'<skill name="{self.name}">\n{self.body}{more}\n</skill>'


def parse_skill(manifest: bytes, file: str) -> Skill:
    def mistake(problem: Words) -> CatcronError:
        return CatcronError("invalidParams", Why.field(file, problem))

    try:
        text = manifest.decode("utf-8-sig").replace("\r\n", "\n")
        if len(text) > MAX_MANIFEST_CHARACTERS:
            raise mistake(f"it is over {MAX_MANIFEST_CHARACTERS:,} characters")
        if not (front := _FRONT_MATTER.match(text)):
            raise mistake(Why.noFrontMatter())
        # This loader builds no objects, and reads `name: 2048` as text.
        fields = yaml.load(_DESCRIPTION.sub(_in_quotes, front[1]), yaml.BaseLoader)
    except UnicodeDecodeError as error:
        raise not_utf8(error, file) from None
    except (yaml.YAMLError, RecursionError) as error:
        raise mistake(Why.frontMatterNotYaml(clip(str(error), 300))) from None
    match fields:
        case {"name": str(name), "description": str(description)} if description.strip():
            if not _NAME.fullmatch(name):
                raise mistake("name: use up to 64 letters, digits, spaces, dots and dashes")
            summary = clip(" ".join(description.split()), MAX_DESCRIPTION_CHARACTERS)
            body = text[front.end() :].strip()
            return Skill(name, summary, body, _config(fields), _listed_files(fields))
    raise mistake(Why.frontMatterIncomplete())


def _in_quotes(found: re.Match[str]) -> str:
    """Authors write prose there, in which YAML would take `: ` for a key and ` #` for a comment."""
    if _QUOTED.fullmatch(found[1].strip()) or not found[1].strip():
        return found[0]
    return "description: '{}'".format(found[1].strip().replace("'", "''"))


def _config(fields: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Only text and flat lists, since YAML's aliases let a short text stand for a huge value."""
    declared = fields.get("config")
    tables = list(declared.items())[:MAX_SETTINGS] if isinstance(declared, dict) else []
    return {
        name: {key: _flat(keys[key]) for key in _SETTING_KEYS if key in keys}
        for name, keys in tables
        if isinstance(keys, dict)
    }


def _flat(value: object) -> str | list[str]:
    if isinstance(value, list):
        return [clip(item, 200) for item in value[:200] if isinstance(item, str)]
    return value if isinstance(value, str) else ""


def _listed_files(fields: dict[str, Any]) -> list[str]:
    return [
        f"{folder}/{name.removeprefix('./').removeprefix(f'{folder}/')}"
        for folder in ("scripts", "references")
        if isinstance(fields.get(folder), list)
        for name in fields[folder]
        if isinstance(name, str)
    ]


def skills_for(chosen: Skills | None) -> list[Skill]:
    """The installed skills that a model may use. The built-in search is a tool and has no text."""
    installed = installed_names()
    names = installed if chosen == "auto" else list(dict.fromkeys(chosen or []))
    for name in set(names) - {WEB_SEARCH, *installed}:
        raise Why.skillUninstalled.error(name, at="skills")
    return [_load(name) for name in names if name != WEB_SEARCH]


def list_skills(job: ListSkills, engine: Client) -> list[SkillEntry]:
    """`missing` has every required setting: only the engine knows which are set."""
    entries = [SkillEntry(WEB_SEARCH, "Search the web.", True)]
    for name in installed_names():
        try:
            skill = _load(name)
        except CatcronError as error:
            entries.append(SkillEntry(name, f"Damaged. {error}", False))
            continue
        tools = [script.name for script in skill.scripts]
        about_scripts = (tools, skill.digest, skill.required) if tools else ()
        entries.append(SkillEntry(name, skill.description, False, *about_scripts))
    return entries


def _load(name: str) -> Skill:
    file = skill_folder(name) / MANIFEST
    skill = parse_skill(file.read_bytes(), str(file))
    # The folder's name is the one that tasks use, should the file have been edited.
    return replace(skill, name=name)
