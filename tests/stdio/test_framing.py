"""The stdio contract, with good input and bad."""

import json
import struct
import subprocess
from unittest.mock import ANY

import psutil
import pytest

from catcron.system import link
from tests.support.abilities import WINDOWS
from tests.support.host import BIN, YEARLY, Refused, until


def framed(*payloads):
    return b"".join(struct.pack("=I", len(payload)) + payload for payload in payloads)


def create_with_name(name):
    params = b'{"crontab": "@daily", "mode": "event", "name": %s}' % name
    return b'{"jsonrpc": "2.0", "id": "x", "method": "task.create", "params": %s}' % params


def test_at_the_end_of_input_all_is_answered_and_the_exit_is_clean(home):
    calls = [("hello", {}), ("opfs.write", {"path": "a", "content": "b"}), ("task.list", None)]
    requests = [
        json.dumps({"jsonrpc": "2.0", "id": n, "method": method, "params": params}).encode()
        for n, (method, params) in enumerate(calls)
    ]
    done = subprocess.run(
        [BIN / "catcron-host", "chrome-extension://abc/", "--parent-window=0"],
        input=framed(*requests) + b"\x09\x00",
        env=home.env,
        capture_output=True,
    )
    results, rest = {}, done.stdout
    while rest:
        end = 4 + struct.unpack("=I", rest[:4])[0]
        reply, rest = json.loads(rest[4:end]), rest[end:]
        results[reply["id"]] = reply["result"]
    assert done.returncode == 0
    assert (results[0]["protocol"], results[1]["size"], results[2]) == (2, 1, [])


def test_bad_messages_get_an_error_and_the_session_goes_on(host):
    cases = [
        (b"", None, -32700),
        (b"{not json", None, -32700),
        (b"\xff\xfe", None, -32700),
        (b"[]", None, -32600),
        (b'{"jsonrpc": "1.0", "id": 7, "method": "hello"}', 7, -32600),
        (b'{"jsonrpc": "2.0", "id": 7}', 7, -32600),
        (b'{"jsonrpc": "2.0", "id": {}, "method": "hello"}', None, -32600),
        (b'{"jsonrpc": "2.0", "id": 7, "method": "task.explode"}', 7, -32601),
        (b'{"jsonrpc": "2.0", "id": 7, "method": "task.get", "params": [1]}', 7, -32602),
        (b'{"jsonrpc": "2.0", "id": 7, "method": "task.get", "params": {"id": 1}}', 7, -32602),
        (create_with_name(b'"\xc3\x28"'), "x", -32700),
        (create_with_name(rb'"\ud800"'), "x", -32700),
        (create_with_name(b"1e999"), "x", -32602),
        # Whether the id can be read past this depends on the version of Python.
        (create_with_name(b"[" * 100_000 + b"]" * 100_000), ANY, -32700),
        (create_with_name(b"[" * 1_000_000 + b"]" * 1_000_000), "x", -32700),
    ]
    for payload, request_id, number in cases:
        host.send(payload)
        reply = host.expect()
        assert (reply["id"], reply["error"]["code"]) == (request_id, number), payload[:80]
        assert isinstance(reply["error"]["data"]["code"], str)
    assert host.call("task.list") == []


def test_a_notification_is_carried_out_and_not_answered(host):
    params = {"name": "quiet", "crontab": YEARLY, "mode": "event"}
    host.send({"jsonrpc": "2.0", "method": "task.create", "params": params})
    assert len(host.call("task.list")) == 1
    assert host.inbox.empty()


def test_a_frame_over_the_limit_is_refused_from_its_header(host):
    size = 64 * 1024 * 1024 + 1
    host.write(struct.pack("=I", size))
    assert "64 MiB" in host.expect()["error"]["message"]
    host.write(bytes(size))
    assert host.call("task.list") == []


@pytest.mark.parametrize(
    ("field", "limit"), [("name", 1000), ("crontab", 1000), ("prompt", 200_000)]
)
def test_text_over_its_limit_is_refused_by_name(host, field, limit):
    host.create(**{field: YEARLY.ljust(limit)})
    with pytest.raises(Refused, match=f"^{field}: .*{limit}"):
        host.create(**{field: YEARLY.ljust(limit + 1)})


def test_a_result_of_megabytes_arrives_whole_in_frames_that_a_browser_takes(host):
    prompts = [f'{n}猫"\\😺\n' * 20_000 for n in range(14)]
    for prompt in prompts:
        host.create(prompt=prompt)
    assert [task["prompt"] for task in host.call("task.list")] == prompts
    assert 500_000 < host.largest_frame <= 1_048_576


def test_a_client_that_stops_reading_stalls_nobody_and_is_not_buffered_for(home, host):
    host.create(prompt="x" * 200_000)
    (engine,) = home.processes("catcron.engine")
    before = engine.memory_info().rss
    deaf = subprocess.Popen(
        [BIN / "catcron-host"], env=home.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    listing = b'{"jsonrpc": "2.0", "id": 1, "method": "task.list"}'
    deaf.stdin.write(framed(create_with_name(b'"first"'), *[listing] * 1000))
    deaf.stdin.flush()
    until(lambda: len(host.call("task.list")) == 2)
    for _ in range(300):
        host.call("hello")
    # Its answers come to 200 MB.
    assert engine.memory_info().rss - before < 50_000_000
    assert deaf.communicate()[0].count(b'"first"') == 1001


def test_a_trigger_that_falls_due_behind_a_huge_answer_follows_it(home, host):
    task = host.create()
    host.call("opfs.write", path="big", content="x" * 12_000_000)
    requests = [
        {"id": 1, "method": "task.addListener", "params": {"id": task["id"]}},
        {"id": 2, "method": "opfs.read", "params": {"path": "big"}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([BIN / "catcron-host"], env=home.env, **pipes) as slow:
        slow.stdin.write(framed(*(json.dumps(request).encode() for request in requests)))
        while b"xxx" not in slow.stdout.read(1000):
            pass
        host.call("task.runNow", id=task["id"])
        assert host.runs(task)[0]["status"] == "waiting"
        tail = b""
        while b"task.trigger" not in tail:
            tail = tail[-20:] + slow.stdout.read(1 << 16)


def test_a_flood_does_not_keep_another_client_waiting_for_its_end(home, host, monkeypatch):
    """Both clients have sent everything before the engine reads any of it."""
    engine = psutil.Process(host.call("hello")["pid"])
    monkeypatch.setenv("CATCRON_HOME", str(home.state))
    params = {"crontab": "* * * * *", "count": 200}
    slow = [
        json.dumps({"jsonrpc": "2.0", "method": "cron.next", "params": params | {"after": n}})
        for n in range(0, 10**10, 10**8)
    ]
    flooder, bystander = link.connect(), link.connect()
    with open(flooder, "rb"), open(bystander, "rb"):
        engine.suspend()
        until(lambda: WINDOWS or engine.status() == psutil.STATUS_STOPPED)
        link.write(flooder, framed(*map(str.encode, slow), create_with_name(b'"end of the flood"')))
        link.write(bystander, framed(create_with_name(b'"bystander"')))
        engine.resume()
        tasks = until(lambda: len(tasks := host.call("task.list")) == 2 and tasks)
    assert [task["name"] for task in tasks] == ["bystander", "end of the flood"]
