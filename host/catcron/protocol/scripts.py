"""Userscripts, as the user and the shim see them."""

from typing import Literal

import msgspec

from catcron.protocol.messages import Data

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


class Header(msgspec.Struct, rename="camel"):
    """What a script's metadata block says."""

    name: str
    namespace: str
    version: str
    description: str
    names: dict[str, str]
    descriptions: dict[str, str]
    matches: list[str]
    excludes: list[str]
    sites: Sites
    run_at: RunAt
    noframes: bool
    background: bool
    crontab: str | None
    grants: list[str]
    connects: list[str]
    requires: list[str]
    warnings: list[str]


class Script(Header, kw_only=True):
    id: str
    # A digest of the source: it changes with every edit, whatever `@version` says.
    revision: str
    origin: str | None
    enabled: bool


class Problem(Data):
    time: int
    message: str


class Injection(msgspec.Struct, rename="camel"):
    """All that the shim needs to run one script."""

    script: Script
    token: str
    code: str
    crontab_task_id: str | None
