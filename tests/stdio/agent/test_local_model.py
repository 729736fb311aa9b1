"""A task on a real model, served by llama.cpp. Opt in with the two variables below."""

import contextlib
import os
import socket
import subprocess
import urllib.request

import pytest

from tests.support.host import until

SERVER = os.environ.get("CATCRON_TEST_LLAMA_SERVER")
WEIGHTS = os.environ.get("CATCRON_TEST_GGUF")

pytestmark = pytest.mark.skipif(
    not (SERVER and WEIGHTS), reason="set CATCRON_TEST_LLAMA_SERVER and CATCRON_TEST_GGUF"
)


def is_ready(url):
    with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/health"):
        return True


@pytest.fixture
def llama(home):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [SERVER, "-m", WEIGHTS, "--host", "127.0.0.1", "--port", str(port), "-c", "4096"]
    command += ["-np", "1", "-t", "1", "--temp", "0", "--jinja", "--offline", "--log-disable"]
    with subprocess.Popen(command, env=home.env) as server:
        try:
            until(lambda: is_ready(f"http://127.0.0.1:{port}"), seconds=90)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_a_local_model_with_no_key_answers_and_is_resumed(host, llama):
    host.call("model.add", id="local", name="local", baseUrl=f"{llama}/v1", maxTokens=300)
    task = host.create(mode="internal", modelId="local", prompt="What is the capital of France?")

    first, second = host.run(task), host.run(task)

    print(first, second, sep="\n")
    assert (first["status"], second["status"]) == ("success", "success")
    assert "Paris" in first["result"]
    assert first["usage"]["outputTokens"] > 0
    read = [
        run["usage"]["inputTokens"] + run["usage"]["cacheReadInputTokens"]
        for run in (first, second)
    ]
    assert read[1] > read[0]
