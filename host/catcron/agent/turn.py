"""Setting up a turn, of a run or of a chat: its model, its tools, and what it is told of them."""

from contextlib import ExitStack
from pathlib import Path

from catcron.agent import briefing
from catcron.agent.answer import Answer
from catcron.agent.loop import Loop, Turn
from catcron.agent.progress import Progress
from catcron.agent.toolsets import Toolset
from catcron.agent.toolsets.built_in import BuiltInTools
from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.scripts import OwnToolset, SkillToolset
from catcron.models.connect import connect
from catcron.models.endpoints import Endpoint, endpoint_for
from catcron.models.refusals import with_cure
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Rejected
from catcron.protocol.jobs.turns import TurnJob
from catcron.protocol.messages import Text
from catcron.protocol.reasons import Why
from catcron.protocol.settings import Settings
from catcron.protocol.structs import R
from catcron.rpc.client import Client
from catcron.skills.parse import skills_for
from catcron.store.workspace import Workspace
from catcron.system import paths
from catcron.web.fetch import Reach
from catcron.web.pages import Access


def take_turn(job: TurnJob[R], turn: Turn, engine: Client) -> Answer:
    folder = Workspace(Path(paths.workspace_folder(job.folder)), job.settings.workspace_quota_mb)
    progress = Progress(engine, job.streams, folder)
    endpoint = endpoint_for(job.settings, job.model_id)
    web = Access(engine, Reach(job.browser_hosts, job.settings.allow_private_hosts), turn.deadline)
    skills = [] if job.own_tools_only else skills_for(job.skills)
    context = ToolContext(job, endpoint.model, web, progress, skills, folder)
    context.may_owe_action = job.browser_acts and turn.is_unattended and not turn.follows_steps
    context.owes_action = context.may_owe_action
    turn.owes_action = lambda: context.owes_action
    with ExitStack() as stack:
        turn.toolsets = [*_toolsets(context, stack), *turn.toolsets]
        if not job.own_tools_only:
            context.require_search()
            turn.system = "\n\n".join([turn.system, *briefing.about_tools(context)])
            turn.server_searches = context.server_searches
        provider = stack.enter_context(connect(endpoint, turn.deadline))
        if provider.price is None and _expects_a_price(job.settings, endpoint):
            progress.note(Why.priceUnknown())
        provider.keep_within(job.limits, progress)
        try:
            answer = Loop(turn, provider, progress).finish()
        except Rejected as error:
            raise CatcronError(error.code, with_cure(error)) from None
    if links := answer.as_markdown().removeprefix(answer.text):
        progress.hear(Text(links))
    return answer


def _toolsets(context: ToolContext, stack: ExitStack) -> list[Toolset]:
    """A script's own come first, so that a new built-in tool cannot take one's name."""
    job = context.job
    toolsets: list[Toolset] = [OwnToolset(context)] if job.tools else []
    if job.own_tools_only:
        return toolsets
    toolsets.append(BuiltInTools(context))
    if job.mcp:
        from catcron.agent.toolsets.mcp import McpToolset  # The SDK is costly to import.

        toolsets.append(McpToolset(context, stack))
    return [*toolsets, SkillToolset(context)]


def _expects_a_price(settings: Settings, endpoint: Endpoint) -> bool:
    """A server on plain http is taken for the user's own, unless they have set a limit."""
    limits = set(settings.cost_limits) - {None}
    return bool(limits) and (
        endpoint.address.startswith("https:") or settings.cost_limits != Settings().cost_limits
    )
