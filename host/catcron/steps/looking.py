"""A worker's side of a step: what is on the page, and where."""

from selectolax.lexbor import LexborNode

from catcron import figures
from catcron.protocol.addresses import shown_address
from catcron.protocol.browser.actions import Spot
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import LookFor, Sight
from catcron.protocol.reasons import Why, Words, words_of
from catcron.protocol.targets import Candidate, Doubt, Target
from catcron.rpc.client import Client
from catcron.steps import checks
from catcron.targets import clues, renamed, rows
from catcron.targets.locator import Locator
from catcron.targets.matching import CANDIDATES
from catcron.targets.page import Thing
from catcron.targets.scene import Lost, Scene, of_shown
from catcron.watch import items
from catcron.watch.extract import too_long
from catcron.web import walls
from catcron.web.visible import text_of


def look_for(job: LookFor, engine: Client) -> Sight:
    if job.page.truncated:
        raise too_long()
    scene = of_shown(job.page)
    if job.target:
        sight = _find(job, job.target, scene)
    else:
        text = text_of(scene.top)
        is_there = not job.text or checks.is_said(job.text, text, job.is_affirmed)
        sight = Sight("there" if is_there else "absent", text="" if job.text else text)
        sight.problem = None if is_there else Why.textMissing(job.text)
    is_found = sight.presence == "there" and (job.target or job.text)
    sight.wall = None if is_found else _wall(scene)
    return sight


def _find(job: LookFor, target: Target, scene: Scene) -> Sight:
    locator = Locator(
        scene,
        str(job.occurrence),
        job.learned,
        is_for_acting=job.is_control,
        with_candidates=job.with_candidates,
        is_any_record=job.is_any_record,
    )
    try:
        nodes = [node for node in locator.find(target) if scene.page.thing_at(node)]
        if job.is_control and len(nodes) > 1:
            several = filter(None, map(scene.page.thing_at, nodes[:CANDIDATES]))
            raise locator.lost(Why.severalMatch(target.title()), [*several])
    except Lost as lost:
        is_unsure = target.selector or locator.is_in_doubt(target)
        doubt = _in_frame(lost.doubt, job.frame)
        sight = Sight("unsure" if is_unsure else "absent", problem=words_of(lost), doubt=doubt)
        sight.choices = _choices(job, target, scene) if job.with_choices else []
        return sight
    if (thing := scene.page.thing_at(nodes[0]) if nodes else None) is None:
        return Sight("absent", problem=Why.noMatch(target.title()), doubt=Doubt([]))
    # CSS names the very element. Anything else names a thing, of which the control is meant.
    node = nodes[0] if target.selector else (thing.control or thing.elements[-1]).node
    sight = Sight("there", _spot(scene, thing, node), learned=locator.learned)
    if job.read_as:
        try:
            _read(job, scene, nodes, sight)
        except CatcronError as error:
            return Sight("unsure", problem=words_of(error))
    return sight


def _choices(job: LookFor, target: Target, scene: Scene) -> list[Candidate]:
    found = [
        Candidate(noted.title, clues.place_in_words(scene.page, thing), Target(clues=noted))
        for thing, noted in renamed.possible(scene.page, target)
    ]
    return _in_frame(Doubt(found), job.frame).candidates


def _in_frame(doubt: Doubt, frame: str | None) -> Doubt:
    for each in doubt.candidates if frame else []:
        each.selector = None
        if each.target and each.target.clues:
            each.target.clues.frame = frame
    return doubt


def _spot(scene: Scene, thing: Thing, node: LexborNode) -> Spot:
    row = next((each for each in thing.outwards() if rows.is_row(scene.page, each)), thing)
    ids = [each.mem_id for each in scene.elements]
    return Spot(ids.index(node.mem_id), ids.index(row.node.mem_id))


def _read(job: LookFor, scene: Scene, nodes: list[LexborNode], sight: Sight) -> None:
    sight.value = sight.text = text_of(nodes[0])
    if job.read_as == "number":
        sight.value, sight.text, _ = figures.read(sight.text, scene.language)
    elif job.read_as == "items":
        found = items.of_parts(scene, nodes, are_items=len(nodes) > 1, is_xml=False)
        sight.value = [each.as_data() for each in found]
        sight.text = "\n".join(" ".join(each.values()) for each in sight.value)


def _wall(scene: Scene) -> Words | None:
    if walls.is_robot_check(scene.title, text_of(scene.top)):
        return words_of(walls.robot_check(scene.url, True))
    if walls.asks_for_code(scene.top):
        return Why.asksForCode(shown_address(scene.url))
    if walls.is_sign_in_page(scene.top, scene.title):
        return words_of(walls.login_missing(scene.url, True))
    return None
