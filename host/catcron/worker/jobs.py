"""Every job, and the function that does it.

Functions are named and not imported, so that a job pays only for its own imports, and the engine
for none. Each takes the job and a client of the engine, and returns the job's type of answer.
"""

from typing import Any

from catcron.protocol import archive, channels, mcp, skills
from catcron.protocol.jobs import keyring, models, scripts, steps, turns, watch
from catcron.protocol.structs import Request
from catcron.protocol.user_config import ReadConfig

JOBS: dict[type[Request[Any]], str] = {
    turns.RunJob: "catcron.agent.jobs:run",
    turns.ChatJob: "catcron.agent.jobs:chat",
    turns.AskJob: "catcron.agent.jobs:ask",
    models.Prepare: "catcron.agent.jobs:prepare",
    ReadConfig: "catcron.scripts.config_syntax:read_config_job",
    models.RenderAnswer: "catcron.agent.rendering:render",
    scripts.Download: "catcron.web.download:download",
    scripts.FindUpdate: "catcron.scripts.newer:find_update",
    scripts.FetchLink: "catcron.scripts.links:fetch_link",
    scripts.ReadHeader: "catcron.scripts.header:read_header_job",
    models.SetKey: "catcron.models.keys:set_key",
    models.TryModel: "catcron.models.trial:try_model",
    models.ListModels: "catcron.models.trial:list_models",
    models.PriceRuns: "catcron.models.prices:price_runs",
    models.FindKey: "catcron.models.keys:key_status",
    keyring.ReadSecrets: "catcron.store.vault:read_job",
    keyring.SavePassword: "catcron.store.vault:save_password_job",
    keyring.RemoveSecrets: "catcron.store.vault:remove_job",
    scripts.GuardLoops: "catcron.scripts.loop_guards:guard_loops",
    mcp.TryServer: "catcron.mcp_client.offers:try_server",
    skills.InspectSkill: "catcron.skills.install:inspect_skill",
    skills.AddSkill: "catcron.skills.install:add_skill",
    skills.ListSkills: "catcron.skills.parse:list_skills",
    skills.RemoveSkill: "catcron.skills.install:remove_skill",
    channels.SendToService: "catcron.channels.services:send",
    channels.TakeAddress: "catcron.channels.services:take_address",
    channels.WriteNote: "catcron.channels.notes:write_note",
    archive.WriteExport: "catcron.archive.export:write_export",
    archive.StageImport: "catcron.archive.check:stage",
    archive.ReviewBackup: "catcron.archive.backup:review",
    archive.PlaceFiles: "catcron.archive.place:place_files",
    steps.ComposeJob: "catcron.steps.composing:compose",
    steps.DescribeControl: "catcron.steps.controls:describe",
    steps.NoteAction: "catcron.steps.trails:note_action",
    steps.ComposeTrail: "catcron.steps.trails:compose",
    steps.LookFor: "catcron.steps.looking:look_for",
    watch.CheckWatch: "catcron.watch.jobs:check",
    watch.DescribePick: "catcron.watch.jobs:describe",
    watch.PrepareWatch: "catcron.watch.jobs:prepare",
    watch.PreviewWatch: "catcron.watch.jobs:preview",
}
# These mostly wait for a site, and ask the engine nothing. One worker does many at a time.
SHARING = {watch.CheckWatch.wire_name}


def module_of(job: type[Request[Any]]) -> str:
    """A worker is reused for the jobs of one module, whose imports it has paid for."""
    return JOBS[job].partition(":")[0]
