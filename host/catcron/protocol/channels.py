"""Channels: their tables in the settings, what is sent to them, and the workers' jobs."""

import copy
import os
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from catcron.protocol.reasons import Reason, Why, Words
from catcron.protocol.structs import Data, Request

MAX_CHANNELS = 50
# Ends an address of which only the start is shown.
HIDDEN = "://…"

ChannelName = Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z", max_length=100)]
Location = Annotated[str, Meta(min_length=1, max_length=4000)]


class Channel(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """With neither `url` nor `folder`, its address is in the keyring."""

    url: Location | None = None
    folder: Location | None = None
    # Noted when the address goes into the keyring, so that a listing need not open that.
    service: Location | None = None
    failures: bool = False

    def __post_init__(self) -> None:
        if self.url and self.folder:
            raise ValueError("give `url` or `folder`, not both")
        if self.url and self.url.endswith(HIDDEN):
            raise ValueError("url: this is the address with its secret part left out")
        if self.folder and not os.path.isabs(os.path.expanduser(self.folder)):
            raise ValueError(Why.field("folder", Why.notFullPath()))

    @property
    def scheme(self) -> str | None:
        """The part of `url` that is no secret."""
        scheme, separator, _ = (self.url or "").strip().partition("://")
        return scheme if separator and scheme.isalnum() else None

    def masked(self) -> "Channel":
        shown = copy.copy(self)
        shown.url = self.url and f"{self.scheme or ''}{HIDDEN}"
        return shown


class ChannelEntry(Data):
    name: str
    failures: bool
    # Messages that are not sent yet.
    pending: int
    service: str | None = None
    folder: str | None = None
    # It came with an import, which carries no secret.
    needs_address: bool = False
    # Its address is kept in the settings file, and not in the keyring.
    in_file: bool = False
    # Why the latest try of a pending message failed.
    error: str | None = None
    reason: Reason | None = None


# What a message may tell of a task, when it has no result.
State = Literal["failure", "recovery", "pause"]


class Gathered(Data):
    """A task's message, as a part of a summary."""

    task_id: str
    run_id: str | None
    title: str
    text: str
    state: State


class ChannelMessage(Data):
    title: str
    text: str
    time: int
    is_failure: bool = False
    run_id: str | None = None
    # The full paths of what its run downloaded. Only a folder gets copies.
    files: list[str] = []
    gathered: list[Gathered] = []
    # Only if it waits among the summaries.
    task_id: str | None = None


class Shortfall(Data):
    """Why a try did not get the whole message to every target."""

    error: Words
    # The targets that lack some of it. Empty unless another target has it all.
    lagging: list[str] = []
    # The service may have refused this message's content, and so may take the next.
    blames_message: bool = False


class SendToService(Request[Shortfall | None]):
    wire_name = "channel.send"
    name: str
    # None if it is in the keyring.
    url: str | None
    message: ChannelMessage
    # What earlier tries got through.
    receipts: list[str] = []
    # Targets to leave out, because they still lack the task's previous message.
    lagging: list[str] = []


class KeepReceipt(Request[None]):
    """From a worker: a target has taken a part of the message."""

    wire_name = "channel.keepReceipt"
    receipt: str


class WriteNote(Request[None]):
    wire_name = "channel.writeNote"
    folder: str
    message: ChannelMessage


class TakeAddress(Request[str]):
    """Check an address. The answer is the name of its service."""

    wire_name = "channel.takeAddress"
    name: str
    url: str
    into_keyring: bool


def keyring_entry(channel_name: str) -> str:
    return f"channel:{channel_name}"
