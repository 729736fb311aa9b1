"""The models, MCP servers and tasks in ScriptCat's backup, as catcron's."""

import hashlib
import re
import time
from dataclasses import dataclass, field
from typing import Any

import msgspec

from catcron.models.endpoints import address_of, saved_as
from catcron.protocol import archive
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.mcp import SERVER_NAME, McpServer
from catcron.protocol.model_apis import OPENAI
from catcron.protocol.models import Model, check_model_id
from catcron.protocol.reasons import Why, Words, words_of
from catcron.protocol.settings import Settings
from catcron.protocol.structs import convert
from catcron.protocol.tasks import Task
from catcron.tasks.options.rules import read_options

Json = dict[str, Any]

_APIS = {"anthropic": "anthropic", "openai": "openai", "zhipu": "openai"}
_OPTIONS = ("name", "crontab", "mode", "enabled", "notify", "prompt", "skills", "maxIterations")


class Agent(msgspec.Struct, rename="camel"):
    models: list[Json] = []
    mcp: list[Json] = []
    tasks: list[Json] = []
    default_model_id: str | None = None


class Config(msgspec.Struct):
    agent: Agent | None = None


@dataclass
class AgentPart:
    """It adds to `review` and `export`."""

    present: archive.Present
    review: archive.BackupReview
    export: archive.Archive
    servers: dict[str, McpServer] = field(default_factory=dict)
    # By their entries in the keyring. They are never staged on disk.
    keys: dict[str, str] = field(default_factory=dict)
    # The same, for the user to enter if there is no keyring.
    secrets: list[archive.Secret] = field(default_factory=list)

    def add(self, agent: Agent, script_ids: dict[str, str]) -> None:
        self._script_ids, self._models = script_ids, dict[str, Json]()
        parts = [(self._model, agent.models), (self._server, agent.mcp), (self._task, agent.tasks)]
        for add, entries in parts:
            for entry in entries:
                try:
                    why = add(entry)
                except (CatcronError, ValueError) as error:
                    why = words_of(error) if isinstance(error, CatcronError) else str(error)
                name = clip(str(entry.get("name") or entry.get("id")))
                self.review.left_out += [archive.LeftOut(name, why)] if why else []
        if self._models:
            self.export.settings["models"] = self._models
        if agent.default_model_id in self._models:
            self.export.settings["default_model"] = agent.default_model_id

    def _model(self, entry: Json) -> Words | None:
        """It keeps its id, which scripts and tasks may have stored."""
        check_model_id(model_id := str(entry.get("id")))
        if model_id in self.present.models:
            return Why.alreadyHere()
        api, url = _APIS.get(str(entry.get("provider"))), entry.get("apiBaseUrl") or None
        if api is None or (entry["provider"] == "zhipu" and not url):
            return Why.unknownProvider(clip(str(entry.get("provider"))))
        table = {"name": entry.get("model"), "api": api, "base_url": url}
        table |= {
            "max_tokens": entry.get("maxTokens"),
            "context_tokens": entry.get("contextWindow"),
        }
        model = convert({key: value for key, value in table.items() if value}, Model)
        model.api = "responses" if address_of(model) == OPENAI else api
        self._models[model_id] = msgspec.to_builtins(model)
        self.review.models.append((clip(str(entry.get("name") or model.name)), address_of(model)))
        if key := str(entry.get("apiKey") or "").strip():
            self.keys[saved_as(Settings(models={model_id: model}), model_id)[0]] = key
            self.secrets.append(archive.Secret("key", model_id))
        return None

    def _server(self, entry: Json) -> Words | None:
        name = "-".join(re.findall(r"\w+", str(entry.get("name") or entry.get("id"))))[:40]
        if not entry.get("url") or not re.match(SERVER_NAME, name):
            return Why.serverIsCommand()
        if name in (*self.present.servers, *self.servers):
            return Why.alreadyHere()
        if entry.get("enabled") is False:
            return Why.serverIsOff()
        headers = convert(entry.get("headers") or {}, dict[str, str])
        headers |= {"Authorization": f"Bearer {entry['apiKey']}"} if entry.get("apiKey") else {}
        server = self.servers[name] = McpServer(url=str(entry["url"]), secrets=[*headers])
        self.review.servers.append((name, server.origin or ""))
        self.keys |= {place: headers[it] for it, place in server.keyring_entries(name).items()}
        self.secrets += [archive.Secret("mcp", name)] * bool(headers)
        return None

    def _task(self, entry: Json) -> Words | None:
        """A script's keeps its id, by which the script may know it."""
        source = str(entry.get("sourceScriptUuid") or "")
        script_id = self._script_ids.get(source) if source else None
        if script_id is None and (source or entry.get("mode") == "event"):
            return Why.scriptLeftOut()
        given = {name: entry.get(name) for name in _OPTIONS}
        options = read_options(given | {"modelId": entry.get("modelId") or None})
        task_id, now = str(entry.get("id")), int(time.time() * 1000)
        if not re.fullmatch("[a-z0-9-]{8,64}", task_id):  # It names a folder.
            task_id = hashlib.sha256(msgspec.json.encode(entry)).hexdigest()[:16]
        own: Json = {"id": task_id, "script_id": script_id, "createtime": now, "updatetime": now}
        task = Task(**msgspec.structs.asdict(options), **own)
        self.export.tasks.append(archive.SavedTask(task, schedule_set_at=now))
        self.review.tasks.append(task)
        return None
