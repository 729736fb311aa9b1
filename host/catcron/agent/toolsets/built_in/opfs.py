"""The task's folder of files. A script reaches its own through `CAT.agent.opfs`."""

from catcron.agent.toolsets.built_in.tool import Offset, Tool, ToolContext
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.steps import RunFile
from catcron.store.workspace import tidy_path
from catcron.text import part


class Write(Tool):
    """Save a text file in OPFS, the folder that is kept between runs and that the user's script
    can read. This replaces any file at that path, and makes folders as needed."""

    name = "opfs_write"
    path: str
    content: str

    def run(self, context: ToolContext) -> str:
        data = self.content.encode()
        context.folder.write(self.path, data)
        context.progress.wrote(RunFile(tidy_path(self.path), len(data)))
        return f"Saved {tidy_path(self.path)} in OPFS ({len(data):,} bytes)."


class Read(Tool):
    """Read a text file from OPFS."""

    name = "opfs_read"
    path: str
    offset: Offset = 0

    def run(self, context: ToolContext) -> str:
        try:
            return part(context.folder.read(self.path).decode(), self.offset)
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
            for entry in context.folder.entries(self.path)
        ]
        return part("\n".join(lines), self.offset)


class Delete(Tool):
    """Delete a file from OPFS, or a folder with all that is in it."""

    name = "opfs_delete"
    path: str

    def run(self, context: ToolContext) -> str:
        context.folder.delete(self.path)
        context.progress.deleted(tidy_path(self.path))
        return f"Deleted {tidy_path(self.path)}."
