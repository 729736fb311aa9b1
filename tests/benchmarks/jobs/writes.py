"""What a job is meant to write, and the verdict on what was written."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Write:
    """One row's change. When meant, a key of None is any row and a value may be a test."""

    kind: str
    table: str
    key: int | None
    values: dict = field(default_factory=dict)
    free: tuple = ()
    needed: bool = True
    was: dict = field(default_factory=dict)

    def covers(self, made):
        if (self.kind, self.table) != (made.kind, made.table) or self.key not in (None, made.key):
            return False
        if not self.was.items() <= made.was.items():
            return False
        if self.kind == "changed" and made.values.keys() - self.free != self.values.keys():
            return False
        return all(
            meant(made.values.get(column)) if callable(meant) else meant == made.values.get(column)
            for column, meant in self.values.items()
        )


def added(table, **values):
    return Write("added", table, None, values)


def changed(table, key, free=(), was=None, **values):
    """These columns change and no others, except that the `free` ones may; `was` finds the row."""
    return Write("changed", table, key, values, tuple(free), was=was or {})


def deleted(table, key=None, **values):
    return Write("deleted", table, key, values)


def maybe(write):
    """A harmless side effect, which may happen any number of times."""
    return replace(write, needed=False)


def differences(before, after):
    for table, key in sorted(before.keys() | after.keys()):
        old, new = before.get((table, key)), after.get((table, key))
        if old is None:
            yield Write("added", table, key, new)
        elif new is None:
            yield Write("deleted", table, key, old)
        elif old != new:
            values = {column: value for column, value in new.items() if value != old[column]}
            yield Write("changed", table, key, values, was=old)


def verdict(meant, made):
    missing = [write for write in meant if write.needed]
    for each in made:
        if match := next((write for write in missing if write.covers(each)), None):
            missing.remove(match)
        elif not any(write.covers(each) for write in meant if not write.needed):
            return "wrong"
    return "nothing" if missing else "done"
