"""The table of reasons, its translations, and how a reason travels."""

import ast
import json
import re

import msgspec
import pytest

from catcron.cli import wording as cli_wording
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Reason, Why, map_text, words_of
from catcron.protocol.structs import convert
from catcron.protocol.tasks import Options, Run
from catcron.rpc import messages
from catcron.store.migrations import MIGRATIONS
from catcron.tasks.agenda import Agenda
from catcron.tasks.history import has_failed
from tests.support.host import ROOT

LOCALES = ROOT / "extension-shim/_locales"
# Each makes msgspec say one of the sentences that the table knows.
WRONG_OPTIONS = {
    "expectedAtLeast": {"maxIterations": 0},
    "expectedAtMost": {"maxIterations": 1001},
    "expectedWhole": {"maxIterations": 1.5},
    "expectedAbove": {"timeoutSeconds": 0.0},
    "expectedObject": {"outputSchema": []},
    "expectedText": {"name": ""},
    "expectedShorter": {"name": "x" * 1001},
    "expectedFewer": {"deliver": ["a"] * 21},
}


def wording(locale):
    found = json.loads((LOCALES / locale / "reasons.json").read_text("utf-8"))
    return {code: text for code, text in found.items() if not code.startswith("field:")}


def parameters(template):
    return re.findall(r"{(\w+)", template)


def uses_in_source():
    """Each mention of a row, as its place, its code, and the call that it is made with, if any."""
    for path in (ROOT / "host/catcron").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        by_callee = {call.func: call for call in calls}
        by_callee |= {c.func.value: c for c in calls if getattr(c.func, "attr", "") == "error"}
        for node in nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "Why":
                yield f"{path.name}:{node.lineno}", node.attr, by_callee.get(node)


@pytest.mark.parametrize("locale", [path.name for path in LOCALES.iterdir() if path.name != "en"])
def test_each_reason_has_a_translation_with_all_its_parameters(locale):
    translations = wording(locale)
    assert translations.keys() == Why.__members__.keys()
    for code, translation in translations.items():
        used, given = set(parameters(translation)), set(parameters(Why[code].template))
        # The names of Python's types mean nothing to someone who fills in a form.
        assert given - {"expected", "got"} <= used <= given, code


def test_the_dashboard_s_own_english_uses_only_parameters_that_exist():
    for code, text in wording("en").items():
        assert set(parameters(text)) <= set(parameters(Why[code].template)), code


def test_each_reason_is_given_as_many_values_as_its_sentence_takes():
    for place, code, call in uses_in_source():
        if call and not any(isinstance(value, ast.Starred) for value in call.args):
            assert len(call.args) == len(parameters(Why[code].template)), place


@pytest.mark.parametrize(("code", "wrong"), WRONG_OPTIONS.items())
def test_msgspec_s_complaint_of_a_wrong_value_gets_its_code_and_its_field(code, wrong):
    sound = {"name": "a", "crontab": "", "mode": "event", "timeoutSeconds": 1}
    sound |= dict.fromkeys(["enabled", "notify", "catchUp"], True)
    with pytest.raises(CatcronError) as refusal:
        convert(sound | wrong, Options)
    params = words_of(refusal.value).params
    assert (params["field"], params["cause"].code) == (*wrong, code)


def test_a_reason_formats_figures_clips_what_it_quotes_and_leaves_braces_in_values_alone():
    assert str(Why.manyNotifications(1200)) == "1,200 notifications"
    assert str(Why.noTask("x" * 500)) == f"there is no task “{'x' * 79}…”"
    assert str(Why.notSent("{cause}", "{channel} \\1")) == "Not sent to {cause}: {channel} \\1"


def test_hiding_a_password_leaves_it_in_no_part_of_a_reason():
    reason = Why.failed(Why.httpRefusal("http://a", 401, "bad key hunter2"))
    hidden = map_text(reason, lambda text: text.replace("hunter2", "***"))
    assert hidden == Why.failed(Why.httpRefusal("http://a", 401, "bad key ***"))


def test_an_error_keeps_its_english_and_its_reason_over_the_wire():
    sent = messages.failure(1, Why.noTask.error("x", at="id"))
    received = messages.read_message(sent).error.as_error()
    assert (received.code, str(received)) == ("notFound", "id: there is no task “x”")
    assert words_of(received) == Why.field("id", Why.noTask("x"))


@pytest.mark.parametrize("reason", [None, "cancelled", {"code": "cancelled"}, {"code": 1}])
def test_an_error_with_no_sound_reason_is_its_message_even_if_that_is_one_of_ours(reason):
    body = {"message": "cancelled", "data": {"code": "browser", "reason": reason}}
    words = words_of(msgspec.convert(body, messages.Failure).as_error())
    assert words == "cancelled"
    assert not Why.cancelled.matches(words)


def test_a_reason_from_another_release_reads_as_its_english():
    stored = b'{"code": "notYetKnown", "text": "it rained"}'
    assert str(Why.failed(msgspec.json.decode(stored, type=Reason))) == "Failed: it rained"


def test_the_migration_gives_codes_to_the_stored_sentences_that_rules_depend_on(world):
    task, store = world.create(), world.store
    record = store.tasks.get(task.id)
    record.task.last_run_status, record.task.last_run_error = "error", "cancelled"
    with store.transaction():
        Agenda(store.tasks).save(record)
        store.runs.save(Run("1", task.id, "skipped", error="the watched page is unchanged"))
        store.runs.save(Run("2", task.id, "skipped", error="the task was paused"))
        for statement in next(step for step in MIGRATIONS if "lastRunReason" in step).split(";"):
            store.database.run(statement)
    world.crash()
    assert not has_failed(world.get(task))
    assert [run.why for run in world.store.runs.newest(task.id, 2)] == [
        "the task was paused",
        Why.unchanged(),
    ]


def test_the_command_line_gives_its_own_cure_within_the_engine_s_sentence():
    reason = Why.field("watch", Why.loginMissing("http://a", Why.useBrowserLogin()))
    assert cli_wording.in_words(msgspec.to_builtins(reason)) == (
        "watch: the login is missing: http://a asks to sign in; "
        "to use your login, add --browser with `catcron task edit`"
    )
    for code, text in cli_wording.OWN_WORDS.items():
        assert set(parameters(text)) <= set(parameters(Why[code].template)), code


def test_each_reason_is_used():
    used = {code for _, code, _ in uses_in_source()} | WRONG_OPTIONS.keys()
    assert Why.__members__.keys() - used == set()
