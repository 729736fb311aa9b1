"""What is kept of an MCP server's stderr."""

import subprocess
import sys
from contextlib import ExitStack

import pytest

from catcron.mcp_client.connection import Connection
from catcron.mcp_client.transports import KEPT_BYTES, StderrTail
from catcron.protocol.errors import CatcronError
from catcron.protocol.mcp import McpServer
from tests.support.host import until


def test_only_the_end_of_a_flood_is_kept_and_the_program_is_not_held_up():
    tail = StderrTail()
    flood = "import sys; sys.stderr.write('x' * 5_000_000 + 'the end')"
    with tail.inlet:
        subprocess.run([sys.executable, "-c", flood], stderr=tail.inlet, check=True, timeout=60)
    until(lambda: tail.text().endswith("the end"))
    assert len(tail.text()) == KEPT_BYTES


def test_the_last_words_of_a_server_that_fails_are_told(tmp_path):
    dying = "import sys; sys.exit('x' * 500_000 + ' out of tea')"
    server = McpServer(command=[sys.executable, "-c", dying], cwd=str(tmp_path))
    with ExitStack() as stack, pytest.raises(CatcronError, match=r"it said: x+ out of tea\)"):
        Connection("tea", server, stack, 60)
