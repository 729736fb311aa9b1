"""Reading a page with no login and no JavaScript."""

from catcron.agent.toolsets.built_in.tool import Offset, Tool, ToolContext
from catcron.web.pages import fetch_page


class WebFetch(Tool):
    """Fetch an http(s) address. A page comes as Markdown and a feed as its entries; JSON, XML
    and plain text come as they are. No login is used and no JavaScript is run."""

    name = "web_fetch"
    reaches_outside = True
    url: str
    offset: Offset = 0

    def run(self, context: ToolContext) -> str:
        page, context.has_read = fetch_page(context.web, self.url), True
        return page.for_model(self.offset)
