"""A script's values, as it sets them and as the user does through its `==UserConfig==`."""

from typing import Annotated

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.engine.scripts.config_reader import ConfigReader
from catcron.engine.scripts.passwords import Passwords
from catcron.engine.scripts.shared_values import SharedValues
from catcron.protocol.scripts import Script
from catcron.protocol.structs import ById, Params
from catcron.protocol.user_config import ConfigEntry, ConfigValue
from catcron.scripts.values import Values

# More would hold the engine up. A page sends a longer list in parts.
MAX_VALUES_A_CALL = 1000

Name = Annotated[str, Meta(max_length=1000)]


class ByName(Params):
    name: Name


class Value(ByName):
    # JSON text, which only the script reads.
    value: str


class ManyValues(Params):
    # Null deletes.
    values: Annotated[dict[Name, str | None], Meta(max_length=MAX_VALUES_A_CALL)]


class ManyNames(Params):
    names: Annotated[list[Name], Meta(max_length=MAX_VALUES_A_CALL)]


class Configure(ById):
    # Null restores the default.
    changes: dict[str, ConfigValue | None]


def read(script: Script, values: Values) -> dict[str, str]:
    return values.read(script)


def set_one(params: Value, script: Script, writer: Context, shared: SharedValues) -> None:
    shared.write(script, {params.name: params.value}, writer)


def set_many(params: ManyValues, script: Script, writer: Context, shared: SharedValues) -> None:
    shared.write(script, params.values, writer)


def delete_one(params: ByName, script: Script, writer: Context, shared: SharedValues) -> None:
    shared.write(script, {params.name: None}, writer)


def delete_many(params: ManyNames, script: Script, writer: Context, shared: SharedValues) -> None:
    shared.write(script, dict.fromkeys(params.names), writer)


async def config(params: ById, reader: ConfigReader, values: Values) -> list[ConfigEntry]:
    return values.config(await reader.require_read(params.id))


async def configure(
    params: Configure,
    reader: ConfigReader,
    values: Values,
    shared: SharedValues,
    passwords: Passwords,
) -> list[ConfigEntry]:
    script = await reader.require_read(params.id)
    shared.write(script, values.checked(script, params.changes))
    if values.secret_names(script) & params.changes.keys():
        await passwords.move_now()
    return values.config(script)
