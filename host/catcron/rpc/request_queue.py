"""The messages that a connection has read and not yet dealt with, and which of them is next.

They go in the order of their arrival, until one sender has a backlog. Then the others pass it,
and senders with backlogs take turns. A sender's own messages always keep their order.
"""

import itertools
import math
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from catcron.rpc.messages import Envelope
from catcron.rpc.slices import Sliced

# The senders that are not scripts. No request passes an earlier bare one, which may have installed
# or disabled its script.
BARE, ANSWERS = object(), object()
BACKLOG = 8
MAX_MESSAGES = 100_000
MAX_BYTES = 64 * 1024 * 1024


@dataclass(slots=True)
class Item:
    message: Envelope
    size: int
    sender: Hashable
    # What is called in the end, whatever wraps the call.
    method: str
    number: int = 0
    begun: Sliced[object] | None = None


class RequestQueue:
    def __init__(self) -> None:
        self._lanes: dict[Hashable, deque[Item]] = {}
        self._numbers = itertools.count()
        self._count = self._bytes = 0

    def __bool__(self) -> bool:
        return self._count > 0

    @property
    def is_full(self) -> bool:
        return self._count >= MAX_MESSAGES or self._bytes >= MAX_BYTES

    def add(self, item: Item) -> None:
        item.number = next(self._numbers)
        self._lane_for(item).append(item)

    def put_back(self, item: Item) -> None:
        self._lane_for(item).appendleft(item)

    def take(self, bare_may_pass: bool) -> Item:
        """Unless `bare_may_pass`, a bare request sees the effect of every earlier one."""
        sender = next(iter(self._lanes)) if len(self._lanes) == 1 else self._choose(bare_may_pass)
        lane = self._lanes.pop(sender)
        item = lane.popleft()
        if lane:
            self._lanes[sender] = lane  # At the back.
        self._count -= 1
        self._bytes -= item.size
        return item

    def abandon(self) -> list[Sliced[object]]:
        """Drop what is left, and give the work that had begun."""
        lanes, self._lanes, self._count, self._bytes = self._lanes, {}, 0, 0
        return [lane[0].begun for lane in lanes.values() if lane[0].begun]

    def _lane_for(self, item: Item) -> deque[Item]:
        self._count += 1
        self._bytes += item.size
        return self._lanes.setdefault(item.sender, deque())

    def _choose(self, bare_may_pass: bool) -> Hashable:
        heads = {sender: lane[0].number for sender, lane in self._lanes.items()}
        barrier = heads.get(BARE, math.inf)
        ready = [sender for sender in heads if heads[sender] <= barrier or sender is ANSWERS]
        if BARE in heads and not bare_may_pass and set(ready) - {BARE, ANSWERS}:
            ready.remove(BARE)
        brief = [sender for sender in ready if sender is ANSWERS or not self._has_backlog(sender)]
        return min(brief, key=heads.__getitem__) if brief else ready[0]

    def _has_backlog(self, sender: Hashable) -> bool:
        lane = self._lanes[sender]
        return len(lane) > BACKLOG or lane[0].begun is not None
