"""The installed scripts, and what installing, disabling or removing one does to its tasks."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import msgspec

from catcron.protocol.browser import Notice
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.scripts import Allowed, Header, Injection, Problem, Script
from catcron.protocol.tasks import CRONTAB_KEY, Outcome
from catcron.protocol.user_config import UserConfig
from catcron.rpc.slices import Sliced
from catcron.scripts import grants
from catcron.scripts.composition import compose, count_lines
from catcron.scripts.header import between_passes, config_block, header_text
from catcron.scripts.rereading import parser_digest, reread
from catcron.scripts.values import Values
from catcron.store.scripts import Code
from catcron.store.tables import Store
from catcron.tasks.catalog import Caller, Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.scheduler import Scheduler
from catcron.tasks.upkeep import SCRIPT_DISABLED


def script_id(header: Header) -> str:
    """The same on every machine, so that exported tasks find their script again."""
    return _digest(f"{header.namespace}\n{header.name}")


def revision_of(source: str) -> str:
    return _digest(source)


class Staged(NamedTuple):
    """Code that is on disk, and is no script's yet."""

    key: str
    revision: str
    has_config: bool
    # Of the earlier text that an import brings with it.
    earlier_key: str | None = None


class Registry:
    def __init__(self, store: Store, clock: Clock, scheduler: Scheduler, catalog: Catalog) -> None:
        self._store = store
        self._clock = clock
        self._scheduler = scheduler
        self._catalog = catalog
        self._values = Values(store)
        self._parser = parser_digest()
        self.on_change: Callable[[], None] = lambda: None
        self._lent: dict[str, Script] = {}
        self._old_code: list[str] = []
        self._load()
        self._reread_headers()
        with suppress(CatcronError):  # The disk may be full.
            store.scripts.drop_unused_code()

    def all(self) -> list[Script]:
        return list(self._by_token.values())

    def find(self, wanted: str | None) -> Script | None:
        return self._by_token.get(self._tokens.get(wanted or "", ""))

    def require(self, wanted: str) -> Script:
        if script := self.find(wanted):
            return script
        raise CatcronError("notFound", f"id: there is no script “{clip(wanted)}”")

    def authenticate(self, token: str) -> Script:
        script = self._by_token.get(token) or self._lent.get(token)
        if script is None or script.id not in self._tokens:
            raise CatcronError("unauthorized", "token: no installed script has it")
        if not script.enabled:
            raise CatcronError("forbidden", f"the script “{clip(script.name)}” is disabled")
        return script

    def code(self, script: Script) -> Code:
        return self._store.scripts.code(script.id)

    def libraries(self, script: Script) -> dict[str, str]:
        return self._store.scripts.libraries(script.id)

    def token(self, script: Script) -> str:
        return self._tokens[script.id]

    @contextmanager
    def lend_token(self, script: Script) -> Iterator[str]:
        """A token for a while, to a copy of an installed script that may have fewer grants."""
        token = os.urandom(32).hex()
        self._lent[token] = script
        try:
            yield token
        finally:
            del self._lent[token]

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A transaction, after which what is in memory agrees with the disk either way."""
        try:
            with self._store.transaction():
                yield
        except BaseException:
            self._load()
            raise
        self.on_change()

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
        previous = self.find(script_id(header))
        script = Script(
            **msgspec.structs.asdict(header),
            id=script_id(header),
            revision=code.revision,
            origin=origin,
            enabled=previous.enabled if previous else True,
            allowed=previous.allowed if previous else Allowed(),
            config=None if code.has_config else [],
            withheld=list(withheld),
            read_by=self._parser,
            edited=previous.edited if previous and previous.revision == code.revision else edited,
            earlier_code=previous.earlier_code if previous else code.earlier_key,
        )
        with self.changing():
            token = self.token(previous) if previous else os.urandom(32).hex()
            if previous:
                self._retire_code(previous, script)
            self._store.scripts.save(script, token, code.key)
            self._by_token[token], self._tokens[script.id] = script, token
            if previous and previous.revision != script.revision:
                self._store.scripts.clear_problems(script.id)
                self._store.notes.remove(script.id, "warning")
                self._store.notes.remove(script.id, "refusedHost")
            if previous:
                self._values.move(previous, script, self.all())
            if previous and grants.TASK in previous.grants and grants.TASK not in script.grants:
                self._catalog.pause_for_lost_grant(script)
            if previous and self.crontab_task_id(previous):
                # If an earlier release stored the task, this shows which options are the user's.
                self._ask_for_crontab_task(previous)
            if script.crontab is not None:
                self._ask_for_crontab_task(script)
            elif previous and previous.crontab is not None:
                self._catalog.pause_for_lost_crontab(script)
        return script

    def drop_old_code(self) -> Sliced[None]:
        """That of the scripts which have been updated or removed."""
        with suppress(CatcronError):  # Then the next start does it.
            while self._old_code:
                yield from self._store.scripts.drop_code(self._old_code.pop())

    def set_enabled(self, script: Script, enabled: bool) -> None:
        if script.enabled == enabled:
            return
        with self.changing():
            self._update(msgspec.structs.replace(script, enabled=enabled))
            self._catalog.follow_switch(script.id)
        if not enabled:
            self._scheduler.abort_script(script.id, Outcome("error", SCRIPT_DISABLED, excused=True))

    def set_allowed(self, script: Script, allowed: Allowed) -> None:
        with self.changing():
            self._update(msgspec.structs.replace(script, allowed=allowed))

    def let_act(self, script_id: str, acts: bool) -> None:
        script = self.require(script_id)
        self.set_allowed(script, msgspec.structs.replace(script.allowed, acts=acts))

    def set_config(self, script: Script, config: UserConfig) -> None:
        warnings = script.warnings + config.warnings
        changed = msgspec.structs.replace(script, config=config.fields, warnings=warnings)
        with self.changing():
            self._update(changed)
            self._values.mark_passwords(changed)

    def remove(self, script: Script) -> Sliced[None]:
        """In slices. If one is not enough, the script is disabled while its tasks go."""
        for _ in self._catalog.removal.remove_tasks_of(script.id):
            self.set_enabled(self.require(script.id), False)
            yield
        if self.find(script.id) is None:
            return
        with self.changing():
            keys = self._store.scripts.code_key(script.id), self.require(script.id).earlier_code
            self._old_code += filter(None, keys)
            self._store.scripts.remove(script.id)
            del self._by_token[self._tokens.pop(script.id)]
            self._values.move(script, None, self.all())

    def report(self, script: Script, message: str, notify: bool = True) -> None:
        """Keep a script's error. Of those that may notify, only each version's first does."""
        message, now = _shortened(self._values.conceal_start(script, message)), self._clock.now()
        with self._store.transaction():
            notes = self._store.notes
            if not self._store.scripts.problems(script.id):
                notes.add(script.id, "untoldErrors", "")
            if notify and notes.names(script.id, "untoldErrors"):
                notes.remove(script.id, "untoldErrors")
                self._store.notices.add(Notice(script.name, message, script_id=script.id))
            self._store.scripts.add_problem(script.id, Problem(now, message))
            self._store.logs.add(script, [(now, "error", message)])

    def conceal(self, script_id: str | None, text: str) -> str:
        script = self.find(script_id)
        return self._values.conceal(script, text) if script else text

    def warn(self, script: Script, message: str) -> None:
        """Note on the script's card, once, that it uses something which is not supported."""
        self._store.notes.add(
            script.id, "warning", clip(self._values.conceal_start(script, message), 300)
        )

    def runnable(self) -> list[Script]:
        return [
            script
            for script in self.all()
            if script.enabled
            and script.config is not None
            and (script.background or script.sites.include)
            and (script.crontab is None or self.crontab_task_id(script))
        ]

    def restore_crontab_tasks(self) -> None:
        """One that was removed comes back, as if the script asked for it at each start."""
        for script in self.all():
            if script.enabled and script.crontab is not None and not self.crontab_task_id(script):
                try:
                    self._ask_for_crontab_task(script)
                except CatcronError as error:
                    self.report(script, f"It does not run, since its @crontab has no task: {error}")

    def injection(self, script: Script) -> Injection:
        code = self.code(script)
        return Injection(
            # A browser restarts a script whose injection changes, and only the host needs this.
            script=msgspec.structs.replace(script, allowed=Allowed()),
            token=self.token(script),
            code=compose(script.id, code.source, [code.libraries[url] for url in script.requires]),
            crontab_task_id=self.crontab_task_id(script),
            functions=grants.functions(script),
            reads_values=grants.reads_values(script),
            header=header_text(code.source),
            lines=count_lines(code.source),
        )

    def crontab_task_id(self, script: Script) -> str | None:
        record = script.crontab is not None and self._store.tasks.with_key(script.id, CRONTAB_KEY)
        return record.task.id if record else None

    def _retire_code(self, previous: Script, script: Script) -> None:
        """Text that may hold the user's edits is kept, in place of that which was kept before."""
        unused: str | None = self._store.scripts.code_key(script.id)
        if previous.edited is not False and script.edited is False:
            script.earlier_code, unused = unused, script.earlier_code
        if unused:
            self._old_code.append(unused)

    def _ask_for_crontab_task(self, script: Script) -> None:
        options = {"name": script.name, "crontab": script.crontab, "mode": "event"}
        self._catalog.create(Caller(script.id, script.revision), {**options, "key": CRONTAB_KEY})

    def _reread_headers(self) -> None:
        if outdated := [script for script in self.all() if script.read_by != self._parser]:
            with self.changing():
                for script in outdated:
                    source = self.code(script).source
                    self._update(reread(script, source, self._parser))

    def _update(self, script: Script) -> None:
        self._store.scripts.update(script)
        self._by_token[self.token(script)] = script

    def _load(self) -> None:
        self._by_token = self._store.scripts.by_token()
        self._tokens = {script.id: token for token, script in self._by_token.items()}


def _shortened(error: str) -> str:
    """However long it is, it keeps the line number at its end."""
    found = re.search(r" \(line \d{1,9}\)\Z", error[-20:])
    ending = found[0] if found else ""
    return clip(error.removesuffix(ending), 1950) + ending


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
