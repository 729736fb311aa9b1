"""What a built-in tool is, and what it may know."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

import msgspec

from catcron.agent.progress import Progress
from catcron.models.search import NO_SEARCH, search_for
from catcron.protocol.errors import CatcronError
from catcron.protocol.models import Model, Search
from catcron.protocol.settings import Settings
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
    # The name of the folder that the files are in.
    folder: str
    # The skills as they were asked for, and those of them that have a text.
    chosen_skills: Skills | None
    skills: list[Skill]
    progress: Progress
    # The model may also click and fill there, in one tab that lasts the run.
    browser_acts: bool = False
    searches: int = 0
    # With `auto`, the skills that the model has asked for.
    loaded: list[Skill] = field(default_factory=list)

    def loaded_skills(self) -> list[Skill]:
        return self.loaded if self.chosen_skills == "auto" else self.skills

    @property
    def search(self) -> Search | Literal["server"] | None:
        is_wanted = self.chosen_skills == "auto" or WEB_SEARCH in (self.chosen_skills or [])
        return search_for(self.settings, self.model) if is_wanted else None

    @property
    def server_searches(self) -> int:
        return self.settings.web_search_max_uses if self.search == "server" else 0

    def require_search(self) -> None:
        """Without the search that it was promised, a model makes its findings up."""
        if self.search is None and self.chosen_skills == "auto":
            self.progress.note(f"The model could not search, because {NO_SEARCH}.")
        elif self.search is None and WEB_SEARCH in (self.chosen_skills or []):
            raise CatcronError(
                "invalidSettings", f"the skill {WEB_SEARCH} cannot work: {NO_SEARCH}"
            )


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    """One call. The fields are its arguments, and the docstring describes it to the model."""

    name: ClassVar[str]
    # A run fails if it called such tools and every one of those calls failed.
    reaches_outside: ClassVar[bool] = False

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return True

    def run(self, context: ToolContext) -> str:
        """A `CatcronError` goes back to the model as an error result."""
        raise NotImplementedError
