"""What is kept of an MCP server's stderr."""

import subprocess
import sys

from catcron.mcp_servers.stderr_tail import KEPT_BYTES, StderrTail
from tests.support.host import until


def test_only_the_end_of_a_flood_is_kept_and_the_program_is_not_held_up():
    tail = StderrTail()
    flood = "import sys; sys.stderr.write('x' * 5_000_000 + 'the end')"
    with tail.inlet:
        subprocess.run([sys.executable, "-c", flood], stderr=tail.inlet, check=True, timeout=60)
    until(lambda: tail.text().endswith("the end"))
    assert len(tail.text()) == KEPT_BYTES
