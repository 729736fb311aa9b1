"""`catcron call`, `stdio`, `serve`, `stop`, `logs` and `key`."""

import json
import subprocess

from catcron.cli.main import COMMANDS
from tests.support.host import BIN, YEARLY, ctrl_c, family, until


def start(home, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([BIN / "catcron", *arguments], env=home.env, text=True, **pipes)


def request(number, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params}) + "\n"


def test_the_help_names_every_command(home):
    listed = home.catcron("--help").stdout.partition("Commands:\n")[2]
    assert [line.split()[0] for line in listed.splitlines()] == list(COMMANDS)


def test_call_prints_the_result_or_the_error_with_its_code(home):
    params = json.dumps({"name": "名", "crontab": YEARLY, "mode": "event"})
    assert json.loads(home.catcron("call", "task.create", params).stdout)["name"] == "名"
    for arguments, cause in [(["nope"], "[methodNotFound]"), (["task.get", "{"], "JSON")]:
        done = home.catcron("call", *arguments, check=False)
        assert (done.returncode, done.stdout) == (1, "")
        assert cause in done.stderr


def test_stdio_passes_bad_lines_on_joins_chunks_and_answers_all_before_it_exits(home, host):
    for number in range(7):
        host.create(f"task {number}", prompt="x" * 200_000)
    done = home.catcron("stdio", input="{oops\n\n" + request(1, "task.list").strip())
    refusal, listing = map(json.loads, done.stdout.splitlines())
    assert refusal["error"]["data"]["code"] == "parseError"
    assert listing["result"] == host.call("task.list")


def test_stdio_stays_open_for_triggers_and_ends_if_the_engine_does(home, host):
    task = host.create()
    session = start(home, "stdio")
    print(request(1, "task.addListener", id=task["id"]), file=session.stdin, flush=True)
    listener = json.loads(session.stdout.readline())["result"]
    host.call("task.runNow", id=task["id"])
    assert json.loads(session.stdout.readline())["params"]["listenerIds"] == [listener]
    host.call("engine.stop")
    assert session.wait() == 1
    assert session.communicate()[1] == "catcron-host: the connection to the engine ended\n"


def test_stop_starts_nothing_and_returns_once_the_engine_has_gone(home):
    assert "not running" in home.catcron("stop").stdout
    assert not home.state.exists()
    home.host().call("hello")
    assert "starts a new one" in home.catcron("stop").stdout
    assert not (home.state / "engine.sock").exists()
    assert "engine stopped" in home.catcron("logs", "-n", "1").stdout


def test_serve_lets_a_run_finish_takes_over_and_refuses_a_second(home, host):
    task = host.create()
    host.call("task.addListener", id=task["id"])
    host.call("task.runNow", id=task["id"])
    trigger = host.expect("task.trigger")

    serving = start(home, "serve")
    assert "Waiting" in serving.stderr.readline()
    host.reply(trigger)
    # As a browser does: connect again as soon as the old engine hangs up.
    host.process.wait()
    until(lambda: json.loads(home.catcron("call", "hello").stdout)["pid"] in family(serving))

    assert [run["status"] for run in home.host().runs(task)] == ["success"]
    second = home.catcron("serve", check=False)
    assert second.returncode == 1
    assert f"pid {home.host().call('hello')['pid']}" in second.stderr
    home.catcron("stop")
    serving.communicate()
    assert serving.returncode == 0


def test_logs_follows_across_a_rotation_and_keeps_escapes_as_text(home):
    home.state.mkdir()
    log = home.state / "engine.log"
    log.write_text("old\nfirst\n")
    following = start(home, "logs", "--follow", "--lines", "1")
    assert following.stdout.readline() == "first\n"
    with log.open("a") as file:
        file.write("second\n")
    assert following.stdout.readline() == "second\n"
    log.rename(home.state / "engine.log.1")
    log.write_text("\x1b[2Jthird\n")
    assert following.stdout.readline() == "\\x1b[2Jthird\n"
    ctrl_c(following)
    assert "Traceback" not in following.communicate()[1]


def test_a_key_is_never_taken_from_an_argument_nor_repeated(home):
    as_argument = home.catcron("key", "set", "sk-secret", check=False)
    with_no_keyring = home.catcron("key", "set", input="sk-secret\n", check=False)
    assert (as_argument.returncode, with_no_keyring.returncode) == (2, 1)
    assert "no system keyring" in with_no_keyring.stderr
    assert "sk-secret" not in as_argument.stderr + with_no_keyring.stderr


def test_key_status_says_where_the_engines_key_comes_from(home, model):
    assert "environment" in home.catcron("key", "status").stdout
