"""Reading installed skills."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs import ListSkills
from catcron.protocol.skills import SkillEntry
from catcron.protocol.tasks import Task
from catcron.rpc.client import Client
from catcron.store.skills import MANIFEST, WEB_SEARCH, installed_names, skill_folder

MAX_MANIFEST_CHARACTERS = 100_000
MAX_DESCRIPTION_CHARACTERS = 1024
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_NAME = re.compile(r"\w([\w .-]{0,62}\w)?")


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    body: str

    def references(self) -> list[str]:
        folder = skill_folder(self.name)
        files = (str(file.relative_to(folder)) for file in folder.rglob("*") if file.is_file())
        return sorted(file for file in files if file != MANIFEST)

    def read_reference(self, path: str) -> str:
        references, wanted = self.references(), str(Path(path))
        for known in (wanted, f"references/{wanted}"):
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
    def mistake(problem: str) -> CatcronError:
        return CatcronError("invalidParams", f"{file}: {problem}")

    try:
        text = manifest.decode("utf-8-sig").replace("\r\n", "\n")
        if len(text) > MAX_MANIFEST_CHARACTERS:
            raise mistake(f"it is over {MAX_MANIFEST_CHARACTERS:,} characters")
        if not (front := _FRONT_MATTER.match(text)):
            raise mistake("it must start with YAML front matter between two lines of ---")
        # This loader builds no objects, and reads `name: 2048` as text.
        fields = yaml.load(front[1], yaml.BaseLoader)
    except UnicodeError:
        raise mistake("it is not UTF-8 text") from None
    except (yaml.YAMLError, RecursionError) as error:
        raise mistake(f"the front matter is not YAML: {clip(str(error), 300)}") from None
    match fields:
        case {"name": str(name), "description": str(description)} if description.strip():
            if not _NAME.fullmatch(name):
                raise mistake("name: use up to 64 letters, digits, spaces, dots and dashes")
            summary = clip(" ".join(description.split()), MAX_DESCRIPTION_CHARACTERS)
            return Skill(name, summary, text[front.end() :].strip())
    raise mistake("the front matter needs a `name` and a `description`")


def skills_for(task: Task) -> list[Skill]:
    """The installed skills that a task may use. The built-in search is a tool and has no text."""
    installed = installed_names()
    names = installed if task.skills == "auto" else list(dict.fromkeys(task.skills or []))
    for name in set(names) - {WEB_SEARCH, *installed}:
        raise CatcronError(
            "notFound", f"skills: “{clip(name)}” is no longer installed: run `catcron skill add`"
        )
    return [_load(name) for name in names if name != WEB_SEARCH]


def list_skills(job: ListSkills, engine: Client) -> list[SkillEntry]:
    rows = [(WEB_SEARCH, "Search the web.")]
    for name in installed_names():
        try:
            rows.append((name, _load(name).description))
        except CatcronError as error:
            rows.append((name, f"Damaged. {error}"))
    return [SkillEntry(name, text, name == WEB_SEARCH) for name, text in rows]


def _load(name: str) -> Skill:
    file = skill_folder(name) / MANIFEST
    skill = parse_skill(file.read_bytes(), str(file))
    # The folder's name is the one that tasks use, should the file have been edited.
    return Skill(name, skill.description, skill.body)
