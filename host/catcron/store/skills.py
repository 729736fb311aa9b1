"""Installed skills: one folder each, named after the skill."""

from pathlib import Path

from catcron import paths

WEB_SEARCH = "web-search"


def skill_names() -> list[str]:
    installed = (file.parent.name for file in Path(paths.skills_folder()).glob("[!.]*/SKILL.md"))
    return [WEB_SEARCH, *sorted(installed)]
