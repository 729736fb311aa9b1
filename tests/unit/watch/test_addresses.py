"""What a watched address may give away: its login, and tokens in its path or query."""

import contextlib
import json
import sqlite3

import pytest

from catcron.protocol.addresses import has_login, hide_addresses, shown_address
from catcron.protocol.errors import CatcronError, clip
from catcron.store.database import Database
from catcron.store.migrations import MIGRATIONS
from tests.support.site import Reply


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("http://me:SECRET@host/a", "http://…@host/a"),
        ("https://SECRET@host", "https://…@host"),
        ("http://me:SE@CRET@host/", "http://…@host/"),
        ("http://me:SE/C?R#ET@host/", "http://…@host/"),
        ("https://host/feed?token=SECRET&q=a b", "https://host/feed?token=…&q=…"),
        ("https://host/feed?SECRET", "https://host/feed?…"),
        ("https://host/feed?SECRET==", "https://host/feed?…"),
        ("https://host/#access_token=SECRET", "https://host/#access_token=…"),
        ("https://host/ical/private-0f3a9c1d77e2b4a5/a.ics", "https://host/ical/…/a.ics"),
        ("https://host/f/123e4567-e89b-12d3-a456-426614174000?a=b", "https://host/f/…?a=…"),
        ("https://host/feed/Zk3pQ9xLmN2vB7tRw.xml", "https://host/feed/…"),
        ("https://d111111abcdef8x9y.test/a", "https://d111111abcdef8x9y.test/a"),
        ("https://host/2027/internationalization-10", "https://host/2027/internationalization-10"),
        ("https://host/status/1234567890123456789", "https://host/status/1234567890123456789"),
        ("https://host:8080/@user", "https://host:8080/@user"),
        ("https://[::1]:80/?to=a@b", "https://[::1]:80/?to=…"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, shown):
    assert shown_address(url) == shown_address(shown) == shown
    assert has_login(url) == ("…@" in shown)


def test_addresses_are_found_in_a_sentence():
    said = "“http://a/?k=SECRET” went to https://b/?k=SECRET: no answer (http://c/)."
    assert hide_addresses(said) == said.replace("SECRET", "…")


def test_an_address_with_a_login_is_refused_without_being_quoted(bench):
    with pytest.raises(CatcronError, match="user name or password") as refusal:
        bench.create(watch={"url": "http://me:SECRET@127.0.0.1/"})
    assert "SECRET" not in str(refusal.value)


def test_neither_an_error_nor_the_model_gets_a_value_of_the_query(bench, model, site):
    bench.set(allow_private_hosts=["127.0.0.1"])
    task = bench.create(watch={"url": site.url("/feed?token=SECRET")})
    for page in (
        Reply("", status=404),
        Reply("x", headers={"Content-Type": "image/png"}),
        Reply("", headers={"cf-mitigated": "challenge"}),
        Reply("", status=302, headers={"Location": "http://me:SECRET@127.0.0.1/?token=SECRET"}),
        Reply("", status=302, headers={"Location": "/feed?token=SECRET"}),
    ):
        site.pages["/feed"] = page
        error = bench.run(task).error
        assert ("?token=…" in error, "SECRET" in error) == (True, False)
    for page in ("<p>one", "<p>two"):
        site.pages["/feed"] = page
        assert bench.run(task).status == "success"
    assert site.visits[-1].path == "/feed?token=SECRET"
    assert "SECRET" not in json.dumps(model.requests)


@pytest.mark.parametrize("login", ["me:SECRET", 'me:SECRET" \\猫/', "me:" + "SECRET" * 30])
def test_a_stored_login_leaves_no_trace_in_the_file(tmp_path, login):
    path, url = tmp_path / "db", f"http://{login}@host/a?b=kept\\"
    error = f"watch: url: “{clip(url)}” is not a plain http(s) address"
    task = {"name": url, "watch": {"url": url}, "lastRunError": error, "pausedReason": error}
    message = {"title": url, "text": error, "isFailure": True, "runId": "r"}
    rows = {
        "tasks (id, name, task, ledger, owner, fingerprint, asked_by, planned_at)": (
            ["t", url, task, {"waiting": {"failure": {"error": error}}}, "", "f", "", 0]
        ),
        "runs (id, task_id, status, run)": ["r", "t", "error", {"error": error}],
        "outbox (channel, message)": ["phone", message],
        "notices (notice)": [{"title": url, "message": error, "taskId": "t"}],
        "meta": ["deleted", url * 500],
    }
    Database(path, MIGRATIONS[:12]).close()
    with contextlib.closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("PRAGMA secure_delete = OFF")
        for table, row in rows.items():
            cells = [json.dumps(each) if isinstance(each, dict) else each for each in row]
            sql.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", cells)
        sql.execute("DELETE FROM meta")
    with contextlib.closing(Database(path)) as database:
        assert not any(b"SECRET" in file.read_bytes() for file in tmp_path.glob("db*"))
        task = json.loads(database.value("SELECT task FROM tasks"))
        assert task["watch"]["url"] == "http://…@host/a?b=kept\\"
        assert (
            task["lastRunError"]
            == "watch: url: “http://…@host/a?b=…” is not a plain http(s) address"
        )
