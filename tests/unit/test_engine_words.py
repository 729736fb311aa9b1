"""The dashboard finds an engine's message by its English, so a reworded one must be followed."""

import ast
import json
import re

import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import convert
from catcron.protocol.tasks import Options
from tests.support.host import ROOT

# The engine joins these from pieces of its source, at each |.
JOINED = [
    "timed out after $1 s (timeoutSeconds)|"
    ": if the script returns a promise, it must resolve or reject it",
    "“$1” matches nothing|, and the page has a sign-in form: the login may be missing",
    "“$1” matches nothing|; if the part needs a login or JavaScript, set `browser`",
    "run `catcron key set|`",
    "run `catcron key set| --model $1`",
    "$1. |This is a billing problem: add credit or raise the spending limit with that service",
    "the first read of the watched page only sets the baseline|"
    ", which is empty (if JavaScript fills it, set `browser`)",
    "$1 did not take the message|: $2",
    "selector: |$1",
    "line $1: $2| is ignored: $3",
    "$1. Or |set $2 where the engine starts, and |then run `catcron stop`",
    "$1. Or |put the key in an environment variable, name that as key_env under $2 in the "
    "settings, and |then run `catcron stop`",
]
# No longer said, but still in the histories that earlier releases wrote.
STORED_EARLIER = {
    "the run outgrew the model's context window",
    "$1. Check the model's name and address",
}
# Each makes msgspec say one of the sentences that begin with "expected `".
WRONG_OPTIONS = [
    {"maxIterations": 0},
    {"maxIterations": 1001},
    {"maxIterations": 1.5},
    {"timeoutSeconds": 0.0},
    {"outputSchema": []},
    {"name": ""},
    {"name": "x" * 1001},
    {"deliver": ["a"] * 21},
]


def sentences(locale):
    path = ROOT / "extension-shim/_locales" / locale / "engine.json"
    return json.loads(path.read_text("utf-8"))


def shape(sentence):
    return re.sub(r"\$\d", "{}", sentence)


def shapes_in_source():
    """Each string, with {} for what varies, and also without the field that it begins with."""
    found = set()
    for path in (ROOT / "host/catcron").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.JoinedStr):
                parts = [getattr(part, "value", None) for part in node.values]
                text = "".join(part if isinstance(part, str) else "{}" for part in parts)
                found.add(text.replace("{}{}", "{}"))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                found.add(node.value)
    return found | {re.sub(r"^([a-z][\w.]*|\{\}): ", "", text) for text in found}


def test_each_translated_sentence_is_still_what_the_engine_says():
    source = shapes_in_source()
    pieces = {whole.replace("|", ""): whole.split("|") for whole in JOINED}

    def is_said(sentence):
        if sentence not in pieces:
            return shape(sentence) in source
        return all(
            any(shape(piece).rstrip("{}") in text for text in source) for piece in pieces[sentence]
        )

    ours = {sentence for sentence in sentences("ja") if not sentence.startswith("expected `")}
    assert {sentence for sentence in ours if not is_said(sentence)} == STORED_EARLIER


def test_each_translated_complaint_of_a_wrong_value_is_still_what_msgspec_says():
    sound = {"name": "a", "crontab": "", "mode": "event", "timeoutSeconds": 1}
    sound |= dict.fromkeys(["enabled", "notify", "catchUp"], True)
    said = []
    for wrong in WRONG_OPTIONS:
        with pytest.raises(CatcronError) as refusal:
            convert(sound | wrong, Options)
        said.append(str(refusal.value).partition(": ")[2])
    for sentence in filter(lambda each: each.startswith("expected `"), sentences("en")):
        pattern = ".*".join(map(re.escape, shape(sentence).split("{}")))
        assert any(re.fullmatch(pattern, text) for text in said), sentence


@pytest.mark.parametrize("locale", ["ja", "zh_CN"])
def test_each_language_has_every_sentence_and_drops_no_part_of_ours(locale):
    found = sentences(locale)
    assert found.keys() == sentences("ja").keys() >= sentences("en").keys()
    for english, translation in [*found.items(), *sentences("en").items()]:
        parts, used = re.findall(r"\$(\d)", english), re.findall(r"[$%](\d)", translation)
        assert parts == [str(number + 1) for number in range(len(parts))], english
        assert set(used) == set(parts) or english.startswith("expected `"), english
