"""Finding things again in the next version of real apps, and what one search costs.

CATCRON_PAIRS names the pairs to run, and CATCRON_MISSES=1 lists each miss.
"""

import gc
import os
import statistics
import time
from collections import Counter

import msgspec

from catcron.protocol.browser.tabs import ShownHtml
from catcron.targets import clues, matching
from catcron.targets.page import Page
from catcron.targets.scene import of_shown
from catcron.watch import jobs
from catcron.web import markup
from tests.benchmarks import captures
from tests.benchmarks.real_apps import PAIRS

WAYS = ("catcron", "best score wins", "recorded CSS", "XPath")
CARD = """<li class="card x{n}"><div><h3><a href="/p/{n}">Product number {n}</a></h3></div>
<div class="meta"><span>{n} reviews</span><b>${n}.99</b><time>{n} days ago</time></div>
<p>In stock</p><button>Buy</button></li>"""
TOP = """<h1>Shop</h1><dl><dt>Orders today</dt><dd id=a>12</dd></dl><div><span id=b>$64.00</span>
<i>4.5 stars</i><i>new</i></div><button id=c>Check out</button><h2>All products</h2><ul>"""


def scene_of(capture, without=None):
    scene = of_shown(msgspec.convert(capture["page"], ShownHtml))
    elements = scene.elements
    if without is not None:
        elements[without].remove(recursive=False)
    return scene


def thing_at(scene, number):
    return None if number is None else scene.page.thing_at(scene.elements[number])


def is_right(page, found, truth, kind):
    """The same element but for wrappers, or one in the other with four fifths of its text."""
    if not found or not truth or not found.overlaps(truth):
        return False
    if kind == "control" and (found.control or truth.control):
        return found is truth or (
            not (found.control and truth.control) and found.size == truth.size
        )
    lengths = sorted(len(page.text(each, each.size)) for each in (found, truth))
    return lengths[0] >= 0.8 * lengths[1]


def answers(scene, noted, recorded):
    ours = noted and matching.find(scene.page, [noted])
    best = noted and matching.shortlist(scene.page, [noted])[0]
    by_path = [thing_at(scene, recorded[way]) for way in ("css", "xpath")]
    return dict(zip(WAYS, [ours, best, *by_path], strict=True))


def outcomes(pair):
    """Each is a way, what came of it, and the case in words."""
    for screen, (old, new) in zip(pair.screens, captures.of_pair(pair), strict=True):
        before, after = scene_of(old), scene_of(new)
        for thing, was, now in zip(screen.things, old["things"], new["things"], strict=True):
            picked, truth = thing_at(before, was["at"]), thing_at(after, now["at"])
            noted = picked and clues.describe(before.page, picked, thing.kind == "control")
            case = f"{screen.name} / {thing.name}"
            found = answers(after, noted, now)
            for way, it in found.items():
                if thing.new is None:
                    yield way, "misled" if it else "left", _said(after, case, it)
                else:
                    verdict = "right" if is_right(after.page, it, truth, thing.kind) else "wrong"
                    yield way, verdict if it else "stopped", _said(after, case, it)
            if thing.new is not None:
                said = picked and before.page.text(picked)
                likeliest = matching.shortlist(after.page, [noted], said) if noted else []
                likeliest.append(found["catcron"])
                is_listed = any(is_right(after.page, it, truth, thing.kind) for it in likeliest)
                yield "catcron", "listed" if is_listed else "unlisted", case
            for removal in now["removals"]:
                less = scene_of(new, removal["gone"])
                for way, it in answers(less, noted, removal).items():
                    yield way, "misled" if it else "left", _said(less, f"{case}, removed", it)


def _said(scene, case, thing):
    return f"{case}: <{thing.tag}> {scene.page.text(thing)[:70]!r}" if thing else case


def share(counts, way, verdict, *others):
    part, whole = counts[way, verdict], sum(counts[way, each] for each in (verdict, *others))
    return f"{part}/{whole} ({part / whole:.1%})"


def measure():
    for name in os.environ.get("CATCRON_PAIRS", " ".join(PAIRS)).split():
        pair, counts = PAIRS[name], Counter()
        for way, verdict, case in outcomes(pair):
            counts[way, verdict] += 1
            is_miss = way == "catcron" and verdict not in ("right", "left", "listed")
            if is_miss and os.environ.get("CATCRON_MISSES"):
                yield f"  {verdict}: {case}"
        yield f"{name} {' to '.join(pair.versions)}{', held out' * pair.held_out}"
        for way in WAYS:
            yield (
                f"  {way}: right {share(counts, way, 'right', 'wrong', 'stopped')}, "
                f"wrong {share(counts, way, 'wrong', 'right', 'stopped')}, "
                f"another used when it is gone {share(counts, way, 'misled', 'left')}"
            )
        yield f"  among the five candidates: {share(counts, 'catcron', 'listed', 'unlisted')}"


def measure_speed():
    """From the parsed page to the answer, with no text that an earlier round has seen."""
    jobs.prepare(None, None)
    wanted = {
        "a card's price": (".x7 b", False),
        "a card's button": (".x7 button", True),
        "a labelled value": ("#a", False),
        "a bare price": ("#b", False),
        "a lone button": ("#c", True),
    }
    for elements in (5000, 50_000):

        def top(round_, count=elements // 10):
            numbers = [7, *range((round_ + 1) * count, (round_ + 2) * count - 1)]
            return markup.parse(TOP + "".join(CARD.format(n=n) for n in numbers)).body

        for at, (name, (selector, is_control)) in enumerate(wanted.items()):
            page = Page(body := top(0))
            noted = clues.describe(page, page.thing_at(body.css_first(selector)), is_control)
            times = []
            for round_ in range(1, 8):
                body = top(10 * at + round_)
                del page
                gc.collect()
                start = time.process_time()
                found = matching.find(page := Page(body), [noted])
                times.append((time.process_time() - start) * 1000)
                assert found is page.thing_at(body.css_first(selector))
                del found
            yield f"{elements:,} elements, {name}: {statistics.median(times):.0f} ms of CPU"
