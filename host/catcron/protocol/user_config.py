"""The settings that a script declares in its `==UserConfig==` block."""

from typing import Literal

from catcron.protocol.reasons import Words
from catcron.protocol.structs import Data, Request

FieldType = Literal["text", "textarea", "checkbox", "number", "select", "mult-select", "time"]
Scalar = str | bool | int | float
ConfigValue = Scalar | list[Scalar]


class ConfigField(Data):
    group: str
    name: str
    title: str
    type: FieldType
    description: str | None = None
    default: ConfigValue | None = None
    # Of a number, or of a text's length.
    min: int | float | None = None
    max: int | float | None = None
    unit: str | None = None
    password: bool = False
    values: list[Scalar] = []
    # The stored list that gives the choices, in place of `values`.
    bind: str | None = None

    @property
    def key(self) -> str:
        """The name of the script's value that holds it."""
        return f"{self.group}.{self.name}"


class UserConfig(Data):
    fields: list[ConfigField]
    warnings: list[Words]


class ConfigEntry(Data):
    key: str
    field: ConfigField
    # Whether a value is stored, so that the default does not apply.
    is_set: bool
    # What the script reads. Absent for a password.
    value: ConfigValue | None = None


class ReadConfig(Request[UserConfig]):
    """A job for a worker."""

    wire_name = "config.read"
    text: str
    first_line: int
