"""`GM_notification`, and what a click on one does."""

from typing import Annotated

import msgspec
from msgspec import Meta

from catcron.engine.browser.browsers import Browsers
from catcron.engine.browser.context import Context
from catcron.engine.browser.contexts import Contexts
from catcron.protocol.browser.events import NotificationEnded
from catcron.protocol.browser.gm import CloseNotice
from catcron.protocol.browser.scripts import Notice
from catcron.protocol.scripts import Script
from catcron.protocol.structs import Data, Params
from catcron.protocol.tasks import Url
from catcron.scripts.registry import Registry
from catcron.scripts.values import Values
from catcron.store.database import as_json
from catcron.store.notices import NoticeTable
from catcron.store.script_notes import NoteTable
from catcron.web.hosts import host_of

MAX_IMAGE_CHARACTERS = 200_000

# It becomes part of the browser's own id, which may have 500 bytes.
Id = Annotated[str, Meta(max_length=100)]


class Notification(Params):
    message: str
    title: str | None = None
    # Of the script's choosing. A later notification with the same one replaces this.
    id: Id | None = None
    image: str | None = None
    url: Url | None = None
    timeout: Annotated[float, Meta(gt=0)] | None = None
    silent: bool = False
    hears_click: bool = False


class ByNotification(Params):
    id: Id


class Ended(ByNotification):
    script_id: str
    clicked: bool = False
    by_user: bool = False


class Destination(Data):
    """What the browser opens for a click."""

    url: str | None = None
    dashboard: bool = False


class _OnClick(Data):
    """Stored, since the click may come after a restart."""

    url: str | None
    page_url: str | None
    hears_click: bool


def notify(
    params: Notification,
    script: Script,
    context: Context,
    notices: NoticeTable,
    notes: NoteTable,
    values: Values,
    registry: Registry,
) -> None:
    if params.url:
        host_of(params.url)
    if params.image and len(params.image) > MAX_IMAGE_CHARACTERS:
        limit = f"{MAX_IMAGE_CHARACTERS:,} characters"
        registry.warn(script, f"GM_notification: an image of over {limit} is not shown")
        params.image = None
    if params.id is not None:
        on_click = _OnClick(params.url, context.where.url, params.hears_click)
        notes.add(script.id, "notification", params.id, as_json(on_click))
        notices.withdraw(script.id, params.id)
    notices.add(
        Notice(
            title=values.redactor(script).start_of(params.title or script.name),
            message=values.redactor(script).start_of(params.message),
            script_id=script.id,
            id=params.id,
            image=params.image,
            timeout=params.timeout,
            silent=params.silent,
        )
    )


def close(
    params: ByNotification,
    script: Script,
    notices: NoticeTable,
    notes: NoteTable,
    browsers: Browsers,
    contexts: Contexts,
) -> None:
    notices.withdraw(script.id, params.id)
    for browser in browsers.all():
        browser.connection.notify(CloseNotice(script.id, params.id))
    end(Ended(params.id, script.id), notes, contexts)


def end(params: Ended, notes: NoteTable, contexts: Contexts) -> Destination:
    stored = notes.detail(params.script_id, "notification", params.id)
    if stored is None:
        return Destination(dashboard=params.clicked)
    notes.remove(params.script_id, "notification", params.id)
    pages = contexts.in_browsers(params.script_id)
    for page in pages:
        page.tell(NotificationEnded(params.id, params.clicked, params.by_user))
    on_click = msgspec.json.decode(stored, type=_OnClick)
    is_heard = on_click.hears_click and any(page.where.url == on_click.page_url for page in pages)
    if not params.clicked or (is_heard and not on_click.url):
        return Destination()
    # A callback has gone with its page, so the nearest thing is that page again.
    url = on_click.url or (on_click.page_url if on_click.hears_click else None)
    return Destination(url, dashboard=url is None)
