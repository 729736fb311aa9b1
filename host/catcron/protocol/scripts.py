"""Userscripts, as the user and the shim see them."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import msgspec

from catcron import __version__
from catcron.protocol.reasons import Reason, Words, texts
from catcron.protocol.structs import Data
from catcron.protocol.user_config import ConfigField

# Of the userscript that stands for a skill's scripts.
SKILL_NAMESPACE = "catcron:skill"

# Before the address of a `@resource`, which is kept as a data URL.
RESOURCE = "resource:"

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


class Declared(msgspec.Struct, rename="camel", kw_only=True):
    """What a script's metadata block says.

    Give a new field a default. Stored scripts are then read again from their source.
    """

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
    # For each grant, gravest first, the key of the extension's message that describes it.
    abilities: dict[str, str] = {}
    storage_name: str | None = None
    # Those of `matches` that are not held to a named site.
    every_site: list[str] = []
    # Those of `connects` that name no one site: `*`, and public suffixes such as `co.uk`.
    open_connects: list[str] = []
    warning_reasons: list[Words] = []

    def warn(self, *warnings: Words) -> None:
        self.warning_reasons = [*(self.warning_reasons or self.warnings), *warnings]
        self.warnings = texts(self.warning_reasons)


class Header(Declared, kw_only=True):
    sites: Sites
    crontab: str | None
    author: str = ""
    icon: str = ""
    # The address of each, by its name.
    resources: dict[str, str] = {}
    # It runs only in such windows.
    runs_in: Literal["normal", "incognito"] | None = None
    # It runs when it is chosen in the popup, and not when its page loads.
    by_menu: bool = False

    @property
    def downloads(self) -> list[str]:
        """The keys of what is fetched at its install, and kept with its code."""
        return [*self.requires, *(RESOURCE + url for url in self.resources.values())]

    @property
    def stands_for_skill(self) -> bool:
        """One that runs by itself is an ordinary script, and cannot hide behind the namespace."""
        return self.namespace == SKILL_NAMESPACE and not (self.background or self.matches)


class Allowed(Data):
    """What the user has let a script do beyond its header. It outlasts the script's updates."""

    hosts: list[str] = []
    # The MCP servers, and the skills' scripts, that its model may use.
    mcp: list[str] = []
    skills: list[str] = []
    # Its `CAT.agent.dom` may act in pages as well as read them.
    acts: bool = False


class Script(Header, kw_only=True):
    id: str
    # A digest of the source: it changes with every edit, whatever `@version` says.
    revision: str
    origin: str | None
    enabled: bool
    allowed: Allowed = msgspec.field(default_factory=Allowed)
    # Null until a worker has read its `==UserConfig==`. It does not run before that.
    config: list[ConfigField] | None = []
    # What its header asks for that catcron did not offer when the user confirmed it.
    withheld: list[str] = []
    # A digest of the parser that read its header.
    read_by: str = ""
    # The user wrote its text in the dashboard. Null if it is from a release that did not note that.
    edited: bool | None = None
    # The key of the edited text that an update replaced.
    earlier_code: str | None = None
    # A browser starts a background script again when this changes.
    restarts: int = 0


class Problem(Data):
    time: int
    message: str
    reason: Reason | None = None


class ShownScript(Declared, kw_only=True, omit_defaults=True):
    id: str
    revision: str
    enabled: bool
    origin: str | None = None
    crontab: str | None = None

    @classmethod
    def of(cls, script: Script, more_warnings: Iterable[Words] = (), **more: Any) -> Self:
        shown = cls(**{key: getattr(script, key) for key in ShownScript.__struct_fields__}, **more)
        shown.warn(*more_warnings)
        return shown


class InstalledScript(ShownScript, kw_only=True):
    token: str


class ListedScript(ShownScript, kw_only=True):
    tasks: int
    errors: list[Problem]
    allowed: Allowed
    # Those that it asked for and was refused, newest first.
    refused_hosts: list[str]
    withheld: list[str]
    has_config: bool
    has_earlier_source: bool
    # The names of the other scripts with its `@storageName`.
    shares_with: list[str]
    # The version that its origin had at the last look, if that is newer. It may be empty.
    newer_version: str | None = None


class Injection(msgspec.Struct, rename="camel"):
    """All that the shim needs to run one script."""

    script: Script
    token: str
    code: str
    crontab_task_id: str | None
    # The `GM_*` functions that its grants give.
    functions: list[str]
    reads_values: bool
    # The metadata block, as it was written.
    header: str
    # How many lines the author's file has. They are the first of `code`.
    lines: int
    # How many lines each of its `requires` has. They follow the file's, after one more.
    library_lines: list[int] = []
    # Of a skill script: the call that it waits for.
    call_id: str | None = None
    # As data URLs, by name.
    resources: dict[str, str] = {}
    version: str = __version__
