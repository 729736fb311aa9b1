"""Changing the settings writes only what was changed."""

import contextlib

import pytest

from catcron.protocol.errors import CatcronError
from catcron.store.database import Database
from catcron.store.settings import SettingsFile

BY_HAND = """\
# Mine.
daily_token_limit = 1_000_000  # a million

[models.local]  # the old laptop
# It is slow.
name = 'qwen3'
max_tokens = 16000  # the default, spelled out
base_url = "http://127.0.0.1:8080"  # llama.cpp
"""
LOCAL = {"name": "qwen3", "base_url": "http://127.0.0.1:8080"}


@pytest.fixture
def file(tmp_path):
    with contextlib.closing(Database(tmp_path / "catcron.db")) as database:
        yield SettingsFile(tmp_path / "settings.toml", database)


def test_saving_what_is_already_there_does_not_touch_the_file(file):
    file.path.write_text(BY_HAND)
    before = file.path.stat().st_ino
    file.change({("models", "local"): LOCAL, ("daily_token_limit",): 10**6})
    assert (file.path.stat().st_ino, file.path.read_text()) == (before, BY_HAND)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_replacing_a_table_rewrites_only_the_line_that_differs(file, newline):
    file.path.write_text(BY_HAND, newline=newline)
    file.change({("models", "local"): LOCAL | {"base_url": "http://127.0.0.1:9"}})
    assert file.path.read_bytes().decode() == BY_HAND.replace("8080", "9").replace("\n", newline)


@pytest.mark.parametrize(
    "text",
    [
        'channels = { a = { folder = "~/a" } }\n',
        '[channels]\na = { folder = "~/a" }\n',
        '[channels.a]\nfolder = "~/a"\n[models.m]\nname = "m"\n[channels.z]\n',
        '[channels.a]\nfolder = "~/a"',
    ],
)
def test_tables_are_changed_however_they_are_spelled(file, text):
    file.path.write_text(text)
    file.change({("channels", "a", "failures"): True, ("channels", "b.c", "folder"): "~/b"})
    file.change({("channels", "z"): None, ("channels", "empty"): {}, ("daily_token_limit",): 5})
    assert file.written()["channels"] == {
        "a": {"folder": "~/a", "failures": True},
        "b.c": {"folder": "~/b"},
        "empty": {},
    }
    assert file.current().daily_token_limit == 5


def test_a_change_that_would_alter_other_keys_is_refused(file):
    file.path.write_text(text := 'channels.a.folder = "~/a"\nmax_parallel_runs = 2\n')
    with pytest.raises(CatcronError, match="dotted keys"):
        file.change({("channels", "b", "folder"): "~/b"})
    assert file.path.read_text() == text
