"""Calling a handler with what its signature asks for, once the caller is known to be allowed.

`params` is decoded by its annotation. Every other argument is found by its type: `Connection`,
`Caller`, `Context` and `Script` describe the call, and the rest are the parts in `engine.wiring`.
"""

import functools
import importlib
import typing
from collections import Counter
from collections.abc import Callable, Coroutine, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, Raw

from catcron.engine.browser.context import Context
from catcron.engine.browser.contexts import Contexts
from catcron.engine.connection import Connection
from catcron.engine.scripts.passwords import Passwords
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Params, decode
from catcron.rpc.messages import NO_PARAMS
from catcron.scripts.grants import holds
from catcron.scripts.registry import Registry
from catcron.tasks.callers import Caller, Kind

MAX_SLOW_CALLS_A_SCRIPT = 1000

T = TypeVar("T")


class ScriptCall(Params):
    token: str
    method: str
    context: Annotated[str, Meta(max_length=200)] = ""
    params: Raw = NO_PARAMS
    # Of the code that the page runs, which may be older than the installed script.
    revision: str | None = None


class Access(NamedTuple):
    kind: Kind
    # A script needs one of these, if there are any.
    grants: tuple[str, ...] = ()


class Method:
    """A handler, and the kinds of caller that may call it. No other kind may."""

    def __init__(
        self,
        handler: str,
        *callers: Access,
        shares_commit: bool = False,
        needs_passwords: bool = False,
    ) -> None:
        """With `shares_commit`, it does nothing but write rows, and so can wait for a commit.

        With `needs_passwords`, it gives or hides a script's passwords, and so waits for them.
        """
        self.needs_passwords = needs_passwords
        self.shares_commit = shares_commit
        self.callers = dict(callers)
        self._handler_name = handler

    @functools.cached_property
    def handler(self) -> Callable[..., object]:
        """Imported when it is first needed, so that the first answer comes sooner."""
        module, _, function = f"catcron.engine.{self._handler_name}".rpartition(".")
        found: Callable[..., object] = getattr(importlib.import_module(module), function)
        return found

    @functools.cached_property
    def needs(self) -> dict[str, Any]:
        hints = typing.get_type_hints(self.handler)
        return {name: kind for name, kind in hints.items() if name != "return"}

    @property
    def params_type(self) -> Any:
        return self.needs.get("params", Params)


class Parts(dict[type, Any]):
    """What a handler can ask for, by its type."""

    def add(self, part: T) -> T:
        # By its bases too, so that a stand-in for the clock is found as a `Clock`.
        self.update(dict.fromkeys(type(part).__mro__, part))
        return part


class Dispatcher:
    def __init__(self, methods: Mapping[str, Method], parts: Parts) -> None:
        self._methods = methods
        self._parts = parts
        self._slow_calls: Counter[str] = Counter()

    def call(self, connection: Connection, name: str, params: Raw) -> object:
        method = self._require(name, connection.caller.kind)
        return self._invoke(method, params, connection, connection.caller, None)

    def call_as_script(self, connection: Connection, call: ScriptCall) -> object:
        script: Script = self._parts[Registry].authenticate(call.token)
        method = self._require(call.method, "script")
        grants = method.callers["script"]
        if grants and not any(holds(script, grant) for grant in grants):
            raise Why.needsGrant.error(call.method, grants[0])
        is_outdated = call.revision not in (None, script.revision)
        lent = self._parts[Registry].lent_folders.get(call.token)
        caller = Caller("script", script.id, script.revision, is_outdated, lent)
        work = functools.partial(
            self._invoke, method, call.params, connection, caller, call.context
        )
        passwords: Passwords = self._parts[Passwords]
        result = passwords.once_read(script.id, work) if method.needs_passwords else work()
        return self._within_share(result, script.id) if isinstance(result, Coroutine) else result

    def _require(self, name: str, kind: Kind) -> Method:
        method = self._methods.get(name)
        if method and kind in method.callers:
            return method
        if kind == "user":
            raise CatcronError("forbidden", "this method is for scripts: use script.call")
        raise CatcronError("forbidden", f"this {kind} may not call “{clip(name)}”")

    def _invoke(
        self, method: Method, params: Raw, connection: Connection, caller: Caller, page: str | None
    ) -> object:
        given = NO_PARAMS if len(params) == 4 and bytes(params) == b"null" else params
        decoded = decode(given, method.params_type)
        arguments = [
            decoded if name == "params" else self._provide(kind, connection, caller, page)
            for name, kind in method.needs.items()
        ]
        return method.handler(*arguments)

    def _provide(
        self, kind: type, connection: Connection, caller: Caller, page: str | None
    ) -> object:
        if kind is Caller:
            return caller
        if kind is Connection:
            return connection
        if kind is Context:
            return self._parts[Contexts].open(connection, page, caller.owner)
        if kind is Script:
            return self._parts[Registry].require(caller.script_id or "")
        return self._parts[kind]

    async def _within_share(self, work: Coroutine[Any, Any, object], script_id: str) -> object:
        """A browser's scripts share its connection, and none may use up its whole allowance."""
        if self._slow_calls[script_id] >= MAX_SLOW_CALLS_A_SCRIPT:
            work.close()
            raise CatcronError(
                "limitExceeded", f"a script may have {MAX_SLOW_CALLS_A_SCRIPT:,} calls under way"
            )
        self._slow_calls[script_id] += 1
        try:
            return await work
        finally:
            self._slow_calls[script_id] -= 1


def script_call(params: ScriptCall, connection: Connection, dispatcher: Dispatcher) -> Any:
    return dispatcher.call_as_script(connection, params)
