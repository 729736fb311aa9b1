"""The methods of `CAT.agent.dom` that act in a page, or picture it."""

import base64
from typing import Annotated, Any, Literal

from msgspec import Meta

from catcron.engine.browser.context import Context
from catcron.engine.browser.dom_handlers import InTab
from catcron.engine.files.folders import Folders
from catcron.protocol.browser.actions import (
    ActionResult,
    CaptureTab,
    Direction,
    ExecuteInTab,
    MonitorTab,
    Screenshot,
    ScrollPosition,
    ScrollTab,
    World,
)
from catcron.protocol.structs import Encoded, Params
from catcron.protocol.tasks import Label
from catcron.scripts.grants import check_may_act
from catcron.scripts.registry import Registry
from catcron.store.folder_names import USER_FOLDER
from catcron.store.workspace import tidy_path

# Chromium gives two screenfuls a second, to all scripts together.
PICTURE_MS = 90_000
# The browser ends the wait for the code by itself. This is for its answer to arrive.
CODE_MARGIN_MS = 5000
NOT_TRUSTED = "CAT.agent.dom: trusted is not supported, so ordinary events are sent"

Text = Annotated[str, Meta(max_length=1_000_000)]


class Click(InTab):
    selector: Label
    trusted: bool = False


class Fill(Click, kw_only=True):
    value: Text


class Scroll(InTab):
    direction: Direction
    selector: Label | None = None


class Execute(InTab):
    code: Text
    world: World = "ISOLATED"


class Capture(InTab):
    selector: Label | None = None
    full_page: bool = False
    quality: Annotated[int, Meta(ge=0, le=100)] = 80
    save_to: Label | None = None


async def click(params: Click, context: Context, registry: Registry) -> ActionResult:
    return await _act(params, None, context, registry)


async def fill(params: Fill, context: Context, registry: Registry) -> ActionResult:
    return await _act(params, params.value, context, registry)


async def scroll(params: Scroll, context: Context, registry: Registry) -> Encoded[ScrollPosition]:
    _permit(context, registry)
    return await context.tabs.find(params.tab_id).ask(
        lambda tab_id: ScrollTab(tab_id, params.direction, params.selector)
    )


async def execute_script(params: Execute, context: Context, registry: Registry) -> Encoded[Any]:
    _permit(context, registry)
    world_id = f"code-of-{context.script_id or 'user'}"
    return await context.tabs.find(params.tab_id).ask(
        lambda tab_id: ExecuteInTab(tab_id, params.code, params.world, world_id), CODE_MARGIN_MS
    )


class Monitor(Params):
    action: Literal["start", "peek", "stop"]
    tab_id: int | None = None


async def monitor(params: Monitor, context: Context) -> Encoded[Any]:
    return await context.tabs.find(params.tab_id).ask(lambda it: MonitorTab(it, params.action))


async def screenshot(
    params: Capture, context: Context, registry: Registry, folders: Folders
) -> Screenshot:
    _permit(context, registry)
    jpeg = await context.tabs.find(params.tab_id).ask(
        lambda tab_id: CaptureTab(tab_id, params.selector, params.full_page, params.quality),
        PICTURE_MS,
    )
    data_url = f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"
    if (path := params.save_to) is None:
        return Screenshot(data_url)
    await folders.change(context.script_id or USER_FOLDER, lambda folder: folder.write(path, jpeg))
    return Screenshot(data_url, tidy_path(path), len(jpeg))


async def _act(
    params: Click, value: str | None, context: Context, registry: Registry
) -> ActionResult:
    _permit(context, registry)
    if params.trusted and context.script_id:
        registry.warn(registry.require(context.script_id), NOT_TRUSTED)
    effects = await context.tabs.find(params.tab_id).act(params.selector, value)
    new_tab = await context.tabs.opened_by(effects)
    return ActionResult(True, effects.navigated, effects.url, new_tab)


def _permit(context: Context, registry: Registry) -> None:
    if context.script_id:
        check_may_act(registry.require(context.script_id))
