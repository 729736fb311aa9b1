"""What the engine tells a script in a page. A new event needs a struct here, and no more wiring."""

from catcron.protocol.conversations import Chunk
from catcron.protocol.structs import Data, Request


class _Event(Data, tag_field="name"):
    pass


class MenuClicked(_Event, tag="menuClicked"):
    id: str
    text: str | None = None


class OpenedTabClosed(_Event, tag="tabClosed"):
    tab_id: int


class NotificationEnded(_Event, tag="notificationEnded"):
    id: str
    clicked: bool
    by_user: bool


class ChatChunk(_Event, tag="chatChunk"):
    turn_id: str
    chunk: Chunk


class ValuesChanged(_Event, tag="valuesChanged"):
    # Null for one that was deleted.
    values: dict[str, str | None]


Event = ChatChunk | MenuClicked | OpenedTabClosed | NotificationEnded | ValuesChanged


class PageEvent(Request[None]):
    wire_name = "script.event"
    context: str | None
    event: Event


class ReplyPiece(Request[None]):
    """To the user's client, while a question about a run is being answered."""

    wire_name = "run.reply"
    turn_id: str
    chunk: Chunk
