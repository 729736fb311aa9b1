"""Scripts' menu commands: registering them, and the popup's listing and clicking."""

from typing import Annotated

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.engine.browser.contexts import Contexts
from catcron.engine.connection import Connection
from catcron.protocol.browser.events import MenuClicked
from catcron.protocol.browser.gm import Command, MenuInput
from catcron.protocol.reasons import Why
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Params
from catcron.scripts.registry import Registry


class Commands(Params):
    commands: Annotated[list[Command], Meta(max_length=100)]


class ForTab(Params):
    tab_id: int | None = None


class Click(Params):
    script_id: str
    context: str
    id: str
    text: str | None = None


class MenuEntry(Data):
    script_id: str
    script_name: str
    script_names: dict[str, str]
    context: str
    id: str
    name: str
    title: str | None = None
    input: MenuInput | None = None


def register(params: Commands, _: Script, context: Context) -> None:
    context.commands = params.commands


def list_all(
    params: ForTab, connection: Connection, contexts: Contexts, registry: Registry
) -> list[MenuEntry]:
    """Those of background scripts and of one tab. Of a tab's frames, the first to ask has each."""
    entries: dict[tuple[str, str], MenuEntry] = {}
    for page in contexts.on(connection):
        script = registry.find(page.script_id)
        if script and script.enabled and (page.background or page.where.tab_id == params.tab_id):
            origin = script.id, script.name, script.names, page.name or ""
            for command in page.commands:
                entry = MenuEntry(*origin, command.id, command.name, command.title, command.input)
                entries.setdefault((script.id, command.id), entry)
    return list(entries.values())


def click(params: Click, connection: Connection, contexts: Contexts) -> None:
    for page in contexts.on(connection):
        is_meant = (page.script_id, page.name) == (params.script_id, params.context)
        if is_meant and any(command.id == params.id for command in page.commands):
            return page.tell(MenuClicked(params.id, params.text))
    raise Why.commandGone.error()
