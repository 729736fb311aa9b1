"""`catcron logs`. It reads the files itself, so that it works when the engine will not start."""

import contextlib
import os
import time
from pathlib import Path

from catcron.cli.arguments import flag, option
from catcron.cli.output import note, say_text
from catcron.system import paths
from catcron.system.files import identity

FOLLOW_SECONDS = 0.2


def logs(
    lines: int = option("N", "How many.", "--lines", "-n", default=50, min=1),
    follow: bool = flag("--follow", "Keep printing.", "-f"),
) -> None:
    """Print the end of the engine's log. GM_log writes there too."""
    log = Path(paths.log_file())
    current = _read(log)
    recent = (_read(Path(f"{log}.1")) + current).splitlines(keepends=True)[-lines:]
    _print(b"".join(recent))
    if crash := _read(Path(paths.crash_file())):
        note(f"The latest engine also wrote to {paths.crash_file()}:")
        _print(crash)
    if follow:
        _follow(log, len(current))
    elif not recent and not crash:
        note(f"Nothing is in {log} yet.")


def _follow(log: Path, offset: int) -> None:
    """The log is open only for a moment, since Windows cannot rotate an open file."""
    followed = identity(str(log))
    while True:
        time.sleep(FOLLOW_SECONDS)
        news = b""
        with contextlib.suppress(FileNotFoundError), log.open("rb") as file:
            current = identity(str(log))
            if current != followed or file.seek(0, os.SEEK_END) < offset:
                news = _read(Path(f"{log}.1"))[offset:] if followed else b""
                followed, offset = current, 0
            file.seek(offset)
            news += file.read()
            offset = file.tell()
        _print(news)


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _print(data: bytes) -> None:
    if data:
        say_text(data.decode(errors="replace"))
