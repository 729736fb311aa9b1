"""When many tasks fail or recover together, as in an outage, a channel gets one message of them."""

from collections import defaultdict

from catcron.protocol.channels import ChannelMessage, Gathered
from catcron.protocol.errors import clip
from catcron.protocol.reasons import Why
from catcron.store.outbox import OutboxTable

TOLD_SINGLY = 3
BURST_MS = 60_000
GATHER_MS = 30_000
TOLD_IN_FULL = 10
MOST_PARTS = 500
# In the outbox, summaries form a line of their own.
LINE = ""


class Summaries:
    def __init__(self, outbox: OutboxTable) -> None:
        self._outbox = outbox
        # By channel and then task, when it last failed or recovered.
        self._recent: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def take(self, channel: str, task_id: str, message: ChannelMessage, is_status: bool) -> bool:
        """False if it goes by itself. What follows a task's part joins too, to keep their order."""
        now = message.time
        is_in_burst = is_status and self._count_others(channel, task_id, now) >= TOLD_SINGLY
        may_join = is_in_burst and not self._outbox.last_in(channel, task_id)
        if message.files or not (may_join or self._outbox.mentions(channel, LINE, task_id)):
            return False
        text = clip(message.text, 300) if is_status else message.text
        part = Gathered(task_id, message.run_id, message.title, text, message.is_failure, is_status)
        last = self._outbox.last_in(channel, LINE)
        parts = last.message.gathered if last else []
        # One that is due may be on its way, and one that was tried may have been taken.
        if last and last.next_try > now + 1000 and not last.tries and len(parts) < MOST_PARTS:
            self._outbox.rewrite(last, _summary([*parts, part], last.message.time))
        else:
            self._outbox.add(channel, LINE, _summary([part], now), now + GATHER_MS)
        return True

    def _count_others(self, channel: str, task_id: str, now: int) -> int:
        recent = self._recent[channel]
        recent.pop(task_id, None)
        count = sum(abs(now - time) < BURST_MS for time in recent.values())
        self._recent[channel] = dict([*recent.items(), (task_id, now)][-TOLD_SINGLY - 1 :])
        return count


def _summary(parts: list[Gathered], time: int) -> ChannelMessage:
    """Past the first few, a task is only named, under its latest state."""
    in_full = [it for at, it in enumerate(parts) if at < TOLD_IN_FULL or not it.is_status]
    latest = {it.task_id: it for it in parts[TOLD_IN_FULL:] if it.is_status}
    lines = [f"{it.title}: {it.text}" for it in in_full]
    for is_failure, words in ((True, Why.alsoFailed), (False, Why.alsoRecovered)):
        names = [clip(it.title, 40) for it in latest.values() if it.is_failure == is_failure]
        lines += [words(", ".join(names)).text] if names else []
    title = Why.manyTasks(len({it.task_id for it in parts})).text
    is_failure = any(it.is_failure for it in parts)
    return ChannelMessage(title, "\n\n".join(lines), time, is_failure, gathered=parts)
