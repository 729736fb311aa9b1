"""When many tasks fail or recover together, as in an outage, a channel gets one message of them."""

from collections import defaultdict

from msgspec.structs import replace

from catcron.protocol.channels import ChannelMessage, Gathered, State
from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.store.outbox import OutboxTable, Parcel

TOLD_SINGLY = 3
BURST_MS = 60_000
GATHER_MS = 30_000
TOLD_IN_FULL = 10
MOST_PARTS = 500
# In the outbox, summaries form a line of their own.
LINE = ""
_HEADINGS = {"pause": Why.alsoPaused, "failure": Why.alsoFailed, "recovery": Why.alsoRecovered}


class Summaries:
    def __init__(self, outbox: OutboxTable) -> None:
        self._outbox = outbox
        # By channel and then task, when it last failed or recovered.
        self._recent: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def take(
        self, channel: str, task_id: str, message: ChannelMessage, state: State | None
    ) -> bool:
        """False if it goes by itself. What follows a task's part waits too, to keep their order."""
        now, outbox = message.time, self._outbox
        is_in_burst = state and self._count_others(channel, task_id, now) >= TOLD_SINGLY
        own = outbox.last_with(channel, LINE, task_id)
        if not (own or (is_in_burst and not outbox.last_with(channel, task_id))):
            return False
        if not state or message.files:  # A summary could be cut short before it.
            outbox.add(channel, LINE, replace(message, task_id=task_id), now + GATHER_MS)
            return True
        part = Gathered(task_id, message.run_id, message.title, clip(message.text, 300), state)
        last = outbox.last_with(channel, LINE, '"gathered":')
        if last and _is_open(last, now) and not (own and own.number > last.number):
            outbox.rewrite(last, _summary([*last.message.gathered, part], last.message.time))
        else:
            outbox.add(channel, LINE, _summary([part], now), now + GATHER_MS)
        return True

    def _count_others(self, channel: str, task_id: str, now: int) -> int:
        recent = self._recent[channel]
        recent.pop(task_id, None)
        count = sum(abs(now - time) < BURST_MS for time in recent.values())
        self._recent[channel] = dict([*recent.items(), (task_id, now)][-TOLD_SINGLY - 1 :])
        return count


def _is_open(summary: Parcel, now: int) -> bool:
    """One that is due may be on its way, and one that was tried may have been taken."""
    has_room = len(summary.message.gathered) < MOST_PARTS
    return has_room and summary.next_try > now + 1000 and not summary.tries


def _summary(parts: list[Gathered], time: int) -> ChannelMessage:
    """Past the first few, a task is only named, under its latest state."""
    latest = {it.task_id: it for it in parts[TOLD_IN_FULL:]}
    lines = [f"{it.title}: {it.text}" for it in parts[:TOLD_IN_FULL]]
    for state, words in _HEADINGS.items():
        names = [clip(it.title, 40) for it in latest.values() if it.state == state]
        lines += [words(", ".join(names)).text] if names else []
    title = Why.manyTasks(len({it.task_id for it in parts})).text
    is_failure = any(it.state != "recovery" for it in parts)
    return ChannelMessage(title, "\n\n".join(lines), time, is_failure, gathered=parts)
