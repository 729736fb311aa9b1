"""Reading the skills that the task was given."""

from catcron.agent.toolsets.built_in.tool import Offset, Tool, ToolContext
from catcron.protocol.errors import CatcronError, clip
from catcron.skills.parse import Skill
from catcron.text import part


class LoadSkill(Tool):
    """Read the instructions of one of the listed skills, and get its tools."""

    name = "load_skill"
    skill: str

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return context.job.skills == "auto" and bool(context.skills)

    def run(self, context: ToolContext) -> str:
        context.loaded.append(skill := _find(context, self.skill))
        return skill.instructions()


class ReadReference(Tool):
    """Read one of the reference files that a skill lists."""

    name = "read_reference"
    skill: str
    path: str
    offset: Offset = 0

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return any(skill.references() for skill in context.skills)

    def run(self, context: ToolContext) -> str:
        return part(_find(context, self.skill).read_reference(self.path), self.offset)


def _find(context: ToolContext, name: str) -> Skill:
    for skill in context.skills:
        if skill.name == name:
            return skill
    raise CatcronError("notFound", f"this task has no skill “{clip(name)}” to read")
