"""Installed skills: one folder each, named after the skill."""

import tempfile
from pathlib import Path

from catcron.system import paths
from catcron.system.files import DRAFT_PREFIX, real_path, replace, write_atomically

WEB_SEARCH = "web-search"
MANIFEST = "SKILL.md"


def skill_names() -> list[str]:
    return [WEB_SEARCH, *installed_names()]


def installed_names() -> list[str]:
    manifests = Path(paths.skills_folder()).glob(f"[!.]*/{MANIFEST}")
    return sorted(file.parent.name for file in manifests)


def skill_folder(name: str) -> Path:
    return real_path(Path(paths.skills_folder())) / name


def save(name: str, files: dict[str, bytes]) -> None:
    """Replace a skill by renaming, so that no run reads half of one."""
    with _scratch() as scratch:
        for path, data in files.items():
            write_atomically(Path(scratch, "new", path), data)
        if skill_folder(name).exists():
            replace(skill_folder(name), Path(scratch, "old"))
        replace(Path(scratch, "new"), skill_folder(name))


def remove(name: str) -> bool:
    if name not in installed_names():
        return False
    with _scratch() as scratch:
        replace(skill_folder(name), Path(scratch, "old"))
    return True


def _scratch() -> tempfile.TemporaryDirectory[str]:
    folder = Path(paths.skills_folder())
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=real_path(folder), prefix=DRAFT_PREFIX)
