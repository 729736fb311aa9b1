"""Checks the truth against the apps: python -m tests.benchmarks.real_apps [NAME...]"""

import shutil
import sys
import time
from collections import Counter

from playwright.sync_api import sync_playwright

from tests.benchmarks.real_apps import PAIRS
from tests.benchmarks.real_apps.common import KINDS


def fault_of(page, selector):
    found = page.locator(selector)
    if found.count() != 1:
        return f"{selector} matches {found.count()} elements"
    return None if found.is_visible() else f"{selector} is not visible"


def faults(page, side, things):
    seen = []
    for thing in things:
        selector = getattr(thing, side)
        if selector is None:
            continue
        row = thing.row if side == "new" else None
        if fault := fault_of(page, selector) or (row and fault_of(page, row)):
            yield f"{thing.name}: {fault}"
            continue
        element = page.locator(selector).element_handle()
        if row and not page.locator(row).evaluate("(row, it) => row.contains(it)", element):
            yield f"{thing.name}: is outside its row"
        if element.evaluate("(it, seen) => seen.includes(it)", seen):
            yield f"{thing.name}: is the same element as another thing"
        seen.append(element)


def check(pair, browser):
    sound = True
    for side in ("old", "new"):
        start = time.monotonic()
        with pair.visit(side, browser) as show:
            for screen in pair.screens:
                for fault in faults(show(screen), side, screen.things):
                    print(f"{pair.name}, {side}, {screen.name}, {fault}")
                    sound = False
        print(f"{pair.name}: the {side} side took {time.monotonic() - start:.0f} s")
    things = [thing for screen in pair.screens for thing in screen.things]
    kinds = Counter(thing.kind for thing in things)
    print(
        f"{pair.name} {' to '.join(pair.versions)}: {len(things)} things",
        f"on {len(pair.screens)} screens ({', '.join(f'{kinds[k]} {k}s' for k in KINDS)});",
        f"{sum(t.row is not None for t in things)} in rows,",
        f"{sum(t.new is None for t in things)} gone",
    )
    return sound


with sync_playwright() as playwright:
    chromium = playwright.chromium.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
    )
    results = [check(PAIRS[name], chromium) for name in sys.argv[1:] or PAIRS]
sys.exit(not all(results))
