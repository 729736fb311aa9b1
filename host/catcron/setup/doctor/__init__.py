"""Checks of the whole set-up. Each failure comes with its cure."""

from typing import Literal

from catcron.protocol.structs import Data


class Finding(Data):
    status: Literal["ok", "warning", "failure"]
    subject: str
    message: str
    cure: str | None = None
