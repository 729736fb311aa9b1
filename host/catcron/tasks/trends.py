"""A task's numbers, as few points as a chart can show."""

import itertools
from operator import itemgetter

from catcron.protocol.results import Sample, Trend
from catcron.protocol.tasks import Task
from catcron.store.series import WATCHED, Series
from catcron.store.tables import Store
from catcron.tasks.clock import DAY_MS, Clock

SPARK_DAYS = 30
SPARK_POINTS = 60


def trend_of(task: Task, store: Store, clock: Clock) -> Trend | None:
    """Of its first number, for a small line."""
    since = clock.now() - SPARK_DAYS * DAY_MS
    for series in store.series.of_task(task.id):
        if trend := outline(task, series, store.series.samples(series, since), SPARK_POINTS):
            return trend
    return None


def outline(task: Task, series: Series, samples: list[Sample], most_points: int) -> Trend | None:
    if not samples:
        return None
    trend = Trend(series.name, _thinned(samples, most_points), series.text)
    if series.name == WATCHED and task.watch and (when := task.watch.when):
        trend.below, trend.above = when.below, when.above
    return trend


def _thinned(samples: list[Sample], most_points: int) -> list[Sample]:
    """The first, the last, and the lowest and the highest of each stretch."""
    if len(samples) <= most_points:
        return samples
    size = -(-len(samples) * 2 // most_points)
    stretches = (samples[at : at + size] for at in range(0, len(samples), size))
    peaks = ((min(it, key=itemgetter(1)), max(it, key=itemgetter(1))) for it in stretches)
    return sorted({samples[0], *itertools.chain.from_iterable(peaks), samples[-1]})
