"""The earlier runs that a turn is told of."""

from catcron.protocol.jobs.turns import PastRun
from catcron.protocol.tasks import Task
from catcron.store.runs import RunTable

RUNS_RESUMED = 3
RUNS_RECALLED = 12


def past_runs(runs: RunTable, task: Task) -> list[PastRun]:
    """Runs that never reached the model are left out, so that a day offline erases nothing."""
    newest_first = [
        PastRun(run, runs.transcript(run.id) if age < RUNS_RESUMED else [])
        for age, run in enumerate(runs.newest_answered(task.id, RUNS_RECALLED))
        # An assistant may have told an earlier one what the user has not approved.
        if (run.starttime or 0) >= (task.approved_at or 0)
    ]
    return newest_first[::-1]
