"""Just enough of Chromium's DevTools protocol to open tabs and evaluate in them.

Playwright attaches to every tab and keeps it visible and awake, which hides the very page life
that delivery has to survive. This attaches only to the tabs that a test opens.
"""

import itertools
import json
import os
import subprocess
import threading
from concurrent.futures import Future


class DevToolsError(Exception):
    pass


class DevTools:
    def __init__(self, command, env):
        # The browser reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" --remote-debugging-pipe 3<&0 4>&1 0<&- 1>&2', "sh", *command],
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._ids = itertools.count(1)
        self._answers = {}
        threading.Thread(target=self._read, daemon=True).start()

    def send(self, method, session=None, **params):
        message = {"id": next(self._ids), "method": method, "params": params}
        answer = self._answers[message["id"]] = Future()
        addressed = message | ({"sessionId": session} if session else {})
        self.process.stdin.write(json.dumps(addressed).encode() + b"\0")
        self.process.stdin.flush()
        if "error" in (reply := answer.result(120)):
            raise DevToolsError(reply["error"]["message"])
        return reply["result"]

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)

    def _read(self):
        unread = b""
        while data := os.read(self.process.stdout.fileno(), 1 << 16):
            *messages, unread = (unread + data).split(b"\0")
            for message in map(json.loads, messages):
                if answer := self._answers.pop(message.get("id"), None):
                    answer.set_result(message)
