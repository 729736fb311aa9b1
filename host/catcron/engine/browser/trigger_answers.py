"""What a page's answer to a trigger means for the run."""

import msgspec
from msgspec import Raw

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Outcome
from catcron.tasks.clock import YEAR_3000

MAX_VALUE_BYTES = 1_000_000
CLOSED = Outcome("error", Why.pageClosedInRun(), cut_short=True)


def outcome_of(answer: Raw | CatcronError) -> Outcome:
    if not isinstance(answer, CatcronError):
        return _success(answer)
    if answer.code == "notDelivered":
        return Outcome("notDelivered")
    if answer.code == "stillRunning":
        return Outcome("skipped", Why.callbackStillGoing())
    outcome = Outcome("error", str(answer), cut_short=answer.code == "disconnected")
    match answer.details:
        case {"retryAt": int(time) | float(time)} if 0 <= time < YEAR_3000:
            outcome.retry_at = int(time)
    return outcome


def _success(returned: Raw) -> Outcome:
    """The callback did its work, so a value that cannot be kept does not make the run fail."""
    if len(returned) > MAX_VALUE_BYTES:
        return Outcome("success", result="(The listener's value was over 1 MB, and was not kept.)")
    try:
        value = msgspec.json.decode(returned)
    except (msgspec.DecodeError, UnicodeError) as error:
        return Outcome("success", result=f"(The listener's value was not kept: {error}.)")
    if isinstance(value, str):
        return Outcome("success", result=value)
    return Outcome("success", data=value)
