"""Counting one request's tokens and their cost, as soon as the stream tells of them."""

from collections.abc import Callable

import msgspec

from catcron.models.prices import Price
from catcron.protocol.tasks import Usage


class Meter:
    def __init__(self, price: Price | None, spend: Callable[[Usage], None]) -> None:
        self.tokens = Usage()
        self.searches = 0
        self._price = price
        self._spend = spend
        self._cost = 0.0

    def read(self, tokens: Usage, searches: int = 0) -> None:
        """Take the totals so far. Below an earlier estimate, they give the difference back."""
        news = Usage.of_counts(
            new - old for new, old in zip(tokens.counts, self.tokens.counts, strict=True)
        )
        if self._price:
            cost = self._price.of(tokens, searches)
            news, self._cost = msgspec.structs.replace(news, cost=cost - self._cost), cost
        has_changed = (tokens, searches) != (self.tokens, self.searches)
        self.tokens, self.searches = tokens, searches
        if has_changed:
            self._spend(news)
