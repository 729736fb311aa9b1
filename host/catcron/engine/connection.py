"""One client of the engine: a browser, a command, or a program on stdio."""

import msgspec

from catcron.rpc.messages import Envelope
from catcron.rpc.peer import Handler, Peer
from catcron.rpc.request_queue import BARE, Item
from catcron.tasks.callers import USER


class _Origin(msgspec.Struct):
    token: str = ""
    context: str = ""
    method: str = ""


_read_origin = msgspec.json.Decoder(_Origin).decode


class Connection(Peer):
    def __init__(self, handler: Handler) -> None:
        super().__init__(handler)
        # Who makes its bare requests, which are those not wrapped in `script.call`.
        self.caller = USER
        self._is_browser = False
        # The script that each of a browser's pages calls as, so that its close follows its calls.
        self._page_tokens: dict[str, str] = {}

    def speaks_for_many(self) -> bool:
        return self._is_browser

    def sort(self, method: str, message: Envelope, size: int) -> Item:
        self._is_browser |= method == "browser.attach"
        if method not in ("script.call", "context.close"):
            return Item(message, size, BARE, method)
        try:
            call = _read_origin(message.params)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return Item(message, size, BARE, method)  # Its handler says what is wrong.
        if method == "context.close":
            return Item(message, size, self._page_tokens.pop(call.context, BARE), method)
        if self._is_browser:
            self._page_tokens[call.context[:200]] = call.token
        return Item(message, size, call.token, call.method)
