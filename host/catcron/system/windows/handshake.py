"""How both ends of the pipe prove that they can read the user's own folder.

Pipes share one name space among all users, so another could take a dead engine's name. The client
sends a challenge; the engine answers with its own and a proof; the client sends its proof.
"""

import hmac
import os

SIZE = 32


class Address:
    """What the engine writes in its home: the random part of the pipe's name, then the secret."""

    def __init__(self, record: bytes | None = None) -> None:
        self.record = os.urandom(2 * SIZE) if record is None else record
        self.pipe = rf"\\.\pipe\catcron-{self.record[:SIZE].hex()}"

    def proof(self, speaker: bytes, challenges: bytes) -> bytes:
        return hmac.digest(self.record[SIZE:], speaker + challenges, "sha256")

    def is_proof(self, given: bytes, speaker: bytes, challenges: bytes) -> bool:
        return hmac.compare_digest(given, self.proof(speaker, challenges))
