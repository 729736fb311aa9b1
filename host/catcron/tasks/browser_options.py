"""Checking `browserHosts` and `browserActs`."""

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.host_names import is_public_suffix, typed_host
from catcron.protocol.tasks import Options


def tidy_browser_options(options: Options) -> None:
    hosts = map(_host, options.browser_hosts or [])
    options.browser_hosts = list(dict.fromkeys(hosts)) or None
    options.browser_acts = options.browser_acts or None


def check_browser_options(options: Options, script_id: str | None) -> None:
    if script_id and options.browser_hosts:
        raise CatcronError("forbidden", "browserHosts: a script's task has those of its @connect")
    if script_id and options.folder:
        raise CatcronError("forbidden", "folder: a script's task has its script's folder")
    if not script_id and options.browser_acts and not options.browser_hosts:
        raise CatcronError("invalidParams", "browserActs: name the sites in browserHosts")


def check_new_hosts(options: Options, before: Options | None) -> None:
    for host in set(options.browser_hosts or []).difference(
        (before and before.browser_hosts) or []
    ):
        if is_public_suffix(host):
            raise _not_one_host(host)


def _host(typed: str) -> str:
    try:
        return typed_host(typed)
    except ValueError:
        raise _not_one_host(typed) from None


def _not_one_host(typed: str) -> CatcronError:
    return CatcronError(
        "invalidParams", f"browserHosts: “{clip(typed)}” is not one host, such as example.com"
    )
