"""Who is calling, and which tasks are theirs. Each `match` here must decide for every kind."""

from typing import Literal, NamedTuple, assert_never

from catcron.protocol.tasks import ASSISTANTS, Task

Kind = Literal["user", "script", "assistant"]


class Caller(NamedTuple):
    kind: Kind
    # The rest are a script's.
    script_id: str | None = None
    # Of the script as it is installed now.
    revision: str | None = None
    # The page still runs a version that has been replaced.
    is_outdated: bool = False
    # Of a skill's script: the folder of the task that calls it, which it may read.
    lent_folder: str | None = None
    # What an assistant's program calls itself.
    assistant: str | None = None

    @property
    def owner(self) -> str | None:
        """The script whose grants and folder its tasks have."""
        match self.kind:
            case "user" | "assistant":
                return None
            case "script":
                assert self.script_id
                return self.script_id
        assert_never(self.kind)

    @property
    def keeper(self) -> str | None:
        """That of the tasks which it makes."""
        return ASSISTANTS if self.kind == "assistant" else self.owner

    def may_change(self, task: Task) -> bool:
        match self.kind:
            case "user":
                return True
            case "script" | "assistant":
                return task.keeper == self.keeper
        assert_never(self.kind)

    def sees(self, task: Task) -> bool:
        return self.may_change(task) or (self.kind == "assistant" and bool(task.shared))


USER = Caller("user")
