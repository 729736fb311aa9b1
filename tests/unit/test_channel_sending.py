"""What reaches a service or a folder, through the real Apprise and a real ntfy server."""

import json
import shutil
import socket
import subprocess
import urllib.request
from contextlib import suppress

import pytest
import yaml
from apprise import URLBase
from apprise.plugins.dingtalk import NotifyDingTalk
from apprise.plugins.wecombot import NotifyWeComBot
from markdown_it import MarkdownIt

from catcron.channels.notes import write_note
from catcron.channels.parts import CUT
from catcron.channels.services import send, take_address
from catcron.protocol.channels import ChannelMessage, SendToService, TakeAddress, WriteNote
from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import Why
from tests.support.host import until
from tests.support.site import Reply

TIME = 1_800_000_000_000


class Receipts(list):
    """Keeps them as the engine does."""

    def ask(self, request):
        self.append(request.receipt)


def attempt(url, text, title="Digest", receipts=None, lagging=(), **more):
    receipts = Receipts() if receipts is None else receipts
    message = ChannelMessage(title, text, TIME, **more)
    return send(SendToService("phone", url, message, list(receipts), list(lagging)), receipts)


def send_to(*message, **more):
    assert attempt(*message, **more) is None


@pytest.fixture(autouse=True)
def no_pause_between_parts(monkeypatch):
    monkeypatch.setattr(URLBase, "throttle", lambda *_, **__: None)


def posted(site):
    return [json.loads(visit.body) for visit in site.visits]


@pytest.fixture
def hook(site):
    site.pages["/s3cret"] = "ok"
    return f"json://127.0.0.1:{site.port}/s3cret"


@pytest.fixture
def ntfy(tmp_path):
    """The host and port of a server that keeps messages in memory, and refuses one topic."""
    if not shutil.which("ntfy"):
        pytest.skip("ntfy is not installed")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        place = f"127.0.0.1:{spare.getsockname()[1]}"
    settings = {"log-level": "error", "auth-file": str(tmp_path / "users.db")}
    settings["auth-access"] = ["*:closed:deny-all"]
    (tmp_path / "server.yml").write_text(json.dumps(settings))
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


def published(ntfy, topic):
    with urllib.request.urlopen(f"http://{ntfy}/{topic}/json?poll=1") as answer:
        return [json.loads(line) for line in answer]


DIGEST = "🍵 " + "\n".join(
    f"{n:03} The price of tea has gone up again this week." for n in range(140)
)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        (DIGEST, 3),
        ("\n".join(f"{n}行目のお知らせです。🍵 お茶が値上がりしました。" for n in range(120)), 3),
        ("Чай подорожал. " * 300, 4),
        ("Title\n" + "🍵" * 1000, 2),
    ],
    ids=["english", "japanese", "russian", "emoji"],
)
def test_a_real_ntfy_server_gets_a_long_answer_whole_in_few_parts(ntfy, text, count):
    send_to(f"ntfy://{ntfy}/digest?mode=private", text, "朝のダイジェスト")
    parts = published(ntfy, "digest")
    titles = [f"朝のダイジェスト [{n + 1}/{count}]" for n in range(count)]
    assert [part["title"] for part in parts] == titles
    assert not any({"icon", "attachment"} & part.keys() for part in parts)
    assert "".join("".join(part["message"] for part in parts).split()) == "".join(text.split())


def test_a_topic_gets_one_whole_copy_while_another_is_refused_and_after_that_is_removed(ntfy):
    url, receipts = f"ntfy://{ntfy}/open/closed?mode=private", Receipts()
    for _ in range(3):
        shortfall = attempt(url, DIGEST, receipts=receipts)
        assert shortfall.error.text == "ntfy did not take the message: HTTP 403 Forbidden"
        assert len(shortfall.lagging) == 1
    assert attempt(url, "next", lagging=shortfall.lagging).lagging == shortfall.lagging
    send_to(url.replace("/closed", ""), DIGEST, receipts=receipts)
    texts = [part["message"] for part in published(ntfy, "open")]
    assert "\n".join(texts) == f"{DIGEST}\nnext"


@pytest.mark.parametrize("address", ["ntfy://{}/a/b?mode=private", "json://{}/"])
@pytest.mark.parametrize("refused", range(3))
def test_a_message_resumes_at_the_part_that_was_refused(site, address, refused):
    taken, receipts = [], Receipts()

    def take(visit):
        if len(site.visits) == refused + 1:
            return Reply(status=429)
        taken.append(json.loads(visit.body))
        return "ok"

    site.pages["/"] = take
    url = address.format(f"127.0.0.1:{site.port}")
    text = DIGEST if "ntfy" in url else "the same\n" * 9000
    assert "429" in attempt(url, text, receipts=receipts).error.text
    send_to(url, text, receipts=receipts)
    for topic in ("a", "b") if "ntfy" in url else (None,):
        titles = [part["title"] for part in taken if part.get("topic") == topic]
        assert titles == ["Digest [1/3]", "Digest [2/3]", "Digest [3/3]"]


def test_a_webhook_can_tell_a_repeat_by_its_key(site, hook):
    for run in ("one", "one", "two"):
        send_to(hook, "x", run_id=run)
    first, again, other = (visit.headers["idempotency-key"] for visit in site.visits)
    assert first == again != other


@pytest.mark.parametrize("query", ["", "?method=GET", "?redirect=no"])
@pytest.mark.parametrize("status", [301, 302, 303])
def test_a_redirect_that_would_drop_the_message_is_an_error(site, hook, status, query):
    site.pages |= {"/s3cret": Reply("", status, {"Location": "/new"}), "/new": "ok"}
    assert attempt(hook + query, "x").error == Why.notTaken("JSON", Why.serviceRedirects())
    assert len(site.visits) == 1


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_that_keeps_the_message_is_followed_but_not_to_a_sign_in_page(
    site, hook, status
):
    site.pages |= {"/s3cret": Reply("", status, {"Location": "/new"}), "/new": "ok"}
    send_to(hook, "x")
    assert (site.visits[-1].path, posted(site)[-1]["message"]) == ("/new", "x")
    site.pages["/new"] = "<!DOCTYPE html><form>Sign in</form>"
    assert attempt(hook, "x").error == Why.notTaken("JSON", Why.serviceRedirects())


@pytest.fixture
def robots(site, monkeypatch):
    """These two services have fixed hosts."""
    monkeypatch.setattr(NotifyDingTalk, "notify_url", site.url("/robot"))
    monkeypatch.setattr(NotifyWeComBot, "notify_url", site.url("/robot"))


@pytest.mark.parametrize(
    ("address", "path", "yes", "no", "why"),
    [
        ("dingtalk://abc123", "/robot", '{"errcode":0}', '{"errcode":310000}', " code 310000"),
        ("wecombot://abc123", "/robot", '{"errcode":0}', '{"errcode":93000}', " code 93000"),
        ("pushdeer://{}/abc123", "/message/push", '{"code":0}', '{"code":80501}', " code 80501"),
        ("synology://{}/abc123", "/webapi/entry.cgi", '{"success":true}', '{"success":false}', ""),
        ("json://{}/hook", "/hook", '{"code":200}', '{"ok":false,"error":"abc123"}', ""),
        ("ntfy://{}/a/b?mode=private", "/", "{}", '{"success":false}', ""),
    ],
)
def test_an_error_in_the_body_of_a_200_is_an_error(site, robots, address, path, yes, no, why):
    url, receipts = address.format(f"127.0.0.1:{site.port}"), Receipts()
    site.pages[path] = no
    shortfall = attempt(url, "x", receipts=receipts)
    assert shortfall.error.text.endswith(f"error{why}")
    assert (shortfall.blames_message, shortfall.lagging, receipts) == (True, [], [])
    site.pages[path] = yes
    send_to(url, "x")


def test_wecom_s_limit_is_in_bytes_and_holds_for_the_last_part_of_a_cut_text(site, robots):
    site.pages["/robot"] = '{"errcode":0}'
    send_to("wecombot://abc123", "茶叶涨价了。" * 5000)
    texts = [body["text"]["content"] for body in posted(site)]
    assert len(texts) == 8
    assert all(2000 < len(text.encode()) <= 2048 for text in texts)
    assert texts[-1].endswith(CUT)


def test_truncate_sends_only_the_first_part(site):
    send_to(f"ntfy://127.0.0.1:{site.port}/a?mode=private&overflow=truncate", DIGEST)
    (body,) = posted(site)
    assert (body["title"], DIGEST.startswith(body["message"])) == ("Digest", True)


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
    refused = attempt(hook + query, "x")
    assert refused.error.text == "JSON did not take the message: HTTP 403 Forbidden"
    broken = attempt(hook.replace("json", "jsons"), "x")
    assert broken.error.text == "JSON did not take the message: no secure connection could be made"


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
        write_note(
            WriteNote(str(tmp_path / "notes"), ChannelMessage(title, "# Hello\n", TIME)), None
        )
    (note,) = (path for path in tmp_path.rglob("*") if path.is_file())
    assert (note.parent.name, note.suffix) == ("notes", ".md")
    assert not set(note.name) & set('<>:"/\\|?*\n')
    _, front, body = note.read_text("utf-8").split("---\n", 2)
    assert yaml.safe_load(front)["title"] == " ".join(title.replace("\0\x9b", "��").split())
    assert body == "\n# Hello\n"


def note_of(tmp_path, text):
    write_note(WriteNote(str(tmp_path / "notes"), ChannelMessage(text[:50], text, TIME)), None)
    (note,) = (tmp_path / "notes").iterdir()
    return note.read_bytes().decode()


@pytest.mark.parametrize(
    "text",
    [
        "\x1b]0;owned\x07 \x9b2J \u202egpj.exe \rover",
        "<img src=https://a.test/x> \\<img src=x> <!-- hidden --> <% tp.run() %>",
        "<https://a.test/ onclick=x>\n\n<script>\nrun()\n</script>",
        "![](https://a.test/x) \\\\![a](https://a.test/x) ![[Private note]]",
        "![a][b]\n\n[b]: https://a.test/x",
        "[a](obsidian://open) [b]( &#102;ile:///etc) <obsidian://open> [c]\n\n[c]: app://x",
        "```dataviewjs\nrun()\n```\n> - ~~~~ mermaid\n>   graph",
    ],
)
def test_a_page_s_text_stays_text_in_a_note(tmp_path, text):
    note = note_of(tmp_path, text)
    assert note.replace("\n", "").isprintable()
    assert "![" not in note
    assert "<%" not in note
    blocks = MarkdownIt("commonmark").parse(note)
    for token in [*blocks, *(child for block in blocks for child in block.children or [])]:
        assert token.type not in ("image", "html_inline", "html_block")
        assert token.attrs.get("href", "https:").startswith("https:")
        assert token.type != "fence" or token.info.startswith("text ")


def test_a_note_keeps_ordinary_markdown(tmp_path):
    text = "# Tea!\n- **1 < 2**, [shop](https://a.test/?a=1&b) <https://a.test>\n\n```\n\tx\n```"
    assert note_of(tmp_path, text).endswith(f"\n\n{text}\n")


def test_a_note_is_written_although_its_file_has_gone(tmp_path):
    message = ChannelMessage("Invoice", "Total 5", TIME, files=[str(tmp_path / "a.pdf")])
    write_note(WriteNote(str(tmp_path / "notes"), message), None)
    (note,) = (tmp_path / "notes").iterdir()
    assert "Total 5\n\nThe file “a.pdf” was deleted" in note.read_text("utf-8")
