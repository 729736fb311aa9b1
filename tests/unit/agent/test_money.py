"""The limits in dollars, and counting a reply that never ends."""

import contextlib

import pytest

from catcron.archive.settings import additions
from catcron.engine.models.budgets import Budgets
from catcron.models.prices import price_of
from catcron.protocol.errors import CatcronError
from catcron.protocol.models import Model
from catcron.protocol.settings import DEFAULT_MODEL
from catcron.protocol.tasks import Usage
from tests.support.model import ScriptedModel, call, refuse, say
from tests.support.model_chat import ScriptedChat

DAY = 24 * 3_600_000
# $3.00 on claude-opus-4-1, at $75 for a million tokens out.
DEAR = say("ok").but(usage={"input_tokens": 0, "output_tokens": 40_000})
# The stream breaks after half of it, which is 10,000 tokens at three bytes each.
LONG = "x" * 60_000


def statuses(bench, task, count):
    return [bench.run(task).status for _ in range(count)]


def spend_elsewhere(bench, dollars):
    budgets = Budgets(bench.store.usage, bench.clock, bench.settings)
    budgets.spend(bench.create("other"), Usage(1, cost=dollars))


def test_the_default_model_has_a_price():
    assert price_of(Model(DEFAULT_MODEL)).of(Usage(10**6), searches=0) > 0


def test_by_default_a_day_stops_at_five_dollars_and_a_month_at_fifty(bench, model):
    model.script(*[DEAR] * 18)
    task = bench.create(modelId="claude-opus-4-1", dailyTokenLimit=10**9)
    for _ in range(8):
        assert statuses(bench, task, 3) == ["success", "success", "skipped"]
        bench.clock.time += DAY
    assert statuses(bench, task, 2) == ["success", "skipped"]

    bench.clock.time += 22 * DAY
    assert "$50 a month" in bench.run(task).error
    bench.clock.time += DAY
    assert bench.run(task).status == "success"


def test_none_lifts_one_limit_and_leaves_the_other(bench, model):
    spend_elsewhere(bench, 60)
    bench.set(monthly_cost_limit="none")
    assert "$5 a day" in bench.run().error
    bench.set(daily_cost_limit="none")
    assert bench.run().status == "success"
    with pytest.raises(CatcronError, match="daily_cost_limit"):
        bench.set(daily_cost_limit="never")


def test_an_import_lifts_a_limit_only_where_no_task_runs_under_it():
    lifted = {"daily_cost_limit": "none"}
    assert additions(lifted, {}, has_tasks=False) == ({("daily_cost_limit",): "none"}, [])
    added, (warning,) = additions(lifted, {}, has_tasks=True)
    assert (added, "daily_cost_limit" in warning) == ({}, True)


@pytest.mark.parametrize(
    "reply", [say(LONG), call("opfs_write", content=LONG)], ids=["text", "call"]
)
@pytest.mark.parametrize(
    ("api", "server"), [("anthropic", ScriptedModel), ("openai", ScriptedChat)]
)
def test_streams_that_break_count_and_pass_the_limit_by_one_request(bench, api, server, reply):
    with contextlib.closing(server()) as model:
        prices = {"price_input": 0, "price_output": 40}
        entry = {"name": "m", "base_url": model.url, "api": api, **prices}
        bench.set(daily_cost_limit=1, models={"m": entry}, default_model="m")
        model.script(*[reply.but(fault="drop")] * 9)

        run = bench.run()

    assert "$1 a day" in run.error
    each = run.usage.cost / len(model.requests)
    assert 0.39 < each < 0.81
    assert 1 <= run.usage.cost < 1 + each


def test_the_server_s_count_replaces_the_estimate_and_a_refused_request_is_free(bench, model):
    model.script(refuse(401), say(LONG).but(usage={"input_tokens": 7, "output_tokens": 9}))
    assert bench.run().usage.total == 0
    assert bench.store.usage.since(bench.clock.today(), None) == []
    assert bench.run().usage.counts == (7, 9, 0, 0)


def test_a_reply_is_cut_only_when_others_have_used_up_the_limit(bench, model):
    bench.set(daily_cost_limit=0.01)
    model.script(say(LONG), say(LONG))
    assert bench.run().result == LONG

    bench.set(daily_cost_limit=1)
    task = bench.create()
    spend = bench.store.usage.add

    def spend_beside(day, spender, usage):
        bench.store.usage.add = spend
        spend_elsewhere(bench, 1)
        spend(day, spender, usage)

    bench.store.usage.add = spend_beside
    run = bench.run(task)

    assert (run.status, "$1 a day" in run.error) == ("error", True)
    assert run.usage.output_tokens < 11_000
