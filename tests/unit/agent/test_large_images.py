"""A tool's large images are stored as files."""

import base64

from catcron.agent.large_images import LargeImages
from catcron.protocol.messages import Image, Message, ToolResult
from catcron.store.workspace import Workspace


def test_a_large_image_is_stored_as_a_file_and_a_small_one_stays(tmp_path):
    body = bytes(range(256)) * 400
    small, large = (Image("image/png", base64.b64encode(it).decode()) for it in (b"x", body))
    message = Message("user", [ToolResult("call", [small, large])])

    stored = LargeImages(Workspace(tmp_path, 1)).set_aside(message)

    kept, mention = stored.parts[0].parts
    assert (kept, "tool-images/1.png" in mention.text) == (small, True)
    assert (tmp_path / "tool-images/1.png").read_bytes() == body
    assert message.parts[0].parts == [small, large]
