"""`CAT.agent.opfs`. The user may name the script whose folder is meant."""

import asyncio
import base64
import binascii
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar
from urllib.parse import unquote_to_bytes

from catcron import paths
from catcron.engine.call import Call
from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Params
from catcron.store.workspace import Entry, Workspace, tidy_path

T = TypeVar("T")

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


async def write(call: Call, params: Write) -> object:
    data = _as_bytes(params.content)
    await _in_workspace(call, params, lambda workspace: workspace.write(params.path, data))
    call.engine.announce_change()
    return {"path": tidy_path(params.path), "size": len(data)}


async def read(call: Call, params: Read) -> object:
    data = await _in_workspace(call, params, lambda workspace: workspace.read(params.path))
    file = {"path": tidy_path(params.path), "size": len(data)}
    if params.format == "text":
        return {**file, "content": data.decode(errors="replace")}
    mime_type = mimetypes.guess_type(f"/{params.path}")[0] or "application/octet-stream"
    return {**file, "data": data, "mimeType": mime_type}


async def list_folder(call: Call, params: Listing) -> list[Entry]:
    return await _in_workspace(call, params, lambda workspace: workspace.entries(params.path))


async def delete(call: Call, params: AtPath) -> object:
    await _in_workspace(call, params, lambda workspace: workspace.delete(params.path))
    call.engine.announce_change()
    return {"success": True}


async def _in_workspace(call: Call, params: InFolder, work: Callable[[Workspace], T]) -> T:
    owner = call.caller.script_id
    if params.script_id is not None:
        if call.script:
            raise CatcronError("forbidden", "scriptId: a script has only its own folder")
        owner = call.engine.registry.require(params.script_id).id
    quota = call.engine.settings.current().workspace_quota_mb
    workspace = Workspace(Path(paths.workspace_folder(owner)), quota)
    return await asyncio.wrap_future(call.engine.file_thread.submit(work, workspace))


def _as_bytes(content: str) -> bytes:
    prefix = _DATA_URL.match(content, 0, 1000)
    if not prefix:
        return content.encode()
    data = unquote_to_bytes(content[prefix.end() :])
    try:
        return base64.b64decode(data, validate=True) if prefix["base64"] else data
    except binascii.Error as error:
        raise CatcronError("invalidParams", f"content: bad base64 in a data URL: {error}") from None
