"""What `catcron script add` says, and asks, before it installs."""

from typing import Any

from catcron.cli.inputs import confirm
from catcron.cli.output import note, warn
from catcron.cli.wording import warn_of

_ESCALATIONS = {
    "grants": "asks for more grants: {}",
    "matches": "runs on more sites: {}",
    "connects": "connects to more hosts: {}",
    "liftedExcludes": "no longer keeps off: {}",
    "requires": "downloads and runs code from: {}",
    "background": "now runs in the background",
    "crontab": "runs on a new schedule: {}",
    "frames": "now runs in a page's frames too",
    "storageName": "opens its values to every script with @storageName {}",
}


def confirm_review(review: dict[str, Any], yes: bool) -> None:
    warn_of(review["exposure"])
    for warning in review["header"]["warnings"]:
        warn(warning)
    _explain_lineage(review)
    if review["escalation"]:
        _explain_escalation(review)
    joins_others = review["sharesWith"] and (review["escalation"] or not review["installed"])
    if joins_others:
        note(f"It can read and change the values of: {', '.join(review['sharesWith'])}")
    _explain_losses(review)
    loses = review["dropsCrontab"] or review["replacesEdits"] == "yes"
    if (review["escalation"] or joins_others or loses) and not yes:
        confirm("Install it?")


def connects_in_words(header: dict[str, Any]) -> list[str]:
    wide = {host: f"every site under {host}" for host in header.get("openConnects", [])}
    wide["*"] = "every site"
    return [wide.get(host, host) for host in header["connects"]]


def _explain_losses(review: dict[str, Any]) -> None:
    if review["dropsCrontab"]:
        warn("it no longer has a @crontab, so its task is paused. The task keeps its runs")
    if review["replacesEdits"]:
        edits = "the edits" if review["replacesEdits"] == "yes" else "any edits"
        note(
            f"It replaces {edits} that you made in the dashboard. To get that text back: "
            f"catcron script source {review['installed']['id']} --earlier"
        )


def _explain_lineage(review: dict[str, Any]) -> None:
    version = review["header"]["version"]
    if old := review["renamed"]:
        warn(
            f"its @name or @namespace has changed, so it does not replace “{old['name']}”, which "
            f"keeps its tasks, values and files. To stop that: catcron script disable {old['id']}"
        )
    if review["standing"] == "older":
        warn(f"version {version} is older than the installed {review['installed']['version']}")
    elif review["standing"] == "identical":
        note("Its text is the same as the installed script's.")
    # A file is being edited, and nobody raises its version at each save.
    elif review["standing"] == "sameVersion" and "://" in review["origin"]:
        note(f"Version {version} is installed already, but its text differs.")


def _explain_escalation(review: dict[str, Any]) -> None:
    escalation, earlier = review["escalation"], review["installed"]["origin"]
    note(f"This update of “{review['header']['name']}”")
    if anywhere := [it for it in escalation["matches"] if it in review["header"]["everySite"]]:
        note(f"  may run on every site, because of {', '.join(anywhere)}")
    for field, words in _ESCALATIONS.items():
        if found := escalation[field]:
            note("  " + words.format(", ".join(found) if isinstance(found, list) else found))
    if escalation["otherOrigin"]:
        note(f"  comes from {review['origin']}, not from {earlier or 'pasted text'}")
