"""Every job, and the function that does it.

Functions are named and not imported, so that a job pays only for its own imports, and the engine
for none. Each takes the job and a client of the engine, and returns the job's type of answer.
"""

from typing import Any

from catcron.protocol import archive, channels, jobs, keyring_jobs, mcp, model_jobs, skills
from catcron.protocol.loop_guards import GuardLoops
from catcron.protocol.structs import Request
from catcron.protocol.turns import ChatJob, RunJob
from catcron.protocol.user_config import ReadConfig
from catcron.protocol.watch_jobs import CheckWatch, PrepareWatch, PreviewWatch

JOBS: dict[type[Request[Any]], str] = {
    RunJob: "catcron.agent.jobs:run",
    ChatJob: "catcron.agent.jobs:chat",
    model_jobs.Prepare: "catcron.agent.jobs:prepare",
    ReadConfig: "catcron.scripts.config_syntax:read_config_job",
    model_jobs.RenderAnswer: "catcron.agent.rendering:render",
    jobs.Download: "catcron.web.download:download",
    jobs.FetchLink: "catcron.scripts.links:fetch_link",
    jobs.ReadHeader: "catcron.scripts.long_headers:read",
    model_jobs.SetKey: "catcron.models.keys:set_key",
    model_jobs.TryModel: "catcron.models.trial:try_model",
    model_jobs.ListModels: "catcron.models.trial:list_models",
    model_jobs.FindKey: "catcron.models.keys:key_status",
    keyring_jobs.ReadSecrets: "catcron.store.vault:read_job",
    keyring_jobs.SavePassword: "catcron.store.vault:save_password_job",
    keyring_jobs.RemoveSecrets: "catcron.store.vault:remove_job",
    GuardLoops: "catcron.scripts.loop_guards:guard_loops",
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
    archive.PlaceFiles: "catcron.archive.place:place_files",
    CheckWatch: "catcron.watch.jobs:check",
    PrepareWatch: "catcron.watch.jobs:prepare",
    PreviewWatch: "catcron.watch.jobs:preview",
}


def module_of(job: type[Request[Any]]) -> str:
    """A worker is reused for the jobs of one module, whose imports it has paid for."""
    return JOBS[job].partition(":")[0]
