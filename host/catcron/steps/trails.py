"""Making steps of what a model did: noting each action, and leaving out its looking about."""

import re
from contextlib import suppress
from itertools import groupby

from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import (
    ComposeJob,
    ComposeTrail,
    DescribeControl,
    LookFor,
    NoteAction,
)
from catcron.protocol.reasons import Why
from catcron.protocol.recording import Draft, Trace
from catcron.protocol.steps import ExpectStep
from catcron.rpc.client import Client
from catcron.steps import checks, composing, controls, looking
from catcron.text import folded

_CHOOSING = re.compile(
    r"\b(each|any|all|if|unless|only|whichever|which|that (is|are|has|have)|cheapest|best|newest"
    r"|latest|due)\b|なら|場合|すべて|それぞれ|如果|所有|每[个一本项]",
    re.IGNORECASE,
)


def note_action(job: NoteAction, engine: Client) -> Trace:
    """A control that cannot be named is left without clues, and then no steps are made."""
    trace = job.trace
    with suppress(CatcronError):
        if job.element is not None:
            described = DescribeControl(job.before, job.element)
            trace.gesture.control = controls.describe(described, engine)
        if job.after and job.after.status < 400 and (control := trace.gesture.control):
            trace.check = checks.proposed(job.before, job.after)
            sight = looking.look_for(LookFor(job.after, control.target, is_control=True), engine)
            trace.is_control_gone = sight.presence == "absent" and not sight.wall
    return trace


def compose(job: ComposeTrail, engine: Client) -> Draft:
    kept = _without_looking(job.trail)
    actions = [each for each in kept if each.gesture.kind != "open"]
    for each in actions:
        # Steps would pass over the last two in silence.
        if each.gesture.control is None or each.gesture.control.kind in ("code", "blank"):
            raise Why.trailHasGap.error(each.name)
    draft = _composed(kept, engine)
    effects = [at for at, it in enumerate(kept) if it.gesture.kind != "open" and not it.is_link]
    if (
        effects and actions[-1].is_link and kept[effects[-1]].check
    ):  # Or its failure would not show.
        upto = _composed(kept[: effects[-1] + 1], engine).steps
        draft.steps.insert(len(upto), _check(kept[effects[-1]]))
    draft.steps.append(_check(actions[-1]))
    dropped = [it for it in job.trail if it.is_link and not any(it is each for each in kept)]
    draft.omitted += [Why.linkLeftOut(each.name) for each in dropped]
    draft.took_judgement = bool(_CHOOSING.search(job.prompt)) or any(
        _is_chosen(each, folded(job.prompt)) for each in actions
    )
    return draft


def _composed(traces: list[Trace], engine: Client) -> Draft:
    gestures = [each.gesture for each in traces]
    return composing.compose(ComposeJob(gestures, [each.url for each in gestures]), engine)


def _check(last: Trace) -> ExpectStep:
    if last.check:
        return ExpectStep(text=last.check)
    if last.is_control_gone and last.gesture.control:
        return ExpectStep(target=last.gesture.control.target, gone=True)
    raise Why.trailHasNoCheck.error()


def _is_chosen(action: Trace, prompt: str) -> bool:
    """It typed a text, or used a row, that the prompt does not name."""
    gesture = action.gesture
    noted = gesture.control and gesture.control.target.clues
    typed = gesture.value if gesture.kind == "fill" else None
    said = [noted and noted.row_title, typed not in ("true", "false") and typed]
    return any(folded(str(each)) not in prompt for each in said if each)


def _without_looking(trail: list[Trace]) -> list[Trace]:
    """Each action that has an effect, with the shortest way to it.

    Some sites check in by a plain link, so the links that come after all else are kept too.
    """
    does = [it.gesture.kind != "open" and not it.is_link for it in trail]
    last = max((at for at, is_effect in enumerate(does) if is_effect), default=-1)
    does[last + 1 :] = [it.is_link for it in trail[last + 1 :]]
    kept: list[Trace] = []
    way: list[Trace] = []
    for is_effect, group in groupby(zip(does, trail, strict=True), lambda pair: pair[0]):
        traces = [trace for _, trace in group]
        if is_effect:
            kept += [*_shortest(way, traces[0]), *traces]
        way = [] if is_effect else traces
    return kept


def _shortest(way: list[Trace], goal: Trace) -> list[Trace]:
    """From the last page that was opened, with no round trips."""
    short: list[Trace] = []
    for trace in [*way, goal]:
        if trace.gesture.kind == "open":
            short = []
        left_from = [it.gesture.url if it.is_link else None for it in short]
        has_come_back = trace.gesture.url in left_from and trace.gesture.kind != "open"
        short = (
            [*short[: left_from.index(trace.gesture.url)], trace]
            if has_come_back
            else [*short, trace]
        )
    return short[:-1]
