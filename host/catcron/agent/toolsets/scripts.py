"""Tools that the engine has a browser run: a script's own functions, and skills' scripts."""

from collections.abc import Sequence
from typing import Any

import msgspec

from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.outside import fenced, seconds_for_call, spec_of
from catcron.protocol.images import MAX_IMAGES, is_sendable
from catcron.protocol.messages import Content, Image, Text, ToolSpec
from catcron.protocol.reasons import Why
from catcron.protocol.skills import AskConfirmed, SkillScript, UseSkillScript
from catcron.protocol.tools import UseOwnTool
from catcron.skills.parse import Skill


class _Attachment(msgspec.Struct, rename="camel"):
    # A data URL, or base64.
    data: Any = ""
    mime_type: str = "image/png"


class _Attached(msgspec.Struct):
    content: str
    attachments: list[_Attachment]


def _with_images(returned: str) -> list[Content]:
    try:
        whole = msgspec.json.decode(returned, type=_Attached)
    except (msgspec.DecodeError, RecursionError):
        return [Text(returned)]
    images = []
    for each in whole.attachments:
        start, _, data = str(each.data).rpartition(";base64,")
        images.append(Image(start.removeprefix("data:") or each.mime_type, data))
    sent = [*filter(is_sendable, images)][:MAX_IMAGES]
    left_out = f"\n[Left out: {len(images) - len(sent)} attachments]" * (len(sent) < len(images))
    return [Text(whole.content + left_out), *sent]


class OwnToolset:
    def __init__(self, context: ToolContext) -> None:
        from catcron.agent.schemas import Schema  # Costly, and most turns have no such tools.

        self._engine, self._deadline = context.web.engine, context.web.deadline
        tools = context.job.tools
        self._specs = [spec_of(tool.name, tool.description, tool.parameters) for tool in tools]
        self._schemas = {
            tool.name: Schema(tool.parameters, f"the parameters of the tool {tool.name}")
            for tool in tools
        }

    def list(self) -> Sequence[ToolSpec]:
        return self._specs

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        self._schemas[name].check_arguments(arguments)
        use = UseOwnTool(name, arguments, seconds_for_call(self._deadline))
        return fenced(name, lambda: [Text(self._engine.ask(use))])


class SkillToolset:
    def __init__(self, context: ToolContext) -> None:
        self._context = context
        self._engine = context.web.engine
        # By skill, those that the user has confirmed.
        self._scripts: dict[str, list[SkillScript]] = {}

    def list(self) -> Sequence[ToolSpec]:
        return [
            spec_of(name, script.description, script.parameters)
            for name, (_, script) in self._offered().items()
        ]

    def call(self, name: str, arguments: dict[str, Any]) -> Sequence[Content]:
        from catcron.agent.schemas import Schema  # Costly, and most skills have no scripts.

        skill, script = self._offered()[name]
        Schema(script.parameters, script.file).check_arguments(arguments)
        seconds = seconds_for_call(self._context.web.deadline, script.seconds)
        use = UseSkillScript(skill.name, skill.digest, script, skill.required, arguments, seconds)
        return fenced(name, lambda: _with_images(self._engine.ask(use)))

    def _offered(self) -> dict[str, tuple[Skill, SkillScript]]:
        """Of two scripts with one name, that of the skill which was loaded last."""
        return {
            script.name: (skill, script)
            for skill in self._context.loaded_skills()
            for script in self._confirmed(skill)
        }

    def _confirmed(self, skill: Skill) -> Sequence[SkillScript]:
        if skill.name not in self._scripts:
            is_off = skill.scripts and self._engine.ask(AskConfirmed(skill.name)) != skill.digest
            self._scripts[skill.name] = [] if is_off else skill.scripts
            if is_off:
                self._context.progress.note(Why.skillUnconfirmed(skill.name))
        return self._scripts[skill.name]
