"""A worker's side of keeping scripts' passwords in the keyring."""

from catcron.protocol.failures import NoKeyring
from catcron.protocol.password_jobs import ReadPasswords, RemovePassword, SavePassword
from catcron.rpc.client import Client
from catcron.store import key_marks, vault


def read(job: ReadPasswords, engine: Client) -> dict[str, str | None]:
    return {entry: vault.read(entry) for entry in job.entries}


def save(job: SavePassword, engine: Client) -> bool:
    # First, since a keyring that answers too late may still have taken it.
    key_marks.mark(job.entry)
    try:
        vault.save(job.entry, job.password)
    except (NoKeyring, vault.NotKept):
        key_marks.unmark(job.entry)
        return False
    return True


def remove(job: RemovePassword, engine: Client) -> None:
    vault.remove(job.entry)
