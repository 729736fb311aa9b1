"""Tools that the engine has a browser run: a script's own functions, and skills' scripts."""

from collections.abc import Sequence
from typing import Any

from catcron.agent.toolsets.built_in.tool import ToolContext
from catcron.agent.toolsets.outside import fenced, seconds_for_call, spec_of
from catcron.protocol.messages import Content, Text, ToolSpec
from catcron.protocol.reasons import Why
from catcron.protocol.skills import AskConfirmed, SkillScript, UseSkillScript
from catcron.protocol.tools import UseOwnTool
from catcron.skills.parse import Skill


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
        return fenced(name, lambda: [Text(self._engine.ask(use))])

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
