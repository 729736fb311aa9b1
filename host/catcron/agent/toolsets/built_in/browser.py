"""Reading a rendered page with the user's logins, and clicking and filling in it."""

import re
from typing import Annotated

from msgspec import Meta

from catcron.agent.toolsets.built_in.tool import Offset, Tool, ToolContext
from catcron.protocol.browser.actions import Action
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.turns import NOT_MADE, Acted, PageAction
from catcron.protocol.keys import read_key
from catcron.protocol.reasons import Why
from catcron.text import untrusted
from catcron.web.pages import browse_page, page_as_shown

# A small model would copy any example of one.
Reference = Annotated[
    str, Meta(max_length=200, description="The control's name, or its reference.")
]
_MARK = re.compile(r"\{(e\d+) \w+(?: “([^{}]*?)”)?[^{}]*\}")
# Without it, a small model takes the reading for the whole task.
_HOW_TO_ACT = "\nTo press a button, give its name to browser_click."
CONTROLS_NAMED = 15


class BrowserRead(Tool):
    """Open an address in the user's own browser, where they are logged in, and read the rendered
    page as Markdown. With a CSS selector, wait for the first element that matches and read only
    that."""

    name = "browser_read"
    reaches_outside = True
    url: Annotated[str, Meta(description="The address to open.")] = ""
    selector: Annotated[str, Meta(description="Leave it out, unless the page is too long.")] = ""
    offset: Offset = 0

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return bool(context.job.browser_hosts)

    def run(self, context: ToolContext) -> str:
        # Opening the page again to read on would undo what has been done in it.
        is_open = (
            self.url in context.open_urls and self.url not in context.web.files and self.offset
        )
        stays = context.job.browser_acts and (is_open or not self.url)
        page = browse_page(context.web, "" if stays else self.url, self.selector or None)
        context.open_page, context.has_read = page.text, True
        context.open_urls = {page.url, *(context.open_urls if stays else [self.url])}
        return page.for_model(self.offset) + _HOW_TO_ACT * context.job.browser_acts


class BrowserClick(Tool):
    """Click a control of the open page, as the user. Gives the page as it is afterwards. A click
    may not be reversible: make only those that the task asks for."""

    name = "browser_click"
    reaches_outside = True
    ref: Reference

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return context.job.browser_acts

    def run(self, context: ToolContext) -> str:
        return _with_page_after("Clicked", context, self.ref, Action("click"))


class BrowserPress(Tool):
    """Press a key in a control of the open page, such as Enter to send a search that has no
    button. Gives the page as it is afterwards."""

    name = "browser_press"
    reaches_outside = True
    ref: Reference
    key: Annotated[str, Meta(min_length=1, max_length=40, description="Such as Enter or Escape.")]

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return context.job.browser_acts

    def run(self, context: ToolContext) -> str:
        if (key := read_key(self.key)) is None:
            raise Why.unknownKey.error(self.key)
        return _with_page_after("Pressed it in", context, self.ref, Action("press", key=key))


class BrowserFill(Tool):
    """Replace what a field of the open page holds. A list takes the label of an option, and a
    checkbox "true" or "false". Password and card fields are refused."""

    name = "browser_fill"
    reaches_outside = True
    ref: Reference
    value: str | bool | int | float

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return context.job.browser_acts

    def run(self, context: ToolContext) -> str:
        text = self.value if isinstance(self.value, str) else str(self.value).lower()
        acted = _act(context, self.ref, Action("fill", text))
        return f"Filled {untrusted('page', acted.control)}"


class NoActionNeeded(Tool):
    """Call this before you answer if, having read the page, you find that the task needs no click
    this time."""

    name = "no_action_needed"

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return context.may_owe_action

    def run(self, context: ToolContext) -> str:
        if not context.has_read:
            raise Why.notRun.error("read the page first")
        context.owes_action = False
        context.progress.note(Why.noActionNeeded())
        return "Now give your answer. Do not say that you clicked anything."


def _with_page_after(verb: str, context: ToolContext, reference: str, action: Action) -> str:
    acted = _act(context, reference, action)
    done = f"{verb} {untrusted('page', acted.control)}"
    if acted.file_url:
        address = untrusted("page", acted.file_url)
        return f"{done}\nIt leads to a file. To read that, give browser_read this url:\n{address}"
    try:
        page = page_as_shown(context.web)
    except CatcronError as error:
        context.open_page = ""
        # Not an error result, or the model would do it again.
        return f"{done}\nThe page could not be read after it:\n{untrusted('page', str(error))}"
    context.open_page, context.open_urls = page.text, {page.url}
    return f"{done}\nThe page now:\n{page.for_model()}"


def _act(context: ToolContext, given: str, action: Action) -> Acted:
    """Whatever comes back may quote the page."""
    context.owes_action = context.may_owe_action
    reference = _reference_in(given, context.open_page)
    try:
        acted = context.web.engine.ask(PageAction(reference, action))
    except CatcronError as error:
        # A click whose next page did not load must not be made again.
        context.owes_action &= error.code in NOT_MADE
        raise CatcronError(error.code, untrusted("page", str(error))) from None
    # What is typed has mostly still to be sent.
    context.owes_action &= action.kind == "fill"
    return acted


def _reference_in(given: str, page: str) -> str:
    """Small models copy the whole mark. A name must be one control's alone."""
    if reference := re.match(r"[{\[ ]*(e\d+)\b", given):
        return reference[1]
    marks = list(_MARK.finditer(page))
    named = [mark for mark in marks if mark[2] == given.strip('“”" ')]
    if len(named) == 1:
        return named[0][1]
    some = "\n".join(f"{it[1]}: {it[2] or ''}" for it in (named or marks)[:CONTROLS_NAMED])
    cure = "Not run: no one control has that name. Call again, with a reference as ref."
    raise CatcronError("invalidParams", f"{untrusted('page', some)}\n{cure}" if some else cure)
