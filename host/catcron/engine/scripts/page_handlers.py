"""What a script's own page in the dashboard shows and changes."""

from typing import Annotated

from msgspec import Meta

from catcron.engine.scripts.shared_values import SharedValues
from catcron.engine.scripts.value_handlers import Name
from catcron.protocol.errors import clip
from catcron.protocol.structs import ById, Data
from catcron.scripts.registry import Registry
from catcron.scripts.values import Values, storage_of
from catcron.store.scripts import ScriptTable
from catcron.store.values import ValueTable

VALUES_A_PAGE = 50
SHOWN_CHARACTERS = 1000


class StoredSource(Data):
    source: str
    revision: str


class ValuesQuery(ById):
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0


class ShownValue(Data):
    name: str
    # The start of its JSON text. Absent for a password.
    value: str | None = None


class ShownValues(Data):
    total: int
    rows: list[ShownValue]


class OneValue(ById):
    name: Name


class Dismissal(ById):
    # Absent for all of them.
    message: str | None = None


def source(params: ById, registry: Registry) -> StoredSource:
    script = registry.require(params.id)
    return StoredSource(registry.code(script).source, script.revision)


def list_values(
    params: ValuesQuery, registry: Registry, table: ValueTable, values: Values
) -> ShownValues:
    script = registry.require(params.id)
    storage, passwords = storage_of(script), values.secret_names(script)
    # More is read than is shown, so that the cut cannot leave half a password unrecognised.
    starts = table.starts(storage, 10 * SHOWN_CHARACTERS, VALUES_A_PAGE, params.offset)
    if values.unread(script):  # Any value may hold a copy of a password that is not known yet.
        passwords = set(starts)
    rows = [
        ShownValue(
            name,
            None
            if name in passwords
            else clip(values.redactor(script).hide(start), SHOWN_CHARACTERS),
        )
        for name, start in starts.items()
    ]
    return ShownValues(table.totals(storage)[0], rows)


def delete_value(params: OneValue, registry: Registry, shared: SharedValues) -> None:
    shared.write(registry.require(params.id), {params.name: None})


def dismiss_errors(params: Dismissal, registry: Registry, table: ScriptTable) -> None:
    table.clear_problems(registry.require(params.id).id, params.message)
