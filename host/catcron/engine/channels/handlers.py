"""Channels. No method returns an address, and only a worker touches the keyring."""

import re

from catcron.engine.channels.courier import Courier
from catcron.engine.models.key_handlers import forget_key
from catcron.engine.workers.pool import Workers
from catcron.protocol.channels import (
    Channel,
    ChannelEntry,
    ChannelMessage,
    Location,
    TakeAddress,
    keyring_entry,
)
from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.jobs.keyring import KEYRING_SECONDS, ReadSecrets, RemoveSecrets
from catcron.protocol.reasons import Why, text_and_reason
from catcron.protocol.structs import convert
from catcron.protocol.tasks import Named
from catcron.store.key_marks import is_marked
from catcron.store.outbox import OutboxTable
from catcron.store.reports import Reports
from catcron.store.settings import Changes, SettingsFile
from catcron.tasks.clock import Clock

_NOWHERE: dict[str, object] = {"url": None, "folder": None, "service": None}


class NewChannel(Named):
    url: Location | None = None
    folder: Location | None = None
    failures: bool | None = None
    # Keep the address in the settings file, on a machine with no keyring.
    in_file: bool | None = None


def list_all(file: SettingsFile, outbox: OutboxTable) -> list[ChannelEntry]:
    return [_entry(name, channel, outbox) for name, channel in file.current().channels.items()]


async def add(
    params: NewChannel, file: SettingsFile, workers: Workers, outbox: OutboxTable, courier: Courier
) -> ChannelEntry:
    """What is not given stays as it is in a channel of that name."""
    name, url, folder = params.name, params.url, params.folder
    # Not quoted, since an address may have been given in its place.
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise Why.badChannelName.error(at="name")
    convert({"url": url, "folder": folder}, Channel)
    before = file.current().channels.get(name)
    if not (url or folder or before):
        raise CatcronError("invalidParams", "url: give it, or a folder")
    file.require_sound()
    in_file = bool(before and before.url) if params.in_file is None else params.in_file
    if before and not (url or folder):
        url = await _address_to_move(name, before, in_file, workers)
    keys: dict[str, object] = {}
    if params.failures is not None:
        keys["failures"] = params.failures or None
    if url:
        # The file must be able to take the change before the keyring's address is replaced.
        file.rehearse(_changes(name, keys | _NOWHERE | {"service": "not yet known"}))
        job = TakeAddress(name, url.strip(), into_keyring=not in_file)
        service = await workers.run(job, KEYRING_SECONDS)
        keys |= _NOWHERE | ({"url": job.url} if in_file else {"service": service})
    elif folder:
        keys |= _NOWHERE | {"folder": folder}
    file.change(_changes(name, keys))
    courier.try_again(name)
    channel = file.current().channels[name]
    if not _uses_keyring(channel) and (work := forget_key(keyring_entry(name), workers)):
        await work
    return _entry(name, channel, outbox)


async def test(params: Named, file: SettingsFile, courier: Courier, clock: Clock) -> None:
    channel = file.current().channels.get(params.name)
    if channel is None:
        raise CatcronError("notFound", f"name: there is no channel “{clip(params.name)}”")
    message = ChannelMessage("catcron", f"The channel “{params.name}” works.", clock.now())
    await courier.send(params.name, channel, message)
    courier.try_again(params.name)


async def remove(params: Named, file: SettingsFile, workers: Workers, courier: Courier) -> bool:
    channel = file.current().channels.get(params.name)
    if channel is None:
        return False
    removal: Changes = {("channels", params.name): None}
    file.rehearse(removal)
    if is_marked(entry := keyring_entry(params.name)):
        await workers.run(RemoveSecrets([entry]), KEYRING_SECONDS)
    file.change(removal)
    courier.try_again(params.name)
    return True


def tasks_using(params: Named, reports: Reports) -> list[str]:
    return reports.delivering_to(params.name)


async def _address_to_move(
    name: str, channel: Channel, in_file: bool, workers: Workers
) -> str | None:
    """The address that it has, if that is now to be kept in the other place."""
    if not in_file:
        return channel.url
    if not _uses_keyring(channel):
        return None
    entry = keyring_entry(name)
    if not (url := (await workers.run(ReadSecrets([entry]), KEYRING_SECONDS)).get(entry)):
        raise Why.channelHasNoAddress.error(name)
    return url


def _changes(name: str, keys: dict[str, object]) -> Changes:
    return {("channels", name, key): value for key, value in keys.items()}


def _uses_keyring(channel: Channel) -> bool:
    return bool(channel.service) and not (channel.url or channel.folder)


def _entry(name: str, channel: Channel, outbox: OutboxTable) -> ChannelEntry:
    error, reason = text_and_reason(outbox.latest_error(name))
    return ChannelEntry(
        name,
        channel.failures,
        outbox.count(name),
        service=channel.service or channel.scheme,
        folder=channel.folder,
        needs_address=not (channel.url or channel.folder or channel.service),
        in_file=bool(channel.url),
        error=error,
        reason=reason,
    )
