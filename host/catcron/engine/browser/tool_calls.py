"""Calling a script's handler in its page. One request never reaches two handlers."""

import msgspec
from msgspec import Raw

from catcron.engine.browser.context import Context
from catcron.engine.browser.trigger_answers import MAX_VALUE_BYTES
from catcron.protocol.browser.scripts import CallTool
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why, map_text, words_of
from catcron.protocol.structs import decode
from catcron.protocol.tools import UseOwnTool
from catcron.tasks.listeners import Listeners


async def call_in_page(
    page: Context, use: UseOwnTool, *, task_id: str | None = None, turn_id: str | None = None
) -> str:
    """After `notDelivered`, and only then, the handler is known not to have run.

    Its value or error goes to a model and into a transcript, so neither keeps a password.
    """
    request = CallTool(
        context=page.name, task_id=task_id, turn_id=turn_id, name=use.name, arguments=use.arguments
    )
    try:
        returned = await page.while_open(page.connection.ask(request, use.seconds))
    except CatcronError as error:
        if error.code == "timeout" and error.details is None:
            raise Why.handlerTimedOut.error(use.seconds) from None
        if error.code == "disconnected":
            raise Why.handlerClosed.error() from None
        raise CatcronError(error.code, map_text(words_of(error), page.redactor().hide)) from None
    return page.redactor().hide(value_as_text(returned))


def value_as_text(returned: Raw) -> str:
    """A string is itself, and any other value its JSON."""
    if len(returned) > MAX_VALUE_BYTES:
        raise Why.valueTooLarge.error()
    value = decode(returned, object)
    if value is None or value == "":
        return "(It ran, and returned nothing.)"
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


class TaskHandlers:
    """Those of one run. It keeps to one page while it can, since handlers may share state."""

    def __init__(self, servers: Listeners[Context], task_id: str) -> None:
        self._servers = servers
        self._task_id = task_id
        self._page: Context | None = None

    async def call(self, use: UseOwnTool) -> str:
        tried: set[Context] = set()
        while pages := [page for page in self._servers.able(self._task_id) if page not in tried]:
            page = self._page = self._page if self._page in pages else pages[0]
            tried.add(page)
            try:
                return await call_in_page(page, use, task_id=self._task_id)
            except CatcronError as error:
                if error.code != "notDelivered":
                    raise
        raise Why.noServingPage.error()
