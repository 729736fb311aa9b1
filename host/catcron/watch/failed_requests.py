"""Telling a page that says its data did not come from a page that has changed."""

import re
from urllib.parse import urlsplit

from catcron.protocol.addresses import shown_address
from catcron.protocol.browser.tabs import FailedRequest, Load
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import TransientError
from catcron.protocol.host_names import site_of
from catcron.protocol.reasons import Why
from catcron.web import walls

_TROUBLE = re.compile(
    r"error|fail|unable|could ?n[o'’]t|can ?n?[o'’]t|unavailable|went wrong|try again|expired"
    r"|unauthori[sz]ed|(sign|log)[ -]?in|エラー|失敗|できません|ログイン|错误|失败|无法|登录"
    r"|fehler|erreur",
    re.IGNORECASE,
)


def names(load: Load) -> list[str]:
    return sorted({_name(each) for each in load.failures})


def check(load: Load, url: str, usual: list[str] | None, before: str, now: str) -> None:
    """For a part that differs. `usual` has those that failed when it last read well, if it has.

    Pages go on working while trackers fail, and while a guest is refused a member's data.
    """
    says_so = len(_TROUBLE.findall(now)) > len(_TROUBLE.findall(before))
    for failure in load.failures:
        is_own = site_of(urlsplit(failure.url).hostname or "") == site_of(
            urlsplit(url).hostname or ""
        )
        if usual is None:
            is_cause = is_own and says_so and len(now) < walls.WALL_CHARACTERS
        else:
            is_cause = _name(failure) not in usual and (is_own or says_so)
        if is_cause:
            raise _error(failure)


def _name(failure: FailedRequest) -> str:
    address = urlsplit(failure.url)
    return re.sub(r"\w*\d\w*", "0", f"{address.hostname}{address.path}")[:200]


def _error(failure: FailedRequest) -> CatcronError:
    address = shown_address(failure.url)
    if failure.status == 401:
        return walls.login_missing(failure.url, True)
    cause = Why.httpStatus(address, failure.status) if failure.status else Why.didNotAnswer(address)
    return (CatcronError if failure.status == 403 else TransientError)(
        "network", Why.dataFailed(cause)
    )
