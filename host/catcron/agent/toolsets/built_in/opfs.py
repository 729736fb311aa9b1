"""The script's own folder, which it also reaches through `CAT.agent.opfs`."""

import re
from pathlib import Path

from catcron.agent.toolsets.built_in.tool import Offset, Tool, ToolContext
from catcron.protocol.errors import CatcronError, clip
from catcron.store.workspace import Workspace, tidy_path
from catcron.system import paths
from catcron.text import part

# What looks like a place on the user's disk. A plain leading slash is the top of the folder.
_ELSEWHERE = re.compile(
    r"\s*(~[\w.-]*[/\\]|[A-Za-z]:[/\\]|file:|\$\{?HOME|%\w+%|/(home|Users|tmp)/)"
)


class Write(Tool):
    """Save a text file in OPFS, the folder that is kept between runs and that the user's script
    can read. This replaces any file at that path, and makes folders as needed."""

    name = "opfs_write"
    path: str
    content: str

    def run(self, context: ToolContext) -> str:
        if _ELSEWHERE.match(self.path):
            raise CatcronError(
                "forbidden",
                f"path: “{clip(self.path)}” is outside OPFS, and nothing was saved. Give a path "
                "inside it, such as notes/a.md, and tell the user that the file is there",
            )
        data = self.content.encode()
        _workspace(context).write(self.path, data)
        return f"Saved {tidy_path(self.path)} in OPFS ({len(data):,} bytes)."


class Read(Tool):
    """Read a text file from OPFS."""

    name = "opfs_read"
    path: str
    offset: Offset = 0

    def run(self, context: ToolContext) -> str:
        try:
            return part(_workspace(context).read(self.path).decode(), self.offset)
        except UnicodeError:
            raise CatcronError("invalidParams", f"“{clip(self.path)}” is not UTF-8 text") from None


class List(Tool):
    """List a folder of OPFS, by default the top one."""

    name = "opfs_list"
    path: str = ""
    offset: Offset = 0

    def run(self, context: ToolContext) -> str:
        lines = [
            f"{entry.name}/" if entry.type == "directory" else f"{entry.name} ({entry.size} bytes)"
            for entry in _workspace(context).entries(self.path)
        ]
        return part("\n".join(lines), self.offset)


class Delete(Tool):
    """Delete a file from OPFS, or a folder with all that is in it."""

    name = "opfs_delete"
    path: str

    def run(self, context: ToolContext) -> str:
        _workspace(context).delete(self.path)
        return f"Deleted {tidy_path(self.path)}."


def _workspace(context: ToolContext) -> Workspace:
    folder = Path(paths.workspace_folder(context.script_id))
    return Workspace(folder, context.settings.workspace_quota_mb)
