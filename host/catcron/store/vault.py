"""The system keyring, which may be missing, locked or hung."""

import itertools
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import TypeVar

import keyring
from keyring.errors import InitError, KeyringLocked, NoKeyringError

from catcron.protocol.failures import Excused, NoKeyring
from catcron.protocol.jobs.keyring import ReadSecrets, RemoveSecrets, SavePassword
from catcron.protocol.reasons import Why, Words
from catcron.retry import within
from catcron.rpc.client import Client
from catcron.store.key_marks import is_marked, mark, unmark
from catcron.system import credentials

T = TypeVar("T")

SERVICE = "catcron"
READ_SECONDS = 10
# Time for a person to answer the keyring's prompt.
WRITE_SECONDS = 25
PART_CHARACTERS = 1000


class NotKept(Excused):
    """The keyring is switched off, or cannot hold this secret. Another try would not help."""


def read(entry: str, seconds: float = READ_SECONDS) -> str | None:
    return _ask(lambda: keyring.get_password(SERVICE, entry), seconds)


def save(entry: str, key: str) -> None:
    if fault := credentials.secret_fault(key):
        raise NotKept("keyring", fault)

    def save_and_read() -> str | None:
        keyring.set_password(SERVICE, entry, key)
        return keyring.get_password(SERVICE, entry)

    if _ask(save_and_read, WRITE_SECONDS) != key:
        raise NotKept("keyring", "the system keyring is switched off: it did not keep the key")
    mark(entry)


def save_in_parts(entry: str, text: str) -> None:
    """For what may not fit one entry on Windows. A kill half way leaves it garbled."""
    starts = range(0, len(text), PART_CHARACTERS)
    for number, start in enumerate(starts):
        save(_part(entry, number), text[start : start + PART_CHARACTERS])
    for unused in reversed(_later_parts(entry)[len(starts) - 1 :]):
        remove(unused)


def read_in_parts(entry: str) -> str:
    return "".join(read(each) or "" for each in [entry, *_later_parts(entry)])


def _part(entry: str, number: int) -> str:
    return f"part {number} of {entry}" if number else entry


def _later_parts(entry: str) -> list[str]:
    return list(itertools.takewhile(is_marked, (_part(entry, n) for n in itertools.count(1))))


def save_all(keys: Mapping[str, str]) -> None:
    """If one is refused, those saved before it get their old values back."""
    before = {entry: read(entry) for entry in keys if is_marked(entry)}
    with ExitStack() as undo:
        for entry, key in keys.items():
            save(entry, key)
            if (old := before.get(entry)) is None:
                undo.callback(remove, entry)
            else:
                undo.callback(save, entry, old)
        undo.pop_all()


def remove(entry: str) -> bool:
    def delete() -> bool:
        if existed := keyring.get_password(SERVICE, entry) is not None:
            keyring.delete_password(SERVICE, entry)
        return existed

    for part in reversed(_later_parts(entry)):
        remove(part)
    existed = _ask(delete, WRITE_SECONDS)
    unmark(entry)
    return existed


def read_job(job: ReadSecrets, engine: Client) -> dict[str, str | None]:
    return {entry: read(entry) for entry in job.entries}


def save_password_job(job: SavePassword, engine: Client) -> bool:
    # First, since a keyring that answers too late may still have taken it.
    mark(job.entry)
    try:
        save(job.entry, job.password)
    except (NoKeyring, NotKept):
        unmark(job.entry)
        return False
    return True


def remove_job(job: RemoveSecrets, engine: Client) -> bool:
    return sum(map(remove, job.entries)) > 0


def _ask(request: Callable[[], T], seconds: float) -> T:
    credentials.keep_on_this_machine()
    hung = Why.keyringHung(seconds)
    try:
        return within(seconds, request, Excused("keyring", hung))
    except Excused:
        raise
    except KeyringLocked:
        problem: Words = Why.keyringLocked()
    except (NoKeyringError, InitError):
        raise NoKeyring("keyring", Why.noKeyring(Why.startKeyring())) from None
    except Exception as error:
        # Back ends raise errors of their own, whose text might quote the key.
        problem = f"the system keyring failed ({type(error).__name__})"
    raise Excused("keyring", problem)
