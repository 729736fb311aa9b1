"""What the system's keyring needs beyond the `keyring` library's defaults."""

import os
import sys


def keep_on_this_machine() -> None:
    """Call it before the keyring's first use. On Windows, entries would roam with the account."""
    if sys.platform == "win32":
        os.environ["KEYRING_PROPERTY_PERSIST"] = "local machine"


def secret_fault(secret: str) -> str | None:
    """Why the keyring cannot hold this."""
    if sys.platform == "win32" and len(secret.encode("utf-16-le")) > 2560:
        return "the Credential Manager holds at most 1,280 characters in an entry"
    return None
