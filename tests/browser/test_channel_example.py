"""The example that delivers a digest, from its script in a browser to its channels without one."""

import contextlib
import json

from tests.support.browsers import PlainChromium
from tests.support.host import ROOT, until
from tests.support.model import call, say, search


def test_the_digest_is_delivered_with_the_browser_closed_and_no_news_is_silence(
    home, host, model, site
):
    site.pages["/hook"] = "ok"
    host.call("channel.add", name="phone", url=f"json://127.0.0.1:{site.port}/hook", inFile=True)
    host.call("channel.add", name="notes", folder="~/Notes")
    home.catcron("script", "add", ROOT / "docs/examples/news-to-phone.user.js")
    with contextlib.closing(PlainChromium(home)):
        (task,) = until(lambda: host.call("task.list"))
    host = home.host()
    until(lambda: not host.call("engine.status")["browsers"])
    model.script(call("nothing_to_report"), search("batteries") + say("Sodium cells are cheaper."))

    quiet, _ = host.run(task), host.run(task)

    assert (quiet["status"], quiet["quiet"], quiet.get("deliveries")) == ("success", True, None)
    until(lambda: [each["status"] for each in host.runs(task)[0]["deliveries"]] == ["sent"] * 2)
    (post,) = (json.loads(visit.body) for visit in site.visits)
    assert (post["title"], post["message"]) == ("Battery news", "Sodium cells are cheaper.")
    (note,) = home.path.glob("Notes/* Battery news *.md")
    assert note.read_text().endswith("\nSodium cells are cheaper.\n")
