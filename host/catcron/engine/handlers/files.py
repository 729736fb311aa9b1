"""`CAT.agent.opfs`. The user may name the script whose folder is meant."""

import base64
import binascii
import mimetypes
import re
from typing import Literal
from urllib.parse import unquote_to_bytes

from catcron.engine.changes import Changes
from catcron.engine.folders import Folders
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import Data, Params
from catcron.scripts.registry import Registry
from catcron.store.workspace import Entry, tidy_path
from catcron.tasks.catalog import Caller

_DATA_URL = re.compile(r"data:(?:[\w.+-]+/[\w.+-]+)?(?:;[\w-]+=[^;,]*)*(?P<base64>;base64)?,")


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
    data, owner = _as_bytes(params.content), _owner(params, caller, registry)
    await folders.use(owner, lambda folder: folder.write(params.path, data))
    changes.announce()
    return SavedFile(tidy_path(params.path), len(data))


async def read(
    params: Read, caller: Caller, registry: Registry, folders: Folders
) -> TextFile | BinaryFile:
    owner = _owner(params, caller, registry)
    data = await folders.use(owner, lambda folder: folder.read(params.path))
    if params.format == "text":
        return TextFile(tidy_path(params.path), len(data), data.decode(errors="replace"))
    mime_type = mimetypes.guess_type(f"/{params.path}")[0] or "application/octet-stream"
    return BinaryFile(tidy_path(params.path), len(data), data, mime_type)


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


def _as_bytes(content: str) -> bytes:
    prefix = _DATA_URL.match(content, 0, 1000)
    if not prefix:
        return content.encode()
    data = unquote_to_bytes(content[prefix.end() :])
    try:
        return base64.b64decode(data, validate=True) if prefix["base64"] else data
    except binascii.Error as error:
        raise CatcronError("invalidParams", f"content: bad base64 in a data URL: {error}") from None
