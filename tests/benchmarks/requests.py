"""`GM_xmlhttpRequest`, against a plain `fetch` of the same bytes in the extension's worker."""

import contextlib
import json
from collections import defaultdict

from tests.benchmarks.tools import compare, fresh_home
from tests.support.browsers import PlainChromium
from tests.support.notifications import in_worker
from tests.support.site import Reply, Site
from tests.support.stage import ON_SITE, Stage

ROUNDS = 4
SIZES = {"20 bytes": (20, 100), "4 MB": (4_000_000, 10)}
HEADER = ("@grant GM_xmlhttpRequest", "@connect other.test")
# A page's clock is coarse, so each sample is the mean of five requests.
TIMING = """(async (read) => {
    const url = %(url)s, times = [];
    await new Promise((resolve) => setTimeout(resolve, 300));
    for (let n = 0; n < %(count)d; n += 5) {
      const start = performance.now();
      for (let k = 0; k < 5; k++) if ((await read(url)).length !== %(size)d) throw new Error("cut");
      times.push((performance.now() - start) / 5);
    }
    return times;
})"""
PLAIN = '(async (url) => (await fetch(url, {credentials: "include"})).text())'
OURS = "(async (url) => (await GM.xmlHttpRequest({url})).responseText)"


def measure():
    with contextlib.ExitStack() as stack:
        home = stack.enter_context(fresh_home())
        site = stack.enter_context(contextlib.closing(Site()))
        browser = stack.enter_context(contextlib.closing(PlainChromium(home)))
        stage = Stage(home, browser, site)
        for name, (size, count) in SIZES.items():
            site.pages["/data"] = Reply(b"x" * size, headers={"Cache-Control": "no-store"})
            url = json.dumps(stage.url("/data", "other.test"))
            timing = TIMING % {"url": url, "count": count, "size": size}
            times = defaultdict(list)
            for _ in range(ROUNDS):
                for place in (ON_SITE, "@background"):
                    script = stage.install(
                        "timing", place, *HEADER, body=f"tell(await {timing}{OURS});"
                    )
                    tab = stage.open()
                    times[place] += stage.heard()
                    stage.shut(tab)
                    stage.host.call("script.remove", id=script["id"])
                times["plain"] += in_worker(browser, timing + PLAIN)
            for place, words in [(ON_SITE, "in a page"), ("@background", "in the background")]:
                yield compare(f"{name} {words}", times[place], "fetch", times["plain"])
