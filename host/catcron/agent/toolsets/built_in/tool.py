"""What a built-in tool is, and what it may know."""

from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from catcron.agent.progress import Progress
from catcron.models.search import search_for
from catcron.protocol.jobs.turns import TurnJob
from catcron.protocol.models import Model, Search
from catcron.protocol.reasons import Why
from catcron.skills.parse import Skill
from catcron.store.skills import WEB_SEARCH
from catcron.store.workspace import Workspace
from catcron.web.pages import Access

Offset = Annotated[int, msgspec.Meta(ge=0, description="Characters to skip, to read on.")]


@dataclass
class ToolContext:
    job: TurnJob[Any]
    model: Model
    web: Access
    progress: Progress
    # Those of the job's skills that have a text.
    skills: list[Skill]
    folder: Workspace
    # It is a run that is there to act in the browser.
    may_owe_action: bool = False
    # Its last action was no click that worked, and it has not said that none is needed.
    owes_action: bool = False
    has_read: bool = False
    searches: int = 0
    # The text of the page that the model last saw in its tab.
    open_page: str = ""
    # The addresses by which the model may know that page.
    open_urls: set[str] = field(default_factory=set)
    # With `auto`, the skills that the model has asked for.
    loaded: list[Skill] = field(default_factory=list)

    def loaded_skills(self) -> list[Skill]:
        return self.loaded if self.job.skills == "auto" else self.skills

    @property
    def search(self) -> Search | Literal["server"] | None:
        is_wanted = self.job.skills == "auto" or WEB_SEARCH in (self.job.skills or [])
        return search_for(self.job.settings, self.model) if is_wanted else None

    @property
    def server_searches(self) -> int:
        return self.job.settings.web_search_max_uses if self.search == "server" else 0

    def require_search(self) -> None:
        """Without the search that it was promised, a model makes its findings up."""
        if self.search is None and self.job.skills == "auto":
            self.progress.note(Why.couldNotSearch(Why.noSearch()))
        elif self.search is None and WEB_SEARCH in (self.job.skills or []):
            raise Why.skillCannotWork.error(WEB_SEARCH, Why.noSearch())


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
