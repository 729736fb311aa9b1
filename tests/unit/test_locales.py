import json
import re
import typing

import pytest

from catcron.protocol.tasks import Status
from catcron.scripts.grants import GRANTS
from tests.support.host import ROOT

SHIM = ROOT / "extension-shim"
CODE = "\n".join(path.read_text() for path in [SHIM / "manifest.json", *SHIM.rglob("*.js")])


def messages(locale):
    entries = json.loads((SHIM / "_locales" / locale / "messages.json").read_text())
    return {key: entry["message"] for key, entry in entries.items()}


def placeholders(locale):
    return {key: sorted(re.findall(r"\$\d", text)) for key, text in messages(locale).items()}


@pytest.mark.parametrize("locale", ["ja", "zh_CN"])
def test_each_translation_has_the_keys_and_placeholders_of_english(locale):
    assert placeholders(locale) == placeholders("en")


@pytest.mark.parametrize("locale", ["en", "ja", "zh_CN"])
def test_no_message_is_blank_or_would_stop_the_extension_from_loading(locale):
    # Browsers ignore the case of keys, and refuse a `$name$` that is not declared.
    found = messages(locale)
    assert len({key.lower() for key in found}) == len(found)
    assert [key for key, text in found.items() if not text or re.search(r"\$\w+\$", text)] == []


def test_each_message_that_the_code_names_exists():
    calls = re.findall(r'\b(?:t|getMessage)\((?:[^"()`]*\? )?"(\w+)"(?: : "(\w+)")?', CODE)
    named = {key for pair in calls for key in pair if key}
    named |= {f"status_{status}" for status in typing.get_args(Status)}
    assert len(named) > 100
    assert named - messages("en").keys() == set()


def test_each_message_is_used():
    # A family such as `status_…` is reached through a template string.
    families = tuple(re.findall(r"`(\w+_)\$\{", CODE))
    named = set(re.findall(r'"(?:__MSG_)?(\w+?)(?:__)?"', CODE))
    named |= {grant.words for grant in GRANTS.values()}
    assert [
        key for key in messages("en") if key not in named and not key.startswith(families)
    ] == []


def test_each_grant_on_offer_has_plain_words():
    assert {grant.words for grant in GRANTS.values()} <= messages("en").keys()
