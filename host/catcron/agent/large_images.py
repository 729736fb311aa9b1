"""A tool's large images are kept as files, so that they never pass through the engine."""

import base64
import itertools
from contextlib import suppress

from catcron.protocol.errors import CatcronError
from catcron.protocol.messages import Content, Image, Message, Part, Text, ToolResult
from catcron.store.workspace import Workspace

LARGE_CHARACTERS = 100_000
# Their names are used again, so that they do not fill the folder.
FILES_KEPT = 10


class LargeImages:
    def __init__(self, folder: Workspace) -> None:
        self._folder = folder
        self._numbers = itertools.cycle(range(1, FILES_KEPT + 1))

    def set_aside(self, message: Message) -> Message:
        """As it is to be stored."""
        return Message(message.role, [*map(self._lighter, message.parts)])

    def _lighter(self, part: Part) -> Part:
        if not isinstance(part, ToolResult):
            return part
        return ToolResult(part.call_id, [*map(self._saved, part.parts)], part.is_error, part.native)

    def _saved(self, part: Content) -> Content:
        if not (isinstance(part, Image) and len(part.data) > LARGE_CHARACTERS):
            return part
        path = f"tool-images/{next(self._numbers)}.{part.media_type.partition('/')[2]}"
        with suppress(CatcronError):
            self._folder.write(path, base64.b64decode(part.data))
            return Text(f"[A large image. It is in {path}, until a later one replaces it.]")
        return Text("[A large image, for which the folder had no room.]")
