"""Userscripts, as the user and the shim see them."""

from typing import Any, Literal, Self

import msgspec

from catcron.protocol.structs import Data

RunAt = Literal["document_start", "document_end", "document_idle"]


class Sites(msgspec.Struct, rename="camel"):
    """Where a script runs.

    `patterns` only chooses the pages to inject into. `include` and `exclude`, JavaScript regular
    expressions tested in the page, have the last word. The browsers' own finer rules are no use:
    they differ over ports, and Chromium kills a page when a script let in by a glob connects.
    """

    patterns: list[str] = []
    include: list[str] = []
    exclude: list[str] = []


class Declared(msgspec.Struct, rename="camel"):
    """What a script's metadata block says."""

    name: str
    namespace: str
    version: str
    description: str
    names: dict[str, str]
    descriptions: dict[str, str]
    matches: list[str]
    excludes: list[str]
    run_at: RunAt
    noframes: bool
    background: bool
    grants: list[str]
    connects: list[str]
    requires: list[str]
    warnings: list[str]


class Header(Declared):
    sites: Sites
    crontab: str | None


class Script(Header, kw_only=True):
    id: str
    # A digest of the source: it changes with every edit, whatever `@version` says.
    revision: str
    origin: str | None
    enabled: bool


class Problem(Data):
    time: int
    message: str


class ShownScript(Declared, kw_only=True, omit_defaults=True):
    id: str
    revision: str
    enabled: bool
    origin: str | None = None
    crontab: str | None = None

    @classmethod
    def of(cls, script: Script, **more: Any) -> Self:
        return cls(
            **{name: getattr(script, name) for name in ShownScript.__struct_fields__}, **more
        )


class InstalledScript(ShownScript, kw_only=True):
    token: str


class ListedScript(ShownScript, kw_only=True):
    tasks: int
    errors: list[Problem]


class Injection(msgspec.Struct, rename="camel"):
    """All that the shim needs to run one script."""

    script: Script
    token: str
    code: str
    crontab_task_id: str | None
