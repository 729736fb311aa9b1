"""The installed userscripts that stand for skills' scripts. `skills/declaration.py` writes them."""

from catcron.protocol.scripts import Script
from catcron.scripts.registry import Registry

# What these can do stays in the skill's own values, folder and log.
_HARMLESS = {"mayStore", "mayFiles", "mayLog", "mayInfo", "mayNotify"}


def records(registry: Registry) -> dict[str, Script]:
    return {script.name: script for script in registry.all() if script.stands_for_skill}


def record_of(registry: Registry, skill: str) -> Script | None:
    return records(registry).get(skill)


def is_powerful(record: Script) -> bool:
    """Whether its scripts act with the user's logins or secrets, or beyond their sandbox."""
    has_secret = record.config is None or any(field.password for field in record.config)
    return has_secret or not _HARMLESS.issuperset(record.abilities.values())
