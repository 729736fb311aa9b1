"""Reading a rendered page with the user's logins."""

from catcron.agent.toolsets.built_in.tool import Offset, Tool, ToolContext
from catcron.web.pages import browse_page


class BrowserRead(Tool):
    """Open an address in the user's own browser, where they are logged in, and read the rendered
    page as Markdown. With a CSS selector, wait for the first element that matches and read only
    that."""

    name = "browser_read"
    reaches_outside = True
    url: str = ""
    selector: str = ""
    offset: Offset = 0

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return bool(context.job.browser_hosts)

    def run(self, context: ToolContext) -> str:
        # Opening the page again to read on would undo what has been done in it.
        stays = context.job.browser_acts and (self.offset or not self.url)
        page = browse_page(context.web, "" if stays else self.url, self.selector or None)
        return page.for_model(self.offset)
