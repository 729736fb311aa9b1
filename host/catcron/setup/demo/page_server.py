"""The demo's page on loopback. It hears from the script's listener."""

import queue
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import decode
from catcron.protocol.tasks import Trigger


@contextmanager
def serve_page(handled: queue.Queue[Trigger]) -> Iterator[str]:
    """The page's address, which no other page or user can guess."""
    page = Path(__file__).with_name("page.html").read_bytes()
    root = f"/{secrets.token_hex(8)}/"

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != root:
                return self.send_error(HTTPStatus.NOT_FOUND)
            return self._send(page)

        def do_POST(self) -> None:
            if self.path != f"{root}handled":
                return self.send_error(HTTPStatus.NOT_FOUND)
            try:
                trigger = decode(self.rfile.read(int(self.headers["Content-Length"])), Trigger)
            except CatcronError:
                return self.send_error(HTTPStatus.BAD_REQUEST)
            handled.put(trigger)
            return self._send(b"")

        def _send(self, body: bytes) -> None:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        def handle_error(self, request: object, client_address: object) -> None:
            """A browser that is closing drops its connections, which is no news."""

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root}"
        finally:
            server.shutdown()
