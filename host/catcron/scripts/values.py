"""A script's values: where they are kept, how many it may have, and which are passwords."""

import contextlib
from collections.abc import Iterator, Mapping

import msgspec

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.reasons import Why, Words
from catcron.protocol.scripts import Header, Script
from catcron.protocol.user_config import ConfigEntry, ConfigField, ConfigValue, Scalar
from catcron.redactor import Redactor
from catcron.scripts.config_values import checked_value
from catcron.store.database import as_json
from catcron.store.tables import Store

MAX_VALUES = 10_000
MAX_VALUE_CHARACTERS = 5_000_000
MAX_BOUND_CHOICES = 1000

# JSON text, which only the script reads, by name. None deletes.
Changes = Mapping[str, str | None]


def storage_of(script: Script) -> str:
    return f"@storageName {script.storage_name}" if script.storage_name else script.id


def sharers(header: Header, script_id: str, scripts: list[Script]) -> list[Script]:
    """The other scripts that have this `@storageName`."""
    if header.storage_name is None:
        return []
    return [it for it in scripts if it.storage_name == header.storage_name and it.id != script_id]


class Values:
    def __init__(self, store: Store) -> None:
        self._table = store.values
        self._transaction = store.transaction

    def read(self, script: Script) -> dict[str, str]:
        fields = [field for field in script.config or [] if field.default is not None]
        defaults = {field.key: as_json(field.default) for field in fields}
        return defaults | self._table.all(storage_of(script))

    def write(self, script: Script, changes: Changes) -> None:
        """All or nothing."""
        storage, passwords = storage_of(script), _password_keys(script)
        with self._transaction():
            count, size = self._table.totals(storage)
            # Joining a shared storage may have left it too full, and it must be able to shrink.
            most_values, most_size = max(MAX_VALUES, count), max(MAX_VALUE_CHARACTERS, size)
            if sum(map(len, filter(None, changes.values()))) > most_size:
                raise _too_full()  # Before the cost of writing it.
            for name, value in changes.items():
                if value is None:
                    self._table.delete(storage, name)
                else:
                    self._table.put(storage, name, value, name in passwords)
            count, size = self._table.totals(storage)
            if count > most_values or size > most_size:
                raise _too_full()

    def move(self, before: Script, after: Script | None, scripts: list[Script]) -> None:
        """Follow an update or a removal. A storage goes with the last script that uses it."""
        if after and storage_of(after) == storage_of(before):
            return
        if after:
            self._table.copy_missing(storage_of(before), storage_of(after))
        if not sharers(before, before.id, scripts):
            self._table.drop(storage_of(before))

    def mark_passwords(self, script: Script) -> None:
        for key in _password_keys(script):
            self._table.mark_secret(storage_of(script), key)

    def secret_names(self, script: Script) -> set[str]:
        """Those of its stored values that must never be shown, logged or exported."""
        return self._table.secret_names(storage_of(script))

    def unread(self, script: Script) -> set[str]:
        """Its passwords that are set, but that the keyring has not given yet."""
        return self._table.unread(storage_of(script))

    def redactor(self, script: Script) -> Redactor:
        """It knows those of the script's passwords that are not `unread`."""
        stored = map(_decoded, self._table.secrets(storage_of(script)).values())
        return Redactor(str(password) for password in stored if password)

    def config(self, script: Script) -> list[ConfigEntry]:
        storage, entries = storage_of(script), []
        secrets, unread = self.secret_names(script), self.unread(script)
        for declared in script.config or []:
            field = self._with_choices(storage, declared)
            field.password |= field.key in secrets
            stored = self._table.get(storage, field.key)
            value = field.default if stored is None else _decoded(stored)
            shown = None if field.password else value
            is_set = stored is not None or field.key in unread
            entries.append(ConfigEntry(field.key, field, is_set, shown))
        return entries

    def lost_choices(self, script: Script) -> Iterator[Words]:
        """What the user chose, and an update no longer offers. The script still reads it."""
        for field in script.config or []:
            if field.type.endswith("select") and not (field.bind or field.password):
                stored = _decoded(self._table.get(storage_of(script), field.key) or "")
                offered = set(map(str, field.values))
                for choice in stored if isinstance(stored, list) else [stored]:
                    if choice not in (None, "") and str(choice) not in offered:
                        yield Why.choiceGone(field.title, choice)

    def checked(self, script: Script, given: Mapping[str, ConfigValue | None]) -> Changes:
        fields = {field.key: field for field in script.config or []}
        changes: dict[str, str | None] = {}
        for key, value in given.items():
            if key not in fields:
                known = clip(", ".join(fields), 300) or "none"
                raise CatcronError(
                    "notFound", f"{clip(key)}: no such setting. The script has {known}"
                )
            field = self._with_choices(storage_of(script), fields[key])
            changes[key] = None if value is None else as_json(checked_value(field, value))
        return changes

    def _with_choices(self, storage: str, field: ConfigField) -> ConfigField:
        choices: list[Scalar] = field.values
        if field.bind:
            names = (field.bind.removeprefix("$"), field.bind)
            stored = _decoded(next(filter(None, (self._table.get(storage, n) for n in names)), ""))
            choices = stored[:MAX_BOUND_CHOICES] if isinstance(stored, list) else choices
        return msgspec.structs.replace(field, values=choices)


def _password_keys(script: Script) -> set[str]:
    return {field.key for field in script.config or [] if field.password}


def _decoded(text: str) -> ConfigValue | None:
    """None for what a script has stored that no field can show."""
    with contextlib.suppress(msgspec.MsgspecError, RecursionError):
        value: ConfigValue = msgspec.json.decode(text, type=ConfigValue)
        return value
    return None


def _too_full() -> CatcronError:
    return CatcronError(
        "limitExceeded",
        f"a script may keep {MAX_VALUES:,} values of {MAX_VALUE_CHARACTERS:,} characters in all",
    )
