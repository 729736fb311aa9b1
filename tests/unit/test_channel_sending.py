"""What reaches a service or a folder, through the real Apprise and a real ntfy server."""

import json
import shutil
import socket
import subprocess
import urllib.request
from contextlib import suppress

import pytest
import yaml

from catcron.channels.notes import write_note
from catcron.channels.services import CUT, send, take_address
from catcron.protocol.channels import Message, SendToService, TakeAddress, WriteNote
from catcron.protocol.errors import CatcronError
from tests.support.host import until
from tests.support.site import Reply

TIME = 1_800_000_000_000


def send_to(url, text, title="Digest", **more):
    send(SendToService("phone", url, Message(title, text, TIME, **more)), None)


def posted(site):
    return [json.loads(visit.body) for visit in site.visits]


@pytest.fixture
def hook(site):
    site.pages["/s3cret"] = "ok"
    return f"json://127.0.0.1:{site.port}/s3cret"


@pytest.fixture
def ntfy(tmp_path):
    """The host and port of a server that keeps its messages in memory."""
    if not shutil.which("ntfy"):
        pytest.skip("ntfy is not installed")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        place = f"127.0.0.1:{spare.getsockname()[1]}"
    (tmp_path / "server.yml").write_text("log-level: error")
    command = ["ntfy", "serve", "--config", tmp_path / "server.yml", "--listen-http", place]

    def is_up():
        with suppress(OSError), urllib.request.urlopen(f"http://{place}/v1/health"):
            return True

    with subprocess.Popen(command) as server:
        try:
            until(is_up)
            yield place
        finally:
            server.kill()


def test_a_real_ntfy_server_gets_a_long_japanese_answer_whole(ntfy):
    lines = [f"{n}行目のお知らせです。🍵 お茶が値上がりしました。" for n in range(120)]
    send_to(f"ntfy://{ntfy}/digest?mode=private", "\n".join(lines), "朝のダイジェスト")
    with urllib.request.urlopen(f"http://{ntfy}/digest/json?poll=1") as answer:
        parts = [json.loads(line) for line in answer]
    assert len(parts) > 1
    assert all(
        part["title"].startswith("朝のダイジェスト") and "icon" not in part for part in parts
    )
    assert "\n".join(part["message"] for part in parts).split() == "\n".join(lines).split()


def test_a_webhook_gets_the_text_as_it_is(site, hook):
    send_to(hook, "<b>1 < 2</b> \\n **x** :smile:", "a\r\nX-Evil: 1", is_failure=True)
    (body,) = posted(site)
    assert (body["title"], body["type"]) == ("a X-Evil: 1", "failure")
    assert body["message"] == "<b>1 < 2</b> \\n **x** :smile:"


def test_markup_is_escaped_for_a_service_that_reads_it_and_a_chat_calls_nobody(site, hook):
    send_to(f"{hook}?format=html", "<img src=x>")
    site.pages["/hooks/token"] = "ok"
    send_to(f"mmost://127.0.0.1:{site.port}/token", "@channel <!here> me@example.com")
    html, chat = posted(site)
    assert "<img" not in html["message"]
    assert "@channel" not in chat["text"]
    assert "<!here>" not in chat["text"]
    assert "me@example.com" in chat["text"]


def test_an_endless_answer_is_cut_and_says_so(site, hook):
    send_to(hook, "word " * 200_000)
    assert 8 <= len(site.visits) <= 9
    assert posted(site)[-1]["message"].endswith(CUT.strip())


@pytest.mark.parametrize("query", ["", "?optional=yes"])
def test_a_failure_names_its_cause_and_never_the_address(site, hook, query):
    site.pages["/s3cret"] = Reply("no such hook: /s3cret", 403)
    with pytest.raises(CatcronError) as refused:
        send_to(hook + query, "x")
    assert str(refused.value) == "JSON did not take the message: HTTP 403 Forbidden"
    with pytest.raises(CatcronError) as broken:
        send_to(hook.replace("json", "jsons"), "x")
    assert str(broken.value) == "JSON did not take the message: no secure connection could be made"


@pytest.mark.parametrize(
    ("url", "advice"),
    [("s3cret", "like ntfy://"), ("https://127.0.0.1/s3cret", "jsons://"), ("tgram://s3cret", "")],
)
def test_an_address_that_cannot_be_used_is_refused_unquoted(url, advice):
    with pytest.raises(CatcronError, match=f"^url: .*{advice}") as refused:
        take_address(TakeAddress("phone", url, into_keyring=False), None)
    assert "s3cret" not in str(refused.value)


@pytest.mark.parametrize(
    "title",
    ["../../up", "CON", 'a: "b"\n---\nc', "猫" * 1000, "\0\x9b*?", "हिन्दी समाचार", "𠮷" * 99],
)
def test_any_name_makes_one_note_inside_the_folder_however_often_it_is_sent(tmp_path, title):
    for _ in range(2):
        write_note(WriteNote(str(tmp_path / "notes"), Message(title, "# Hello\n", TIME)), None)
    (note,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert (note.parent.name, note.suffix) == ("notes", ".md")
    assert not set(note.name) & set('<>:"/\\|?*\n')
    _, front, body = note.read_text("utf-8").split("---\n", 2)
    assert yaml.safe_load(front)["title"] == " ".join(title.split())
    assert body == "\n# Hello\n"
