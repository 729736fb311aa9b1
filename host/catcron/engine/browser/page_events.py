"""Sending events to scripts, which hear them with `channel.on(name, …)`."""

from collections.abc import Iterable

from catcron.engine.browser.context import Context
from catcron.protocol.browser.events import Event, PageEvent


def tell_pages(contexts: Iterable[Context], event: Event) -> None:
    for context in contexts:
        context.connection.notify(PageEvent(context.name, event))
