"""`CAT.agent.opfs`. The user may name the script or the task whose folder is meant."""

import mimetypes
from typing import Literal, cast

from msgspec import Raw

from catcron.engine.files.contents import as_bytes, with_base64, with_text
from catcron.engine.files.folders import Folders
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import Data, Params
from catcron.scripts.registry import Registry
from catcron.store.folder_names import USER_FOLDER, folder_of
from catcron.store.workspace import Entry, Workspace, tidy_path
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog


class InFolder(Params, kw_only=True):
    script_id: str | None = None
    task_id: str | None = None


class Listing(InFolder):
    path: str = ""


class AtPath(InFolder):
    path: str


class Write(AtPath):
    # Text, or a data URL for anything else.
    content: str
    # Save `content` as it is, even if it is a data URL.
    format: Literal["text"] | None = None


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
    params: Write, caller: Caller, registry: Registry, catalog: Catalog, folders: Folders
) -> SavedFile:
    def save(folder: Workspace) -> SavedFile:
        folder.write(params.path, data := as_bytes(params.content, is_text=params.format == "text"))
        return SavedFile(tidy_path(params.path), len(data))

    return await folders.change(_folder_name(params, caller, registry, catalog), save)


async def read(
    params: Read,
    caller: Caller,
    registry: Registry,
    catalog: Catalog,
    folders: Folders,
) -> TextFile | BinaryFile:
    def load(folder: Workspace) -> Raw:
        path, data = tidy_path(params.path), folder.read(params.path)
        if params.format == "text":
            return with_text(TextFile(path, len(data), ""), data)
        mime_type = mimetypes.guess_type(f"/{params.path}")[0] or "application/octet-stream"
        return with_base64(BinaryFile(path, len(data), b"", mime_type), data)

    name = _folder_name(params, caller, registry, catalog)
    if lent := caller.lent_folder:
        name = await folders.use(lent, lambda it: lent if it.has(params.path) else name)
    # It is one of these, already as JSON.
    return cast(TextFile | BinaryFile, await folders.use(name, load))


async def list_folder(
    params: Listing, caller: Caller, registry: Registry, catalog: Catalog, folders: Folders
) -> list[Entry]:
    name = _folder_name(params, caller, registry, catalog)
    return await folders.use(name, lambda folder: folder.entries(params.path))


async def delete(
    params: AtPath, caller: Caller, registry: Registry, catalog: Catalog, folders: Folders
) -> Deletion:
    name = _folder_name(params, caller, registry, catalog)
    await folders.change(name, lambda folder: folder.delete(params.path))
    return Deletion(success=True)


def _folder_name(params: InFolder, caller: Caller, registry: Registry, catalog: Catalog) -> str:
    if params.task_id is not None:
        if params.script_id is not None:
            raise CatcronError("invalidParams", "taskId: give it or scriptId, not both")
        return folder_of(catalog.require(caller, params.task_id).task)
    if params.script_id is None:
        return caller.owner or USER_FOLDER
    if caller.kind != "user":
        raise CatcronError("forbidden", "scriptId: a script has only its own folder")
    return registry.require(params.script_id).id
