"""The menu commands that scripts have registered."""

from typing import Annotated
from weakref import WeakKeyDictionary

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.protocol.structs import Params

Text = Annotated[str, Meta(max_length=1000)]


class Command(Params):
    id: Text
    name: Text
    title: Text | None = None


class Menus:
    """Commands last as long as the page that registered them."""

    def __init__(self) -> None:
        self.of: WeakKeyDictionary[Context, list[Command]] = WeakKeyDictionary()
