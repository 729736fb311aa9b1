"""The end of what a program writes to stderr. The rest is read and dropped."""

import os
import threading

KEPT_BYTES = 4000
# For the last of it to arrive. A program that still runs never ends its stream.
_WAIT_SECONDS = 0.5


class StderrTail:
    def __init__(self) -> None:
        reading, writing = os.pipe()
        # For the program. Close it once that has started.
        self.inlet = os.fdopen(writing, "w", encoding="utf-8")
        self._kept = b""
        self._reader = threading.Thread(target=self._drain, args=(reading,), daemon=True)
        self._reader.start()

    def text(self) -> str:
        self._reader.join(_WAIT_SECONDS)
        return self._kept.decode(errors="replace").strip()

    def _drain(self, descriptor: int) -> None:
        with open(descriptor, "rb", buffering=0) as pipe:
            while piece := pipe.read(65536):
                self._kept = (self._kept + piece)[-KEPT_BYTES:]
