"""Whether a run that failed is tried again, and when."""

from catcron.protocol.tasks import Outcome, Run, Task

# For a script that names its own time.
SHORTEST_WAIT_MS = 5000


def next_try_at(task: Task, run: Run, outcome: Outcome, now: int) -> int | None:
    """None if this try is the last, as it is when the next slot would come first."""
    attempt = run.attempt or 1
    if outcome.status != "error" or outcome.cut_short or run.acted:
        return None
    if outcome.retry_at is not None:
        time = max(outcome.retry_at, now + SHORTEST_WAIT_MS)
    elif task.retry and attempt <= task.retry.times:
        time = now + int(task.retry.delay_seconds * 1000 * 2 ** (attempt - 1))
    else:
        return None
    return time if task.nextruntime is None or time < task.nextruntime else None
