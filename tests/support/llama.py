"""A real model behind llama.cpp's server. These two variables name the program and the weights."""

import contextlib
import os
import socket
import subprocess
import urllib.request

from tests.support.host import until

SERVER = os.environ.get("CATCRON_TEST_LLAMA_SERVER")
WEIGHTS = os.environ.get("CATCRON_TEST_GGUF")
MISSING = not (SERVER and WEIGHTS) and "set CATCRON_TEST_LLAMA_SERVER and CATCRON_TEST_GGUF"


def _is_ready(url):
    with contextlib.suppress(OSError), urllib.request.urlopen(f"{url}/health"):
        return True


@contextlib.contextmanager
def serving():
    """Gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [SERVER, "-m", WEIGHTS, "--host", "127.0.0.1", "--port", str(port), "-c", "8192"]
    command += ["-np", "1", "-t", "2", "--temp", "0", "--jinja", "--offline", "--log-disable"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            until(lambda: _is_ready(f"http://127.0.0.1:{port}"), seconds=90)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def make_default(host, url, api="openai"):
    host.call("model.add", id="local", name="local", api=api, baseUrl=f"{url}/v1", maxTokens=300)
    host.call("model.setDefault", id="local")
    host.call("settings.set", changes={"allow_private_hosts": ["127.0.0.1"]})
