"""Results in a real page, in each browser."""

import contextlib
import json

from tests.support.host import ROOT, until
from tests.support.model import ScriptedModel, call, say
from tests.support.stage import TASK


def test_a_listener_s_value_comes_back_from_run_and_to_a_result_listener(stage):
    body = """
      const api = CAT.agent.task, task = await make(), heard = [], circle = {};
      circle.circle = circle;
      const values = {text: "猫\\ud83d", data: {n: [0]}, nothing: undefined, node: circle};
      await api.addListener(task.id, async ({input}) => {
        if (input === "throw") throw new Error("no");
        return values[input];
      });
      const brief = ({status, result, data, error}) => ({status, result, data, error});
      const runs = [];
      for (const input of [...Object.keys(values), "throw"]) {
        runs.push(brief(await api.run(task.id, {input})));
      }
      await new Promise((resolve) =>
        api.addResultListener(task.id, (run) => heard.push(brief(run)) === 5 && resolve()));
      return [runs, heard];
    """
    runs, heard = stage.ask(TASK, body=body)
    assert runs == heard
    assert runs == [
        {"status": "success", "result": "猫\ufffd"},
        {"status": "success", "data": {"n": [0]}},
        {"status": "success"},
        {"status": "success"},
        {"status": "error", "error": "no"},
    ]


def test_a_crontab_script_s_value_is_its_run_s_result(stage):
    stage.install("Checker", "@crontab @manual", body="return Promise.resolve('checked in');")
    assert stage.host.run(stage.task("Checker"))["result"] == "checked in"


def test_a_callback_that_outlives_its_run_is_not_joined_by_another(stage):
    body = """
      const api = CAT.agent.task, task = await make("slow", {timeoutSeconds: 1});
      const first = Promise.withResolvers();
      let calls = 0;
      await api.addListener(task.id, () => (calls++ ? "second" : first.promise));
      const runs = [await api.run(task.id)];
      await api.update(task.id, {timeoutSeconds: 60});
      runs.push(await api.run(task.id));
      first.resolve();
      await sleep(0);
      runs.push(await api.run(task.id));
      return runs.map(({status, error, result}) => [status, error ?? result]);
    """
    assert stage.ask(TASK, body=body) == [
        ["error", "timed out after 1 s (timeoutSeconds)"],
        ["skipped", "the callback of an earlier run was still going in the page"],
        ["success", "second"],
    ]


def test_the_price_alert_logs_each_price_and_speaks_only_below_its_threshold(stage):
    source = (ROOT / "docs/examples/price-alert.user.js").read_text("utf-8")
    assert len(source.partition("==/UserScript==\n")[2].strip().splitlines()) <= 15
    log = stage.home.state / "engine.log"

    def notifications():
        return set(stage.browser.in_extension("chrome.notifications.getAll()"))

    with contextlib.closing(ScriptedModel()) as model:
        stage.host.call("model.add", id="scripted", name="claude-test", baseUrl=model.url)
        stage.host.call("model.setDefault", id="scripted")
        stage.host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
        kettle = stage.site.url("/kettle")
        stage.install_source(source.replace("https://shop.example.com/kettle", kettle))
        task, before = stage.task("Kettle price"), notifications()
        for price in (64.5, 49.9):
            stage.site.pages["/kettle"] = f"<h1>Kettle</h1><p>${price}</p>"
            model.script(call("web_fetch", url=kettle), say(json.dumps({"price": price})))
            assert stage.host.run(task)["data"] == {"price": price}
            until(lambda price=price: f"The kettle costs {price}" in log.read_text("utf-8"))
        assert len(until(lambda: notifications() - before)) == 1
