"""What a built-in tool is, and what it may know."""

from dataclasses import dataclass
from typing import Annotated, ClassVar

import msgspec

from catcron.protocol.settings import Model, Settings
from catcron.protocol.tasks import Skills
from catcron.skills.parse import Skill
from catcron.store.skills import WEB_SEARCH
from catcron.web.pages import Access

Offset = Annotated[int, msgspec.Meta(ge=0, description="Characters to skip, to read on.")]


@dataclass
class ToolContext:
    settings: Settings
    model: Model
    web: Access
    # The hosts that may be read with the user's logins.
    browser_hosts: list[str]
    # Whose folder the files are in. None is the user.
    script_id: str | None
    # The skills as they were asked for, and those of them that have a text.
    chosen_skills: Skills | None
    skills: list[Skill]
    searches: int = 0

    @property
    def may_search(self) -> bool:
        return self.chosen_skills == "auto" or WEB_SEARCH in (self.chosen_skills or [])


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    """One call. The fields are its arguments, and the docstring describes it to the model."""

    name: ClassVar[str]

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return True

    def run(self, context: ToolContext) -> str:
        """A `CatcronError` goes back to the model as an error result."""
        raise NotImplementedError
