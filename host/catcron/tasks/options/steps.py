"""Checking `steps`, beyond what their types state."""

from catcron.protocol import templates
from catcron.protocol.addresses import has_login
from catcron.protocol.errors import CatcronError
from catcron.protocol.keys import read_key
from catcron.protocol.reasons import Why
from catcron.protocol.steps import (
    MAX_STEPS,
    FillStep,
    OpenStep,
    Path,
    PressStep,
    ReadStep,
    Step,
    every_step,
)
from catcron.protocol.tasks import Options
from catcron.tasks.options.watch import check_target
from catcron.web.hosts import host_of


def check_steps(steps: list[Step]) -> None:
    all_steps = list(every_step(steps))
    if len(all_steps) > MAX_STEPS:
        raise Why.tooManySteps.error(MAX_STEPS, at="steps")
    if not isinstance(steps[0], OpenStep):
        raise Why.openFirst.error(at="steps[0].do")
    known = set(templates.BUILT_IN)
    for path, step in all_steps:
        place = _place(path)
        check_target(f"{place}.target", getattr(step, "target", None))
        if isinstance(step, OpenStep):
            _check_address(f"{place}.url", step.url)
            _check_names(f"{place}.url", step.url, known)
        elif isinstance(step, FillStep) and isinstance(step.value, str):
            _check_names(f"{place}.value", step.value, known)
        elif isinstance(step, PressStep) and read_key(step.key) is None:
            raise Why.unknownKey.error(step.key, at=f"{place}.key")
        elif isinstance(step, ReadStep):
            if step.name in templates.BUILT_IN:
                raise Why.nameTaken.error(step.name, at=f"{place}.name")
            known.add(step.name)


def refuse_secrets(steps: list[Step]) -> None:
    for path, step in every_step(steps):
        if isinstance(step, FillStep) and step.secret:
            raise Why.scriptNamesSecret.error(at=f"{_place(path)}.secret")


def hosts_of(steps: list[Step]) -> list[str]:
    opened = (step.url for _, step in every_step(steps) if isinstance(step, OpenStep))
    return list(dict.fromkeys(map(host_of, opened)))


def what_is_watched(task: Options) -> object:
    """A watch with no address reads the page that the steps open, and ask for by typing."""
    if not task.watch or task.watch.url:
        return task.watch
    steps = [step for _, step in every_step(task.steps or [])]
    opened = [step.url for step in steps if isinstance(step, OpenStep)]
    return task.watch, opened, [step.value for step in steps if isinstance(step, FillStep)]


def _place(path: Path) -> str:
    return ".".join(f"steps[{number}]" for number in path)


def _check_address(place: str, url: str) -> None:
    """A placeholder cannot stand in the host, which is refused as no plain address."""
    try:
        host_of(url)
    except CatcronError:
        raise (Why.loginInAddress if has_login(url) else Why.notHttp).error(at=place) from None


def _check_names(place: str, text: str, known: set[str]) -> None:
    for name in templates.names_in(text):
        if name not in known:
            raise Why.unknownPlaceholder.error(name, at=place)
