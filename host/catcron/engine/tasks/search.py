"""Finding a page of tasks, without holding the engine however many there are."""

import unicodedata
from typing import NamedTuple

from catcron.rpc.slices import Sliced
from catcron.scripts.registry import Registry
from catcron.store.reports import Listing, Reports


class FoundTasks(NamedTuple):
    total: int
    ids: list[str]


def find_tasks(
    reports: Reports,
    registry: Registry,
    listing: Listing,
    limit: int,
    offset: int = 0,
    text: str = "",
) -> Sliced[FoundTasks]:
    """`text` is a task's whole id, or a part of its name or its script's."""
    off = [script.id for script in registry.all() if not script.enabled]
    if not text:
        batches = reports.entries(reports.members(listing, off, limit, offset))
        return FoundTasks(
            reports.count(listing, off), [each.id for batch in batches for each in batch]
        )
    wanted = _folded(text)
    owners, found = set(), []
    for script in registry.all():
        if any(wanted in _folded(name) for name in (script.name, *script.names.values())):
            owners.add(script.id)
        yield
    for batch in reports.entries(reports.members(listing, off)):
        found += [
            each.id
            for each in batch
            if each.id == wanted or each.owner in owners or wanted in _folded(each.name)
        ]
        yield
    return FoundTasks(len(found), found[offset : offset + limit])


def _folded(text: str) -> str:
    """The same whatever its case and width."""
    return unicodedata.normalize("NFKC", text).casefold()
