"""Search through SearXNG, for a model whose server has no search of its own."""

import httpx2
import msgspec

from catcron.agent.toolsets.built_in.tool import Tool, ToolContext
from catcron.protocol.errors import CatcronError, clip
from catcron.text import part
from catcron.web.fetch import Reach, fetch
from catcron.web.hosts import host_of

RESULTS = 10


class _Hit(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Found(msgspec.Struct):
    results: list[_Hit]


class WebSearch(Tool):
    """Search the web. Gives the title, address and an excerpt of the best results."""

    name = "web_search"
    query: str

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return context.may_search and context.model.searxng_url is not None

    def run(self, context: ToolContext) -> str:
        if context.searches >= (limit := context.settings.web_search_max_uses):
            raise CatcronError("limitExceeded", f"a run may search {limit} times")
        context.searches += 1
        address = (context.model.searxng_url or "").rstrip("/").removesuffix("/search")
        url = httpx2.URL(f"{address}/search", params={"q": self.query, "format": "json"})
        # The user chose this address, so it may be a private one.
        host = [host_of(address)]
        try:
            body = fetch(str(url), Reach(only=host, private=host)).content
            hits = msgspec.json.decode(body, type=_Found).results
        except (CatcronError, msgspec.DecodeError) as error:
            raise CatcronError(
                "network", f"SearXNG must be up and have json in search.formats: {error}"
            ) from None
        entries = [
            f"{hit.title or ''}\n{hit.url or ''}\n{clip(hit.content or '', 500)}"
            for hit in hits[:RESULTS]
        ]
        return part("\n\n".join(entries) or "No results.", 0, source="web search")
