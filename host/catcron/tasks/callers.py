"""Who is calling, and which tasks are theirs. Each `match` here must decide for every kind."""

from typing import Literal, NamedTuple, assert_never

from catcron.protocol.tasks import Task

Kind = Literal["user", "script"]


class Caller(NamedTuple):
    kind: Kind
    # The rest are a script's.
    script_id: str | None = None
    # Of the script as it is installed now.
    revision: str | None = None
    # The page still runs a version that has been replaced.
    is_outdated: bool = False

    @property
    def owner(self) -> str | None:
        """The id under which its tasks and files are kept. The user's have none."""
        match self.kind:
            case "user":
                return None
            case "script":
                assert self.script_id
                return self.script_id
        assert_never(self.kind)

    def sees(self, task: Task) -> bool:
        match self.kind:
            case "user":
                return True
            case "script":
                return task.script_id == self.owner
        assert_never(self.kind)


USER = Caller("user")
