"""Which runs are news, finding them again, and the numbers that outlive them."""

import asyncio

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catcron.agent.rendering import as_plain_text
from catcron.engine.results import feed_handlers, handlers
from catcron.protocol.reasons import Why
from catcron.protocol.tasks import Handover, Outcome
from catcron.rpc.slices import to_its_end
from catcron.spreadsheet import csv_line
from catcron.store import results, runs, series
from catcron.store.results import Wanted
from catcron.tasks.callers import USER
from catcron.tasks.trends import outline
from catcron.text import folded
from tests.support.world import DAY, HOUR, MINUTE

NUMBER_WATCH = {"url": "http://shop.test/", "as": "number"}


def end(world, task, status="success", **outcome):
    world.jump(MINUTE)
    world.run_now(task)
    world.tick()
    world.open_jobs[0].end(Outcome(status, **outcome))


def asker(world, **options):
    return world.create("@manual", mode="internal", **options)


def listed(world, **query):
    store = world.store
    parts = world.catalog, store.runs, store.results, store.reports
    found = asyncio.run(to_its_end(handlers.list_runs(handlers.RunQuery(**query), USER, *parts)))
    return list(map(msgspec.json.decode, found))


def feed(world, **query):
    work = feed_handlers.feed(feed_handlers.FeedQuery(**query), world.store, world.clock)
    return asyncio.run(to_its_end(work))


def numbers(world, task):
    table = world.store.series
    return {it.name: [value for _, value in table.samples(it)] for it in table.of_task(task.id)}


@pytest.mark.parametrize(
    ("options", "outcome", "is_news", "is_read"),
    [
        ({}, {"result": "Two letters"}, True, False),
        ({}, {"data": 0}, True, False),
        ({}, {"status": "error", "error": "no"}, True, False),
        ({"retry": {"times": 1}}, {"status": "error", "error": "no"}, True, True),
        ({"notifyOn": "error"}, {"result": "OK"}, True, True),
        ({}, {"result": "Done."}, False, True),
        ({}, {"result": " "}, False, True),
        ({}, {"quiet": True}, False, True),
        ({}, {"status": "skipped", "error": "why"}, False, True),
    ],
)
def test_what_is_news_and_what_is_unread(world, options, outcome, is_news, is_read):
    end(world, asker(world, **options), **outcome)
    assert listed(world)[-1]["read"] == is_read
    assert len(listed(world, news=True)) == is_news
    assert len(listed(world, unread=True)) == (not is_read)


def test_runs_are_listed_by_their_end_after_the_open_ones_and_pages_lose_none(world):
    slow, quick = asker(world, name="slow"), asker(world, name="quick")
    world.run_now(slow)
    world.tick()
    reminders = [world.create("@manual", mode="notice", name=f"{n}") for n in range(3)]
    for task in reminders:  # All in one millisecond.
        world.run_now(task)
    world.jump(MINUTE)
    world.open_jobs[0].end()
    world.run_now(quick)
    whole = listed(world)
    assert [run["taskName"] for run in whole] == ["quick", "slow", "2", "1", "0"]
    paged = listed(world, limit=1)
    while page := listed(world, limit=1, older_than=paged[-1]["id"]):
        paged += page
    assert paged == whole
    ended = whole[1]["endtime"]
    assert listed(world, since=ended + 1) == whole[:1]
    assert listed(world, before=ended + 1) == whole[1:]
    assert listed(world, task_id=slow.id, since=ended) == whole[1:2]


def test_a_clock_that_was_set_back_hides_no_run_from_a_span_of_time(world):
    task = asker(world)
    end(world, task, result="late")
    late = world.clock.wall
    world.jump(-DAY)
    end(world, task, result="early")
    assert [run["result"] for run in listed(world, since=late)] == ["late"]
    assert [run["result"] for run in listed(world, before=late)] == ["early"]


def test_a_search_finds_exactly_the_results_that_have_its_words(world, monkeypatch):
    monkeypatch.setattr(results, "ROWS_A_BATCH", 3)
    texts = [
        '100% "AND" a_b*',
        "ＡＩの価格は50円",
        "Straße [x]",
        "tea\npot NEAR(",
        "teapot",
        "a\0bcd",
    ]
    task = asker(world)
    for text in texts * 2:
        end(world, task, result=text)
    pieces = st.builds(
        lambda text, at, n: text[at:][:n], st.sampled_from(texts), *[st.integers(0, 9)] * 2
    )

    @settings(max_examples=150)
    @given(st.lists(pieces, min_size=1, max_size=2), st.booleans())
    def check(words, of_task):
        search = " ".join(words).upper()
        fits = [
            it
            for it in texts * 2
            if all(w in folded(it) for w in folded(search.replace("\0", " ")).split())
        ]
        found = listed(world, search=search, task_id=task.id if of_task else None)
        assert [run["result"] for run in found] == fits[::-1]

    check()


def test_a_trimmed_or_removed_run_leaves_the_search_and_its_numbers_stay(world, monkeypatch):
    monkeypatch.setattr(runs, "RUNS_KEPT", 2)
    task, database = asker(world), world.store.database
    for number in range(3):
        end(world, task, result=f"word{number}", data={"n": number, "ok": True, "s": "1"})
    assert [len(listed(world, search=f"word{number}")) for number in range(3)] == [0, 1, 1]
    assert numbers(world, task) == {"n": [0, 1, 2]}
    world.catalog.remove(USER, task.id)
    assert database.column("SELECT rowid FROM result_words WHERE result_words MATCH 'wor'") == []
    assert database.value("SELECT count(*) FROM samples") == 0


def test_marking_as_read_some_and_then_all(world, monkeypatch):
    monkeypatch.setattr(results, "ROWS_A_BATCH", 2)
    task, table = asker(world), world.store.results
    for number in range(6):
        end(world, task, result=f"{number}")
    list(handlers.mark_read(handlers.RunIds([listed(world)[1]["id"], "gone"]), table))
    assert [run["result"] for run in listed(world, unread=True)] == list("53210")
    list(handlers.mark_read(handlers.RunIds([]), table))
    assert table.count_unread() == 5
    list(handlers.mark_read(handlers.RunIds(), table))
    assert (table.count_unread(), next(table.find(Wanted(unread=True)))) == (0, [])


def test_the_feed_folds_repeats_and_quiet_runs_and_keeps_a_talkative_task_short(world):
    talker, other = asker(world, name="talker"), asker(world, name="other")
    for text in "AABA":
        end(world, other, result=text)
    end(world, other, quiet=True)
    world.jump(DAY)
    for number in range(8):
        end(world, talker, result=f"{number}")
    today, yesterday = feed(world, unfolded=[world.clock.today().replace(day=8)]).days
    assert [story.text for story in today.stories] == list("76543")
    assert [(each.task_name, each.count) for each in today.more] == [("talker", 3)]
    assert [(it.text, len(it.ids)) for it in yesterday.stories] == [("A", 1), ("B", 1), ("A", 2)]
    assert (yesterday.quiet, yesterday.quiet_tasks[0].task_name) == (1, "other")
    assert len(feed(world, task_id=talker.id).days[0].stories) == 8
    assert (feed(world, limit=7).has_more, feed(world, limit=8).has_more) == (True, False)


def test_each_read_of_a_number_watch_is_a_sample_whatever_becomes_of_the_run(world):
    task = asker(world, watch=NUMBER_WATCH)

    def read(answer):
        world.jump(HOUR)
        world.run_now(task)
        world.tick()
        world.see(answer)

    read(Outcome("unchanged", Why.unchanged(), data={"value": 64, "text": "$64"}))
    read(Handover(data={"value": 60.5, "text": "$60.50"}))
    world.open_jobs[0].end(Outcome("error", "the model is down"))
    read(Handover(data={"value": 44, "text": "$44"}))
    world.jump(MINUTE)
    world.open_jobs[0].end(Outcome("success", data={"value": 1, "score": 7}))
    read(Outcome("error", "404"))
    assert numbers(world, task) == {"value": [64, 60.5, 44], "score": [7]}
    assert feed(world).tiles[0].trend.text == "$44"


def test_a_password_reaches_neither_a_series_nor_a_notification(world):
    task = asker(world, notify=True)
    world.run_now(task)
    world.tick()
    [job] = world.open_jobs
    job.scope.secrets += ["se*cr*et", "12345678"]
    said = "**Key:** se*cr*et"
    job.end(Outcome("success", result=said, plain=as_plain_text(said), data={"pin": 12345678}))
    assert numbers(world, task) == {}
    assert "secret" not in world.notices()[0].message + listed(world)[0]["line"]


def test_a_full_series_keeps_each_older_hour_s_lowest_and_highest(world, monkeypatch):
    for name, value in {"SAMPLES_KEPT": 100, "NEWEST_KEPT_WHOLE": 20, "THINNED_AT_ONCE": 9}.items():
        monkeypatch.setattr(series, name, value)
    task, table = asker(world), world.store.series
    samples = [(n * 10 * MINUTE, [5, 9, 5, 1, 5, 5][n % 6]) for n in range(6 * 60)]

    def kept_after(some):
        with world.store.transaction():
            for sample in some:
                table.add(task.id, "n", [sample])
        return table.samples(table.of_task(task.id)[0])

    kept = kept_after(samples[: 6 * 30])
    assert len(kept) <= 100
    assert kept[-20:] == samples[6 * 30 - 20 : 6 * 30]
    assert {sample for sample in samples[: 6 * 30] if sample[1] != 5} <= set(kept)
    kept = kept_after(samples[6 * 30 :])
    assert (len(kept) <= 100, kept[-1]) == (True, samples[-1])
    assert samples[1] not in kept


def test_a_task_keeps_twenty_numbers_and_a_chart_keeps_the_peaks_of_a_year(world):
    task, table = asker(world), world.store.series
    end(world, task, data={"huge": 10**400} | {f"n{number}": 2**70 for number in range(30)})
    assert list(numbers(world, task)) == [f"n{number}" for number in range(20)]
    year = [(hour * HOUR, {777: -5, 4000: 99}.get(hour, hour % 7)) for hour in range(8784)]
    with world.store.transaction():
        table.add(task.id, "n0", year)
    [first, *_] = table.of_task(task.id)
    assert table.samples(first)[:-1] == year
    points = outline(task, first, year, 60).points
    assert len(points) <= 62
    assert {year[0], year[777], year[4000], year[-1]} <= set(points)


def test_text_stays_text_in_a_spreadsheet_and_a_negative_number_stays_a_number():
    cells = ["=1+1", " @x", "＝A1", "a;-2", 'b,"c"\n\x1b', -2.5, None]
    assert csv_line(cells) == """'=1+1,' @x,'＝A1,a;'-2,"b,""c""  ",-2.5,\n"""


def test_a_notification_has_a_model_s_answer_without_its_markdown(world):
    said = (
        "## Finding\n\n**$45** at [the shop](http://a.test/), 2 * 3\n\n- a_b\n\n|x|y|\n|-|-|\n|1|2|"
    )
    end(world, asker(world, notify=True, deliver=["phone"]), result=said, plain=as_plain_text(said))
    assert world.notices()[0].message == "Finding\n$45 at the shop, 2 * 3\n• a_b\nx · y\n1 · 2"
    assert "the shop (http://a.test/)" in as_plain_text(said, with_links=True)


def test_a_paused_task_that_works_again_leaves_failing_and_waits_to_be_resumed(world):
    task, failing = asker(world), lambda: world.store.reports.count("failing", [])
    for _ in range(10):
        end(world, task, "error", error="broken")
    assert failing() == 1
    end(world, task, result="fine")
    assert (failing(), world.get(task).paused_because) == (0, Why.pausedButWorks())
    end(world, task, "error", error="other")
    assert (failing(), world.get(task).paused_reason) == (1, "Failed: other")
    assert (world.update(task, enabled=True).paused_reason, failing()) == (None, 0)


@pytest.mark.parametrize(
    ("options", "changes", "name"),
    [
        ({"name": "Call", "prompt": "Call"}, {"prompt": "Pay the\nrent"}, "Pay the rent"),
        ({"name": "Call the…", "prompt": "Call the dentist"}, {"prompt": "Pay"}, "Pay"),
        ({"name": "Call", "prompt": "Call the dentist"}, {"prompt": "Pay"}, "Call"),
        ({"name": "Call", "prompt": "Call"}, {"prompt": "Pay", "name": "Call"}, "Call"),
        (
            {"name": "shop.test", "watch": NUMBER_WATCH},
            {"watch": {"url": "http://b.test/?k=1"}},
            "b.test",
        ),
        ({"name": "Tea", "watch": NUMBER_WATCH}, {"watch": {"url": "http://b.test/"}}, "Tea"),
    ],
)
def test_a_default_name_follows_the_text_or_the_address(world, options, changes, name):
    assert world.update(world.create(mode="notice", **options), **changes).name == name
