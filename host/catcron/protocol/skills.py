"""Skills, as the user sees them."""

from catcron.protocol.structs import Data


class SkillEntry(Data):
    name: str
    description: str
    built_in: bool


class AddedSkill(Data):
    name: str
    description: str
    warnings: list[str]
