"""What a tool is, and the tools of one run. Each subclass of `Tool` in `tools/` is found here."""

import importlib
import inspect
import pkgutil
from dataclasses import dataclass
from typing import Annotated, ClassVar

import msgspec

from catcron.agent import tools
from catcron.models.blocks import Block, tool_result
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.settings import Model
from catcron.protocol.structs import convert
from catcron.protocol.work import RunJob
from catcron.retry import Deadline
from catcron.rpc.client import Client
from catcron.skills.parse import Skill
from catcron.store.skills import WEB_SEARCH
from catcron.text import well_formed
from catcron.web.fetch import Reach
from catcron.web.pages import Access

Offset = Annotated[int, msgspec.Meta(ge=0, description="Characters to skip, to read on.")]


@dataclass
class RunContext:
    """What a tool may know of its run."""

    engine: Client
    job: RunJob
    deadline: Deadline
    model: Model
    skills: list[Skill]
    searches: int = 0

    @property
    def web(self) -> Access:
        reach = Reach(self.job.browser_hosts, self.job.settings.allow_private_hosts)
        return Access(self.engine, reach, self.deadline)

    @property
    def may_search(self) -> bool:
        chosen = self.job.task.skills
        return chosen == "auto" or WEB_SEARCH in (chosen or [])


class Tool(msgspec.Struct, forbid_unknown_fields=True):
    """One call. The fields are its arguments, and the docstring describes it to the model."""

    name: ClassVar[str]

    @classmethod
    def is_offered(cls, context: RunContext) -> bool:
        return True

    def run(self, context: RunContext) -> str:
        """What this raises goes back to the model as an error result."""
        raise NotImplementedError


class Toolbox:
    def __init__(self, context: RunContext) -> None:
        for module in pkgutil.iter_modules(tools.__path__, f"{tools.__name__}."):
            importlib.import_module(module.name)
        self._context = context
        self._tools = {
            tool.name: tool for tool in Tool.__subclasses__() if tool.is_offered(context)
        }
        self.definitions = [_define(self._tools[name]) for name in sorted(self._tools)]

    def use(self, call: Block) -> Block:
        try:
            if (tool := self._tools.get(call["name"])) is None:
                raise CatcronError("notFound", f"there is no tool “{clip(call['name'])}”")
            output = convert(call["input"], tool).run(self._context)
        except Exception as error:
            problem = str(error) if isinstance(error, CatcronError) else repr(error)
            return tool_result(call["id"], well_formed(clip(problem, 1000)), is_error=True)
        return tool_result(call["id"], well_formed(output))


def _define(tool: type[Tool]) -> Block:
    schema = msgspec.json.schema(tool)["$defs"][tool.__name__]
    del schema["title"], schema["description"]
    return {"name": tool.name, "description": inspect.getdoc(tool), "input_schema": schema}
