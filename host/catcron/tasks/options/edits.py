"""Telling what a script has changed in its task from what the user has, so that both stay."""

import hashlib
from collections.abc import Collection, Mapping
from itertools import combinations
from typing import Any, NamedTuple

import msgspec

from catcron.protocol.edits import Edits
from catcron.protocol.tasks import Options, Task
from catcron.store.tasks import Record
from catcron.tasks.options.rules import fingerprint

VALUES_REMEMBERED = 10
# Recovering an earlier call tries each subset of the options that differ.
MAX_OPTIONS_TO_RECOVER = 8

_FIELDS = dict(zip(Options.__struct_encode_fields__, Options.__struct_fields__, strict=True))


class Merge(NamedTuple):
    """The result of laying a script's new `create` under the user's edits."""

    # The options of the task, for `read_options`.
    options: dict[str, Any]
    edits: Edits
    undoes_an_edit: bool


def note_update(record: Record, options: Options, by_user: bool) -> None:
    """Call it before the task takes these options."""
    edits, before = _edits_of(record), _values(record.task)
    for name, value in _values(options).items():
        # A task that catcron paused may stay paused through an update of something else.
        if value == before[name] or (name == "enabled" and value == record.task.enabled):
            continue
        edits.asked.setdefault(name, digest(before[name]))
        first, *later = [*edits.replaced.pop(name, []), digest(before[name])]
        if by_user and digest(value) != first:
            edits.replaced[name] = [first, *later[-VALUES_REMEMBERED:]]


def changed_by_script(
    record: Record, changes: Mapping[str, Any], options: Options
) -> dict[str, Any]:
    """A script's `changes`, less the values that the user has replaced.

    A script repeats those when it sends all of its options again, or a copy of the task that it
    fetched earlier. `options` is what the changes would give.
    """
    replaced, values = _edits_of(record).replaced, _values(options)
    repeated = {name for name in replaced if digest(values.get(name)) in replaced[name]}
    if changes.keys() == {"enabled"} or changes.get("updatetime") == record.task.updatetime:
        repeated.discard("enabled")  # The script's own switch, and no repetition.
    return {name: value for name, value in changes.items() if name not in repeated}


def merge(record: Record, options: Options, given: Collection[str]) -> Merge:
    """`given` has the names of the options that the script's call spelt out."""
    is_sure = recover(record, options, given)
    edits, now, new = _edits_of(record), _values(record.task), _values(options)
    # A pause outlasts a new `create`, even if it was the script's own.
    edited = {name for name in [*edits.replaced, "enabled"] if now.get(name) != new.get(name)}
    kept = {name for name in edited if edits.asked.get(name) == digest(new[name])}
    return Merge(
        options=msgspec.to_builtins(new | {name: now[name] for name in kept}),
        edits=Edits(
            asked={name: edits.asked[name] for name in kept},
            replaced={name: edits.replaced[name] for name in kept & edits.replaced.keys()},
        ),
        undoes_an_edit=bool((edited - kept) & edits.replaced.keys()) or not is_sure,
    )


def count_changes(record: Record, options: Options) -> int:
    """How many options differ from those of the call that made the task."""
    asked, now = _edits_of(record).asked, _values(record.task)
    return sum(
        asked[name] != digest(value) if name in asked else now[name] != value
        for name, value in _values(options).items()
    )


def may_need_recovery(record: Record, options: Options) -> bool:
    """Quick, since a script repeats its `create` on every page load."""
    edits = record.ledger.edits
    return edits.is_partial if edits else _values(record.task) != _values(options)


def recover(record: Record, options: Options, given: Collection[str]) -> bool:
    """Complete the edits of a task that an earlier release stored. False if it had to guess.

    Of the script's last call there is only a fingerprint. Each option of that call is as the
    task has it, or as the new call has it, unless both the script and the user have changed it.
    Then the options that the new call leaves out are taken for the user's.
    """
    edits, ledger = _edits_of(record), record.ledger
    if not edits.is_partial:
        return True
    now, new = _values(record.task), _values(options)
    differing = [name for name in now if now[name] != new[name]]
    found = _subset_with(ledger.fingerprint, now, new, differing)
    guess = [name for name in differing if name not in given or name == "enabled"]
    for name in guess if found is None else found:
        edits.asked[name] = digest(new[name])
        # Without `edited`, the script may have made the change, and must be free to take it back.
        is_the_users = ledger.edited or name == "enabled"
        edits.replaced.setdefault(name, [edits.asked[name]] if is_the_users else [])
    is_sure = found is not None or not ledger.edited
    edits.is_partial = ledger.edited = False
    return is_sure


def _subset_with(
    wanted: str, now: dict[str, Any], new: dict[str, Any], names: list[str]
) -> tuple[str, ...] | None:
    """The names whose `new` values, put in place of those of `now`, give that fingerprint."""
    sizes = range(len(names), -1, -1) if len(names) <= MAX_OPTIONS_TO_RECOVER else [len(names)]
    for size in sizes:
        for subset in combinations(names, size):
            if _fingerprint(now | {name: new[name] for name in subset}) == wanted:
                return subset
    return None


def _edits_of(record: Record) -> Edits:
    ledger = record.ledger
    if ledger.edits is None:
        ledger.edits = Edits(is_partial=_fingerprint(_values(record.task)) != ledger.fingerprint)
    return ledger.edits


def _values(options: Options) -> dict[str, Any]:
    """A pause that catcron made is nobody's edit."""
    values = {name: getattr(options, field) for name, field in _FIELDS.items()}
    if isinstance(options, Task) and options.paused_reason:
        values["enabled"] = True
    return values


def _fingerprint(values: dict[str, Any]) -> str:
    return fingerprint(Options(**{_FIELDS[name]: value for name, value in values.items()}))


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:12]
