"""The installed scripts, with their tokens and errors."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import msgspec

from catcron.protocol.browser.scripts import Notice
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why, Words, clip_words, map_text, reason_in
from catcron.protocol.scripts import RESOURCE, Allowed, Header, Injection, Problem, Script
from catcron.protocol.tasks import CRONTAB_KEY
from catcron.protocol.user_config import UserConfig
from catcron.redactor import Redactor
from catcron.scripts import grants
from catcron.scripts.header import header_text
from catcron.scripts.rereading import parser_digest, reread
from catcron.scripts.values import Values
from catcron.store.scripts import Code
from catcron.store.tables import Store
from catcron.tasks.clock import Clock


def script_id(header: Header) -> str:
    """The same on every machine, so that exported tasks find their script again."""
    return _digest(f"{header.namespace}\n{header.name}")


def revision_of(source: str) -> str:
    return _digest(source)


class Registry:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._values = Values(store)
        self.parser = parser_digest()
        self.on_change: Callable[[], None] = lambda: None
        self._lent: dict[str, Script] = {}
        # By the token that each goes with.
        self.lent_folders: dict[str, str] = {}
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
        raise Why.noScript.error(wanted, at="id")

    def authenticate(self, token: str) -> Script:
        script = self._by_token.get(token) or self._lent.get(token)
        if script is None or script.id not in self._tokens:
            raise CatcronError("unauthorized", "token: no installed script has it")
        if not script.enabled:
            raise Why.scriptIsDisabled.error(script.name)
        return script

    def code(self, script: Script) -> Code:
        return self._store.scripts.code(script.id)

    def libraries(self, script: Script) -> dict[str, str]:
        return self._store.scripts.libraries(script.id)

    def token(self, script: Script) -> str:
        return self._tokens[script.id]

    @contextmanager
    def lend_token(self, script: Script, folder: str) -> Iterator[str]:
        """A token for a while, to a copy of an installed script that may have fewer grants."""
        token = os.urandom(32).hex()
        self._lent[token], self.lent_folders[token] = script, folder
        try:
            yield token
        finally:
            del self._lent[token], self.lent_folders[token]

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

    def save(self, script: Script, code_key: str) -> None:
        """Within `changing`. An update keeps its token."""
        token = self._tokens.get(script.id) or os.urandom(32).hex()
        self._store.scripts.save(script, token, code_key)
        self._by_token[token], self._tokens[script.id] = script, token

    def update(self, script: Script) -> None:
        with self.changing():
            self._store.scripts.update(script)
            self._by_token[self.token(script)] = script

    def forget(self, script: Script) -> None:
        """Within `changing`."""
        self._store.scripts.remove(script.id)
        del self._by_token[self._tokens.pop(script.id)]

    def set_allowed(self, script: Script, allowed: Allowed) -> None:
        self.update(msgspec.structs.replace(script, allowed=allowed))

    def let_act(self, script_id: str, acts: bool) -> None:
        script = self.require(script_id)
        self.set_allowed(script, msgspec.structs.replace(script.allowed, acts=acts))
        if acts and not script.allowed.acts:
            self.clear_refusal(script_id, f"catcron script allow {script_id} --act")

    def clear_refusal(self, script_id: str, quoted: str) -> None:
        """The user has allowed it. A background script with an error may have died of it."""
        script, problems = self.require(script_id), self._store.scripts.problems(script_id)
        for problem in problems:
            if quoted in problem.message:
                self._store.scripts.clear_problems(script_id, problem.message)
        if problems and script.background and script.crontab is None:
            self.update(msgspec.structs.replace(script, restarts=script.restarts + 1))

    def set_config(self, script: Script, config: UserConfig) -> None:
        changed = msgspec.structs.replace(script, config=config.fields)
        changed.warn(*config.warnings)
        with self.changing():
            self.update(changed)
            self._values.mark_passwords(changed)

    def report(self, script: Script, error: Words, notify: bool = True) -> None:
        """Keep a script's error. Of those that may notify, only each version's first does."""
        redactor, now = self._values.redactor(script), self._clock.now()
        words = map_text(error, lambda text: _shortened(redactor.start_of(text)))
        with self._store.transaction():
            notes = self._store.notes
            if not self._store.scripts.problems(script.id):
                notes.add(script.id, "untoldErrors", "")
            if notify and notes.names(script.id, "untoldErrors"):
                notes.remove(script.id, "untoldErrors")
                self._store.notices.add(Notice(script.name, words, script_id=script.id))
            self._store.scripts.add_problem(script.id, Problem(now, str(words), reason_in(words)))
            self._store.logs.add(script, [(now, "error", str(words))])

    def redactor(self, script_id: str | None) -> Redactor:
        script = self.find(script_id)
        return self._values.redactor(script) if script else Redactor()

    def warn(self, script: Script, message: Words) -> None:
        """Note on the script's card, once, that it uses something which is not supported."""
        words = map_text(message, self._values.redactor(script).start_of)
        self._store.notes.add_warning(script.id, clip_words(words, 300))

    def runnable(self) -> list[Script]:
        return [
            script
            for script in self.all()
            if script.enabled
            and script.config is not None
            and (script.background or script.sites.include)
            and not self.lacks_crontab_task(script)
        ]

    def injection(self, script: Script) -> Injection:
        code = self.code(script)
        libraries = [code.libraries[url] for url in script.requires]
        return Injection(
            # A browser restarts a script whose injection changes, and only the host needs this.
            script=msgspec.structs.replace(script, allowed=Allowed()),
            token=self.token(script),
            code=compose(script.id, code.source, libraries),
            crontab_task_id=self.crontab_task_id(script),
            functions=grants.functions(script),
            reads_values=grants.reads_values(script),
            header=header_text(code.source),
            lines=count_lines(code.source),
            library_lines=[library.count("\n") + 1 for library in libraries],
            resources={
                name: kept
                for name, url in script.resources.items()
                if (kept := code.libraries.get(RESOURCE + url))
            },
        )

    def crontab_task_id(self, script: Script) -> str | None:
        record = script.crontab is not None and self._store.tasks.with_key(script.id, CRONTAB_KEY)
        return record.task.id if record else None

    def lacks_crontab_task(self, script: Script) -> bool:
        return script.crontab is not None and not self.crontab_task_id(script)

    def _reread_headers(self) -> None:
        if outdated := [script for script in self.all() if script.read_by != self.parser]:
            with self.changing():
                for script in outdated:
                    source = self.code(script).source
                    self.update(reread(script, source, self.parser))

    def _load(self) -> None:
        self._by_token = self._store.scripts.by_token()
        self._tokens = {script.id: token for token, script in self._by_token.items()}


def compose(script_id: str, source: str, libraries: list[str], parameter: str = "") -> str:
    """An expression for a function that runs the script, with top-level `await`.

    The libraries run first but stand last, so that line numbers are those of the file.
    """
    joined = "".join(f";{library}\n;" for library in libraries)
    source = source.rstrip("\n")
    body = f"//{source}" if source.startswith("#!") else source
    return (
        f"(function ({parameter}) {{function catcronBody() {{return (async function () {{{body}\n"
        f"}}).call(this, {parameter});}}\n{joined}return catcronBody.call(this);}})\n"
        f"//# sourceURL=catcron-{script_id}.user.js"
    )


def count_lines(source: str) -> int:
    return source.rstrip("\n").count("\n") + 1


def _shortened(error: str) -> str:
    """However long it is, it keeps the line number at its end."""
    found = re.search(r" \(line \d{1,9}\)\Z", error[-20:])
    ending = found[0] if found else ""
    return clip(error.removesuffix(ending), 1950) + ending


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
