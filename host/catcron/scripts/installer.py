"""Installing, disabling and removing a script, and what that does to its tasks."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Allowed, Header, Script
from catcron.protocol.tasks import CRONTAB_KEY, Outcome
from catcron.rpc.slices import Sliced
from catcron.scripts import grants
from catcron.scripts.header import between_passes, config_block
from catcron.scripts.registry import Registry, revision_of, script_id
from catcron.scripts.values import Values
from catcron.store.scripts import Code
from catcron.store.tables import Store
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.scheduler import Scheduler


class Staged(NamedTuple):
    """Code that is on disk, and is no script's yet."""

    key: str
    revision: str
    has_config: bool
    # Of the earlier text that an import brings with it.
    earlier_key: str | None = None


class Installer:
    def __init__(
        self, store: Store, registry: Registry, scheduler: Scheduler, catalog: Catalog
    ) -> None:
        self._store = store
        self._registry = registry
        self._scheduler = scheduler
        self._catalog = catalog
        self._values = Values(store)
        self._old_code: list[str] = []

    def stage(self, code: Code) -> Sliced[Staged]:
        """All of an install whose cost grows with the code."""
        key = yield from self._store.scripts.add_code(code)
        revision = revision_of(code.source)
        yield from between_passes(code.source)
        has_config = config_block(code.source) is not None
        yield from between_passes(code.source)
        return Staged(key, revision, has_config)

    def install(
        self,
        header: Header,
        code: Staged,
        origin: str | None,
        edited: bool | None,
        withheld: Sequence[str] = (),
    ) -> Script:
        """`edited` is whether the user wrote this text in the dashboard."""
        previous = self._registry.find(script_id(header))
        script = Script(
            **msgspec.structs.asdict(header),
            id=script_id(header),
            revision=code.revision,
            origin=origin,
            enabled=previous.enabled if previous else True,
            allowed=previous.allowed if previous else Allowed(),
            config=None if code.has_config else [],
            withheld=list(withheld),
            read_by=self._registry.parser,
            edited=previous.edited if previous and previous.revision == code.revision else edited,
            earlier_code=previous.earlier_code if previous else code.earlier_key,
        )
        with self._registry.changing():
            if previous:
                self._retire_code(previous, script)
            self._registry.save(script, code.key)
            if previous:
                self._follow_update(previous, script)
            if script.crontab is not None:
                self._ask_for_crontab_task(script)
        return script

    def drop_old_code(self) -> Sliced[None]:
        """That of the scripts which have been updated or removed."""
        with suppress(CatcronError):  # Then the next start does it.
            while self._old_code:
                yield from self._store.scripts.drop_code(self._old_code.pop())

    def set_enabled(self, script: Script, enabled: bool) -> None:
        if script.enabled == enabled:
            return
        with self._registry.changing():
            self._registry.update(msgspec.structs.replace(script, enabled=enabled))
            self._catalog.follow_switch(script.id)
        if not enabled:
            stopped = Outcome("error", Why.scriptWasDisabled(), excused=True)
            self._scheduler.abort_script(script.id, stopped)

    def remove(self, script: Script) -> Sliced[None]:
        """In slices. If one is not enough, the script is disabled while its tasks go."""
        for _ in self._catalog.removal.remove_tasks_of(script.id):
            self.set_enabled(self._registry.require(script.id), False)
            yield
        if (current := self._registry.find(script.id)) is None:
            return
        with self._registry.changing():
            keys = self._store.scripts.code_key(script.id), current.earlier_code
            self._old_code += filter(None, keys)
            self._registry.forget(script)
            self._values.move(script, None, self._registry.all())

    def restore_crontab_tasks(self) -> None:
        """One that was removed comes back, as if the script asked for it at each start."""
        for script in self._registry.all():
            if script.enabled and self._registry.lacks_crontab_task(script):
                try:
                    self._ask_for_crontab_task(script)
                except CatcronError as error:
                    problem = f"It does not run, since its @crontab has no task: {error}"
                    self._registry.report(script, problem)

    def _follow_update(self, previous: Script, script: Script) -> None:
        if previous.revision != script.revision:
            self._store.scripts.clear_problems(script.id)
            self._store.notes.remove(script.id, "warning")
            self._store.notes.remove(script.id, "refusedHost")
            self._store.notes.remove(script.id, "update")
        self._values.move(previous, script, self._registry.all())
        if grants.TASK in previous.grants and grants.TASK not in script.grants:
            self._catalog.pause_for_lost_grant(script)
        if self._registry.crontab_task_id(previous):
            # If an earlier release stored the task, this shows which options are the user's.
            self._ask_for_crontab_task(previous)
        if previous.crontab is not None and script.crontab is None:
            self._catalog.pause_for_lost_crontab(script)

    def _retire_code(self, previous: Script, script: Script) -> None:
        """Text that may hold the user's edits is kept, in place of that which was kept before."""
        unused: str | None = self._store.scripts.code_key(script.id)
        if previous.edited is not False and script.edited is False:
            script.earlier_code, unused = unused, script.earlier_code
        if unused:
            self._old_code.append(unused)

    def _ask_for_crontab_task(self, script: Script) -> None:
        options = {"name": script.name, "crontab": script.crontab, "mode": "event"}
        caller = Caller("script", script.id, script.revision)
        self._catalog.create(caller, {**options, "key": CRONTAB_KEY})
