"""Counting one request's tokens and cost as it goes, so that a reply that never ends counts too."""

import msgspec

from catcron.models.exchange import BYTES_A_TOKEN, Listener
from catcron.models.prices import Price
from catcron.protocol.tasks import Usage

# Output is counted ahead of the stream, since each count is a commit and the worker may be killed
# between two. The lead is this many tokens, or this share of the reply if that is more.
LEAD_TOKENS = 100
LEAD_SHARE = 0.05


class Meter:
    """The server's own figures, plus an estimate of what it has not counted yet.

    Thinking that a server does not stream is counted only if the reply ends.
    """

    def __init__(self, price: Price | None, listener: Listener) -> None:
        self.reported = Usage()
        self._price = price
        self._listener = listener
        self._searches = 0
        self._unreported_input = 0
        self._written_bytes = 0
        # What the listener has been told so far.
        self._counted = Usage()

    def expect_input(self, tokens: int, searches: int = 0) -> None:
        self._unreported_input += tokens
        self._searches += searches
        self._count(self._total())

    def hear(self, written: str) -> None:
        """Raises if other requests have used up a budget since this one began."""
        self._written_bytes += len(written.encode(errors="replace"))
        if (output := self._total().output_tokens) > self._counted.output_tokens:
            lead = max(LEAD_TOKENS, int(output * LEAD_SHARE))
            self._count(self._total(lead), is_streaming=True)

    def report(self, tokens: Usage, searches: int | None = None, is_final: bool = False) -> None:
        """The server's running totals. Its output figure means little until it is final."""
        had_input = self.reported.total > self.reported.output_tokens
        if tokens.total > tokens.output_tokens and (is_final or not had_input):
            self._unreported_input = 0
        if is_final:
            self._written_bytes = 0
        self.reported = tokens
        self._searches = self._searches if searches is None else searches
        self._count(self._total())

    def refund(self) -> None:
        """The server refused the request, or never got it."""
        self._count(Usage())

    def refund_if_unanswered(self) -> None:
        """The server refused the request only after its answer had begun."""
        if not (self._written_bytes or self.reported.total):
            self._unreported_input = 0

    def close(self) -> None:
        """Take back the tokens that were counted ahead of the stream."""
        self._count(self._total())

    def _total(self, lead: int = 0) -> Usage:
        unreported = max(0, -(-self._written_bytes // BYTES_A_TOKEN) - self.reported.output_tokens)
        return self.reported + Usage(self._unreported_input, unreported + lead)

    def _count(self, total: Usage, is_streaming: bool = False) -> None:
        if self._price:
            total = msgspec.structs.replace(total, cost=self._price.of(total, self._searches))
        if total != self._counted:
            added, self._counted = total - self._counted, total
            self._listener.spend(added, streaming=total if is_streaming else None)
