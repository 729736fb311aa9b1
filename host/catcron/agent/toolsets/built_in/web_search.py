"""Search through SearXNG or Tavily, for any model."""

from typing import Annotated, Literal

import httpx2
import msgspec

from catcron.agent.toolsets.built_in.tool import Tool, ToolContext
from catcron.models.keys import key_for
from catcron.models.search import search_address, search_keys
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.failures import Offline
from catcron.protocol.models import Search
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Usage
from catcron.text import part
from catcron.web.fetch import SECONDS, Reach, fetch
from catcron.web.hosts import host_of
from catcron.web.proxies import client_for_secrets

RESULTS = 10
Period = Literal["any", "day", "week", "month", "year"]
# US dollars for a basic search, without a plan.
TAVILY_PRICE = 0.008


class _Hit(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    # Tavily's name for it, and SearXNG's.
    published_date: str | None = None
    published: str | None = msgspec.field(default=None, name="publishedDate")

    def in_words(self) -> str:
        date = self.published_date or self.published
        lines = (
            self.title,
            self.url,
            date and f"Published: {clip(date)}",
            clip(self.content or "", 500),
        )
        return "\n".join(filter(None, lines))


class _Found(msgspec.Struct):
    results: list[_Hit]
    # From SearXNG: the name of each engine that failed, and why.
    unresponsive_engines: list[list[str | bool | None]] = []


class WebSearch(Tool):
    """Search the web. Gives the title, address, date and an excerpt of the best results."""

    name = "web_search"
    reaches_outside = True
    query: str
    period: Annotated[Period, msgspec.Meta(description="Only results this recent.")] = "any"

    @classmethod
    def is_offered(cls, context: ToolContext) -> bool:
        return isinstance(context.search, Search)

    def run(self, context: ToolContext) -> str:
        search = context.search
        assert isinstance(search, Search)
        if context.searches >= (limit := context.job.settings.web_search_max_uses):
            raise CatcronError("limitExceeded", f"a run may search {limit} times")
        context.searches += 1
        is_hosted = search.service == "tavily"
        try:
            hits = self._ask_tavily(search) if is_hosted else self._ask_searxng(search)
        except CatcronError as error:
            context.progress.note(Why.searchFailed(error))
            raise
        if cost := (TAVILY_PRICE * is_hosted if search.price is None else search.price):
            context.progress.spend(Usage(cost=cost))
        entries = [hit.in_words() for hit in hits[:RESULTS]]
        return part("\n\n".join(entries) or "No results.", 0, source="web search")

    @property
    def _span(self) -> dict[str, str]:
        return {} if self.period == "any" else {"time_range": self.period}

    def _ask_searxng(self, search: Search) -> list[_Hit]:
        address = search_address(search)
        url = httpx2.URL(
            f"{address}/search", params={"q": self.query, "format": "json", **self._span}
        )
        # The user chose this address, so it may be a private one.
        host = [host_of(address)]
        try:
            body = fetch(str(url), Reach(only=host, private=host)).content
            found = msgspec.json.decode(body, type=_Found)
        except (CatcronError, msgspec.DecodeError) as error:
            problem = f"SearXNG must be up and have json in search.formats: {error}"
            if isinstance(error, Offline):
                raise Offline(problem) from None
            raise CatcronError("network", problem) from None
        if found.unresponsive_engines and not found.results:
            failures = ", ".join(": ".join(map(str, row[:2])) for row in found.unresponsive_engines)
            raise Why.enginesFailed.error(clip(failures, 300))
        return found.results

    def _ask_tavily(self, search: Search) -> list[_Hit]:
        address, keys = search_address(search), search_keys(search)
        headers = {"Authorization": f"Bearer {key_for(address, keys, SECONDS)}"}
        try:
            with client_for_secrets(address, timeout=SECONDS, headers=headers) as http:
                asked = {"query": self.query, "max_results": RESULTS, **self._span}
                if self.period in ("day", "week"):
                    asked["topic"] = "news"  # Only those come with their dates.
                response = http.post(f"{address}/search", json=asked)
            if response.is_success:
                return msgspec.json.decode(response.content, type=_Found).results
        except (httpx2.HTTPError, msgspec.DecodeError) as error:
            raise CatcronError("network", f"{address}: {clip(str(error), 200)}") from None
        # Its own words are left out, since they might quote the key.
        status = response.status_code
        advice = {
            400: "the query must have 1 to 400 characters",
            401: f"for another key, {keys.remedy}",
            **dict.fromkeys([403, 429, 432, 433], "check your plan's limits"),
        }.get(status, "try again later")
        raise Why.httpRefusal.error(address, status, advice)
