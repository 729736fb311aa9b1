"""What the user's client hears while a question about a run is being answered."""

from catcron.protocol.conversations import Chunk
from catcron.protocol.structs import Request


class ReplyPiece(Request[None]):
    wire_name = "run.reply"
    turn_id: str
    chunk: Chunk
