"""The real apps' pages as the extension copies them, with the truth as numbers of elements."""

import hashlib
import json
import shutil
import subprocess

from playwright.sync_api import sync_playwright

from tests.benchmarks.real_apps.common import CACHE
from tests.support.host import ROOT

PAGE_CODE = "\n".join(
    (ROOT / "extension-shim/page" / f"{name}.js").read_text()
    for name in ("elements", "controls", "snapshot", "reading")
)
# Release 0.1.0's picker, whose CSS is one of the baselines.
OLD_PICKER = "58efbfc:extension-shim/picker/selectors.js"
CAPTURE = """
  const {root, elements} = takeSnapshot(document.body, []);
  const number = (it) => (elements.includes(it) ? elements.indexOf(it) : null);
  const pathOf = (it) => {
    if (!it.parentElement) return "/html";
    const alike = [...it.parentElement.children].filter((each) => each.localName === it.localName);
    const step = `*[local-name()="${it.localName}"][${alike.indexOf(it) + 1}]`;
    return `${pathOf(it.parentElement)}/${step}`;
  };
  const follow = ({css, xpath}) => ({
    css: number(document.querySelector(css)),
    xpath: number(document.evaluate(xpath, document, null, 9).singleNodeValue),
  });
  const without = (gone, recorded) => {
    const place = new Comment();
    gone.replaceWith(place);
    const found = follow(recorded);
    place.replaceWith(gone);
    return {gone: number(gone), ...found};
  };
  const withWrappers = (it) => {
    const outer = it.parentElement;
    const isWrapper = outer !== document.body && outer.children.length === 1
      && outer.textContent.trim() === it.textContent.trim();
    return isWrapper ? withWrappers(outer) : it;
  };
  return {
    page: describePage(asMarkup(root), 1e7),
    things: things.map(([it, row, recorded]) => recorded ? {
      at: number(it), ...follow(recorded),
      removals: [it && withWrappers(it), row].filter(Boolean).map((at) => without(at, recorded)),
    } : {at: number(it), css: catcronSelectors().selectorFor(it), xpath: pathOf(it)}),
  };
"""


def of_pair(pair):
    """For each screen, its old and its new capture. They are kept until the truth changes."""
    sites = sorted((ROOT / "tests/benchmarks/real_apps").rglob("*.py"))
    inputs = [PAGE_CODE, CAPTURE, repr(pair.screens), *(each.read_text() for each in sites)]
    file = CACHE / f"{pair.name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]}.json"
    if not file.exists():
        file.write_text(json.dumps(_capture(pair)))
    return json.loads(file.read_text())


def _capture(pair):
    picker = subprocess.check_output(["git", "show", OLD_PICKER], cwd=ROOT, text=True)
    code = f"(things) => {{ {PAGE_CODE}\n{picker}\n{CAPTURE} }}"

    def element(page, selector):
        return selector and page.locator(selector).element_handle()

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        olds, news = [], []
        with pair.visit("old", browser) as show:
            for screen in pair.screens:
                page = show(screen)
                olds.append(page.evaluate(code, [[element(page, t.old)] for t in screen.things]))
        with pair.visit("new", browser) as show:
            for screen, old in zip(pair.screens, olds, strict=True):
                page = show(screen)
                things = [
                    [element(page, thing.new), element(page, thing.row), recorded]
                    for thing, recorded in zip(screen.things, old["things"], strict=True)
                ]
                news.append(page.evaluate(code, things))
    return list(zip(olds, news, strict=True))
