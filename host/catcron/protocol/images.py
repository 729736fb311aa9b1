"""The images that a tool may give a model."""

import base64
import contextlib

from catcron.protocol.messages import Image

MAX_IMAGES = 5
# The most that model APIs take, in base64.
MAX_IMAGE_CHARACTERS = 5_000_000
_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def is_sendable(image: Image) -> bool:
    """A model API refuses the whole request over one image that it cannot take."""
    with contextlib.suppress(ValueError):
        is_small = image.media_type in _TYPES and len(image.data) <= MAX_IMAGE_CHARACTERS
        return is_small and bool(base64.b64decode(image.data, validate=True))
    return False
