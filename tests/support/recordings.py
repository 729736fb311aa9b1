"""What a real model's server sent, kept for replay."""

import json
import urllib.request
from pathlib import Path

from tests.support.site import Reply

FOLDER = Path(__file__).parents[1] / "unit/agent/recorded"


def file_of(api):
    return FOLDER / f"granite-{api}.json"


class Recorder:
    """A page of a `Site` that passes requests on to the server."""

    def __init__(self, server):
        self._server, self.replies = server, []

    def __call__(self, visit):
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self._server + visit.path, visit.body, headers)
        with urllib.request.urlopen(request) as reply:
            self.replies.append(reply.read().decode())
        return Reply(self.replies[-1], headers={"Content-Type": "text/event-stream"})

    def save(self, api):
        file_of(api).write_text(json.dumps(self.replies, indent=0) + "\n", "utf-8")
