"""`CAT.agent.opfs`. The user may name the script whose folder is meant."""

import mimetypes
from typing import Literal, cast

from msgspec import Raw

from catcron.engine.changes import Changes
from catcron.engine.file_contents import as_bytes, with_base64, with_text
from catcron.engine.folders import Folders
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import Data, Params
from catcron.scripts.registry import Registry
from catcron.store.workspace import Entry, Workspace, tidy_path
from catcron.tasks.catalog import Caller


class InFolder(Params, kw_only=True):
    script_id: str | None = None


class Listing(InFolder):
    path: str = ""


class AtPath(InFolder):
    path: str


class Write(AtPath):
    # Text, or a data URL for anything else.
    content: str


class Read(AtPath):
    format: Literal["text", "blob"] = "text"


class SavedFile(Data):
    path: str
    size: int


class TextFile(SavedFile):
    content: str


class BinaryFile(SavedFile):
    data: bytes
    mime_type: str


class Deletion(Data):
    success: bool


async def write(
    params: Write, caller: Caller, registry: Registry, folders: Folders, changes: Changes
) -> SavedFile:
    def save(folder: Workspace) -> SavedFile:
        folder.write(params.path, data := as_bytes(params.content))
        return SavedFile(tidy_path(params.path), len(data))

    saved = await folders.use(_owner(params, caller, registry), save)
    changes.announce()
    return saved


async def read(
    params: Read, caller: Caller, registry: Registry, folders: Folders
) -> TextFile | BinaryFile:
    def load(folder: Workspace) -> Raw:
        path, data = tidy_path(params.path), folder.read(params.path)
        if params.format == "text":
            return with_text(TextFile(path, len(data), ""), data)
        mime_type = mimetypes.guess_type(f"/{params.path}")[0] or "application/octet-stream"
        return with_base64(BinaryFile(path, len(data), b"", mime_type), data)

    # It is one of these, already as JSON.
    return cast(TextFile | BinaryFile, await folders.use(_owner(params, caller, registry), load))


async def list_folder(
    params: Listing, caller: Caller, registry: Registry, folders: Folders
) -> list[Entry]:
    owner = _owner(params, caller, registry)
    return await folders.use(owner, lambda folder: folder.entries(params.path))


async def delete(
    params: AtPath, caller: Caller, registry: Registry, folders: Folders, changes: Changes
) -> Deletion:
    await folders.use(_owner(params, caller, registry), lambda folder: folder.delete(params.path))
    changes.announce()
    return Deletion(success=True)


def _owner(params: InFolder, caller: Caller, registry: Registry) -> str | None:
    if params.script_id is None:
        return caller.script_id
    if caller.script_id:
        raise CatcronError("forbidden", "scriptId: a script has only its own folder")
    return registry.require(params.script_id).id
