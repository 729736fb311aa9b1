"""A task's numbers over time: for programs, for charts, and for spreadsheets."""

from collections import defaultdict
from datetime import UTC, datetime

import msgspec
from msgspec import Raw

from catcron.engine.results.handlers import Time
from catcron.protocol.results import Number, Sample, Trend
from catcron.protocol.structs import ById, Encoded
from catcron.rpc.slices import Sliced
from catcron.spreadsheet import csv_line
from catcron.store.series import SeriesTable
from catcron.tasks.callers import Caller
from catcron.tasks.catalog import Catalog
from catcron.tasks.clock import Clock
from catcron.tasks.trends import outline

CHART_POINTS = 800


class SeriesQuery(ById):
    since: Time = 0


def series(
    params: SeriesQuery, caller: Caller, catalog: Catalog, table: SeriesTable
) -> Sliced[dict[str, Encoded[list[Sample]]]]:
    found: dict[str, Encoded[list[Sample]]] = {}
    for each in table.of_task(catalog.require(caller, params.id).task.id):
        found[each.name] = Raw(msgspec.json.encode(table.samples(each, params.since)))
        yield
    return found


def trends(
    params: SeriesQuery, caller: Caller, catalog: Catalog, table: SeriesTable
) -> Sliced[list[Trend]]:
    """A number with no sample since then has no points."""
    task, found = catalog.require(caller, params.id).task, []
    for each in table.of_task(task.id):
        samples = table.samples(each, params.since)
        found.append(outline(task, each, samples, CHART_POINTS) or Trend(each.name, []))
        yield
    return found


def as_csv(
    params: SeriesQuery, caller: Caller, catalog: Catalog, table: SeriesTable, clock: Clock
) -> Sliced[str]:
    task = catalog.require(caller, params.id).task
    columns, zone = table.of_task(task.id), clock.zone_named(task.timezone)
    rows: defaultdict[int, dict[str, Number]] = defaultdict(dict)
    for each in columns:
        for time, number in table.samples(each, params.since):
            rows[time][each.name] = number
        yield
    lines = [csv_line(["time", *(each.name for each in columns)])]
    for time in sorted(rows):
        moment = datetime.fromtimestamp(time // 1000, UTC).astimezone(zone)
        lines.append(csv_line([moment.isoformat(), *(rows[time].get(it.name) for it in columns)]))
        yield
    return "".join(lines)
