"""What a run makes of an answer: its sources, its schema, and having nothing to say."""

import json

import pytest

from tests.support.model import call, cite, say, search, think

PRICE = {"type": "object", "properties": {"price": {"type": "number"}}, "required": ["price"]}
QUIET = call("nothing_to_report")


def test_a_searched_answer_is_whole_has_its_sources_and_goes_back_unaltered(bench, model):
    first = (
        say("I will search.")
        + search("ai")
        + say("## AI\n")
        + cite("Chips", "https://a.example/(1)", "A [x]")
    )
    first += (
        say(" ") + cite("are dear.", "https://b.example/", "B") + think("next") + search("space")
    )
    model.script(first, say("## Space\n") + cite("A launch.", "https://b.example/", "B"))

    run = bench.run(skills=["web-search"])

    assert run.result == (
        "## AI\nChips are dear.\n\n## Space\nA launch.\n\n"
        "- [A \\[x\\]](https://a.example/%281%29)\n- [B](https://b.example/)"
    )
    assert model.requests[1]["messages"][-1]["content"] == first.blocks


@pytest.mark.parametrize("path", ["~/Notes/a.md", "C:\\Notes\\a.md", "/home/me/a.md", "$HOME/a"])
def test_a_write_to_the_user_s_own_folders_is_refused(bench, model, path):
    model.script(call("opfs_write", path=path, content="x"))
    bench.run()
    assert "nothing was saved" in model.tool_results()[0]["content"]
    assert list(bench.files.glob("*")) == []


@pytest.mark.parametrize("answer", ['{"price": 9.5}', 'Here:\n```json\n{"price": 9.5}\n```'])
def test_an_answer_that_fits_the_schema_becomes_data(bench, model, answer):
    model.script(say(answer))
    assert bench.run(outputSchema=PRICE).data == {"price": 9.5}
    assert json.dumps(PRICE) in model.requests[0]["system"][0]["text"]


def test_a_wrong_answer_may_be_mended_twice(bench, model):
    wrong = say("It is 9.50"), say('{"price": "9.50"}')
    model.script(*wrong, say('{"price": 9.5}'), *wrong, say('{"price": NaN}'))

    mended, failed = bench.run(outputSchema=PRICE), bench.run(outputSchema=PRICE)

    assert (mended.status, mended.data) == ("success", {"price": 9.5})
    assert "$.price: '9.50' is not of type" in json.dumps(model.requests[2]["messages"][-1])
    assert (failed.status, failed.data, len(model.requests)) == ("error", None, 6)
    assert "outputSchema" in failed.error


def test_a_schema_s_own_references_work_and_no_other_is_fetched(bench, model, site):
    inner = {"type": "object", "$ref": "#/$defs/price", "$defs": {"price": PRICE}}
    model.script(say('{"price": "1"}'), say('{"price": 1}'), say("{}"))

    assert bench.run(outputSchema=inner).data == {"price": 1}
    assert "$ref" in bench.run(outputSchema={"type": "object", "$ref": site.url()}).error
    assert site.visits == []


def test_a_schema_that_is_not_one_costs_no_tokens(bench, model):
    schema = {"type": "object", "properties": {"price": {"type": "money"}}}
    assert "outputSchema: $.properties.price.type" in bench.run(outputSchema=schema).error
    assert model.requests == []


def test_nothing_to_report_ends_a_run_quietly_even_with_a_schema_and_no_calls_left(bench, model):
    task = bench.create(notifyOn="news", outputSchema=PRICE, maxIterations=1)
    model.script(call("opfs_list"), QUIET, say('{"price": 1}'))

    quiet, loud = bench.run(task), bench.run(task)

    assert (quiet.status, quiet.quiet, quiet.result, quiet.data) == ("success", True, None, None)
    assert (loud.quiet, loud.data) == (False, {"price": 1})
    assert "[Nothing to report.]" in json.dumps(model.requests[-1])


def test_a_model_cannot_say_there_is_no_news_before_it_has_seen_its_results(bench, model):
    model.script(call("opfs_read", path="missing") + QUIET, say("The file is gone."))
    run = bench.run(notifyOn="news")
    assert (run.quiet, run.result) == (False, "The file is gone.")


def test_nothing_to_report_is_offered_only_for_news(bench, model):
    model.script(QUIET)
    assert not bench.run().quiet
    assert "no tool" in model.tool_results()[0]["content"]
