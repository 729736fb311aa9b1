"""Signing in to a server by the SDK's own OAuth flow, with the tokens in the keyring."""

import time
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import anyio
import msgspec
from mcp.client.oauth import BrowserAuth, OAuthApp, OAuthError, StoreKey, UserAuth

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.mcp import McpServer
from catcron.store import vault
from catcron.system import paths
from catcron.system.files import held
from catcron.web.proxies import async_client_for_secrets

CLIENT_NAME = "catcron"
# The name under which `BrowserAuth` keeps its tokens.
_USER = "local"

# By key, the value and when it expires.
_Kept = dict[str, tuple[str, float | None]]


class KeyringStore:
    """One entry holds all that the SDK keeps for a server, so that removing it leaves nothing."""

    def __init__(self, entry: str) -> None:
        self._entry = entry
        # Only the process that began a sign-in finishes it.
        self._pending: _Kept = {}

    async def get(self, key: StoreKey, /) -> str | None:
        def read_whole() -> _Kept:
            with _lock():
                return self._read()

        kept = self._pending if key.context is None else await anyio.to_thread.run_sync(read_whole)
        return _value(kept, key)

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        def change(kept: _Kept) -> bool:
            if is_current := _value(kept, key) == expected:
                kept.pop(str(key), None)
                kept |= {} if value is None else {str(key): (value, ttl and time.time() + ttl)}
            return is_current

        def change_in_keyring() -> bool:
            with _lock():
                if is_changed := change(kept := self._read()):
                    vault.save_in_parts(self._entry, msgspec.json.encode(kept).decode())
                return is_changed

        if key.context is None:
            return change(self._pending)
        return await anyio.to_thread.run_sync(change_in_keyring)

    def _read(self) -> _Kept:
        try:
            return msgspec.json.decode(vault.read_in_parts(self._entry), type=_Kept)
        except msgspec.DecodeError:  # Never saved, or cut short: the user must sign in.
            return {}


def _lock() -> AbstractContextManager[object]:
    """Two runs may refresh at once, and a refresh token may work only once."""
    return held(Path(paths.make_home(), "oauth.lock"))


def unattended_auth(name: str, server: McpServer) -> UserAuth:
    """It refreshes the tokens, and never opens a browser."""
    url = server.url or ""
    store, http = KeyringStore(server.tokens_entry(name)), partial(async_client_for_secrets, url)
    return OAuthApp(CLIENT_NAME, store=store, http_client_factory=http).auth(url, user_id=_USER)


def sign_in(name: str, server: McpServer) -> None:
    """In the user's browser."""
    url = server.url or ""
    store, http = KeyringStore(server.tokens_entry(name)), partial(async_client_for_secrets, url)
    vault.read(server.tokens_entry(name))  # With no keyring, the user need not sign in first.
    try:
        anyio.run(
            BrowserAuth(CLIENT_NAME, store=store, http_client_factory=http)
            .for_server(url)
            .authorize
        )
    except OAuthError as error:
        cause = error.__cause__ if isinstance(error.__cause__, CatcronError) else error
        raise CatcronError("unauthorized", f"the sign-in failed: {clip(str(cause), 500)}") from None


def _value(kept: _Kept, key: StoreKey) -> str | None:
    value, expiry = kept.get(str(key), (None, None))
    return None if expiry and expiry < time.time() else value
