"""What an assistant's task may do only once the user has agreed to it, as it then stands."""

from catcron.protocol.reasons import Why, text_and_reason
from catcron.protocol.steps import FillStep, every_step
from catcron.protocol.targets import Clues
from catcron.protocol.tasks import Options, Power, Task
from catcron.store.skills import WEB_SEARCH
from catcron.tasks.callers import Caller


def powers_of(task: Options) -> list[Power]:
    steps = [step for _, step in every_step(task.steps or [])]
    has: dict[Power, object] = {
        "logins": steps or task.browser_hosts or (task.watch and task.watch.browser),
        "acts": steps or task.browser_acts,
        "secrets": any(isinstance(step, FillStep) and step.secret for step in steps),
        "folder": task.folder,
        # Any other may be given scripts later.
        "skills": task.skills and task.skills != [WEB_SEARCH],
        "mcp": task.mcp,
    }
    return [power for power, is_used in has.items() if is_used]


def check_options(caller: Caller, options: Options, before: Task | None) -> None:
    if caller.kind != "user" and options.shared and not (before and before.shared):
        raise Why.onlyUserShares.error(at="shared")
    if caller.kind == "assistant" and (options.mode == "event" or options.tools):
        raise Why.onlyForScripts.error(at="tools" if options.tools else "mode")
    # The user would approve a clue by its title, which need not be what it finds.
    if caller.kind == "assistant" and any(it not in _clues(before) for it in _clues(options)):
        raise Why.onlyUserPicks.error(at="clues")


def check_run(caller: Caller, task: Task, given: str | None) -> None:
    """An input steers a run as a change to its prompt would."""
    if task.needs_approval:
        raise Why.notApproved.error()
    is_free = caller.may_change(task) and not task.approved_at
    if caller.kind == "assistant" and given is not None and not is_free:
        raise Why.inputNotApproved.error(at="input")


def follow_change(caller: Caller, task: Task, before: Task | None) -> None:
    """Pause or release an assistant's task that is about to be saved."""
    if not task.assistant:
        return
    powers = powers_of(task)
    if caller.kind == "user" and (task.enabled or not task.needs_approval):
        if task.needs_approval or (powers and not task.approved_at):
            task.needs_approval, task.approved_at = None, task.updatetime
        return
    if caller.kind == "user" or not (before and _is_no_more(task, before)):
        task.needs_approval = powers or (["history"] if task.approved_at else None)
    if task.needs_approval:
        _pause(task)
    elif before and before.needs_approval:
        task.paused_reason = task.paused_because = None


def follow_import(task: Task) -> None:
    """What has the same name here is not what the user approved there."""
    powers = powers_of(task) if task.assistant else []
    if {"secrets", "folder", "skills", "mcp"}.intersection(powers):
        task.needs_approval = powers
        _pause(task)


def _pause(task: Task) -> None:
    task.enabled = False
    task.paused_reason, task.paused_because = text_and_reason(Why.awaitsApproval())


def _is_no_more(task: Task, before: Task) -> bool:
    """It is the same, or only paused."""
    others = set(Options.__struct_fields__) - {"enabled"}
    is_same = all(getattr(task, name) == getattr(before, name) for name in others)
    return is_same and task.enabled <= before.enabled


def _clues(task: Options | None) -> list[Clues]:
    targets = [getattr(step, "target", None) for _, step in every_step((task and task.steps) or [])]
    targets += [task.watch.target, *task.watch.ignored()] if task and task.watch else []
    return [target.clues for target in targets if target and target.clues]
