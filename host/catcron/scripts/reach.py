"""Holding a script to its hosts, and keeping those that it was refused for the user to allow."""

import msgspec

from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.host_names import typed_host
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Script
from catcron.scripts.registry import Registry
from catcron.store.tables import Store
from catcron.web.hosts import covers

MAX_ALLOWED_HOSTS = 1000
MAX_HOST_CHARACTERS = 253
MOST_ASKED = 3


class Reach:
    def __init__(self, store: Store, registry: Registry) -> None:
        self._store = store
        self._registry = registry

    def refused(self, script: Script) -> list[str]:
        return self._store.notes.names(script.id, "refusedHost")

    def refuse(self, script: Script, host: str) -> CatcronError:
        """The error to raise. The user is asked, unless several questions are still unanswered."""
        host, refused = clip(host, MAX_HOST_CHARACTERS), self.refused(script)
        with self._store.transaction():
            if host not in refused and len(refused) < MOST_ASKED:
                notice = Notice(script.name, Why.hostAsked(host), script_id=script.id)
                self._store.notices.add(notice)
            self._store.notes.add(script.id, "refusedHost", host)
        command = f"catcron script allow {script.id} --host {host}"
        return Why.allowIt.error(Why.noConnect(host), command, at="url")

    def allow(self, script: Script, typed: list[str]) -> None:
        hosts = list(dict.fromkeys([*script.allowed.hosts, *map(_named_host, typed)]))
        if len(hosts) > MAX_ALLOWED_HOSTS:
            raise CatcronError("limitExceeded", f"hosts: a script may have {MAX_ALLOWED_HOSTS:,}")
        answered = [host for host in self.refused(script) if covers(hosts, host)]
        self._settle(script, hosts, answered)
        for host in answered:
            self._registry.clear_refusal(script.id, f"{Why.noConnect(host)}. ")

    def disallow(self, script: Script, typed: list[str]) -> None:
        """This also dismisses a refusal."""
        refused = self.refused(script)
        gone = [host if host in refused else _named_host(host) for host in typed]
        for host in gone:
            if host not in refused and host not in script.allowed.hosts:
                raise CatcronError("notFound", f"hosts: you have not allowed {clip(host)}")
        self._settle(script, [host for host in script.allowed.hosts if host not in gone], gone)

    def _settle(self, script: Script, hosts: list[str], answered: list[str]) -> None:
        with self._registry.changing():
            for host in answered:
                self._store.notes.remove(script.id, "refusedHost", host)
            self._registry.set_allowed(script, msgspec.structs.replace(script.allowed, hosts=hosts))


def _named_host(typed: str) -> str:
    try:
        if typed.strip().lower() in ("*", "self"):
            raise ValueError("name each host")
        return typed_host(typed)
    except ValueError as cause:
        raise CatcronError(
            "invalidParams", Why.field("hosts", Why.field(f"“{clip(typed)}”", cause))
        ) from None
