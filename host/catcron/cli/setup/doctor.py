"""`catcron doctor`."""

from collections.abc import Iterator

import msgspec
import typer

from catcron.cli.output import AsJson, print_json, say
from catcron.setup.doctor import Finding
from catcron.setup.doctor.browser_side import check_browsers, check_host
from catcron.setup.doctor.engine_side import check_engine

_LABELS = {"ok": "ok", "warning": "warn", "failure": "FAIL"}


def doctor(as_json: AsJson = False) -> None:
    """Check the whole set-up, and give the cure for each fault. Exits 1 on a failure."""
    findings = []
    for finding in _examine():
        findings.append(finding)
        if not as_json:
            say(f"{_LABELS[finding.status]:4}  {finding.subject}: {finding.message}")
            if finding.cure:
                say(f"      {finding.cure}")
    if as_json:
        print_json(msgspec.to_builtins(findings))
    raise typer.Exit(1 if any(finding.status == "failure" for finding in findings) else 0)


def _examine() -> Iterator[Finding]:
    yield from check_browsers()
    yield (host := check_host())
    if host.status == "ok":
        yield from check_engine()
