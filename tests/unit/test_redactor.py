"""Keeping known secrets out of text."""

import json
from urllib.parse import quote, quote_plus

import pytest

from catcron.protocol.errors import clip
from catcron.redactor import Redactor, is_placeholder

SECRET = 'a b/"c"-secret'


@pytest.mark.parametrize(
    "written", [SECRET, quote(SECRET, safe=""), quote_plus(SECRET), json.dumps(SECRET)[1:-1]]
)
def test_a_secret_is_hidden_however_it_is_written(written):
    assert Redactor([SECRET], "[key]").hide(f"<{written}>") == "<[key]>"


def test_a_secret_that_was_clipped_or_that_holds_another_is_hidden_whole():
    redactor = Redactor(["open", "open sesame"])
    assert redactor.hide("say open sesame") == "say [password]"
    assert Redactor([SECRET]).hide(clip(f"at {SECRET}", 12)) == "at [password]…"


def test_what_would_garble_ordinary_words_is_left():
    assert not Redactor(["the", ""]).finds("the tea")
    assert all(map(is_placeholder, ["ollama", "EMPTY", "true", "3600"]))
    assert not any(map(is_placeholder, ["sk-1234", "abcdefgh"]))
