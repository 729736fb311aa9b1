"""A web server on loopback, for as long as the demo needs it."""

import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from catcron.protocol.errors import CatcronError


@contextmanager
def serve(routes: Mapping[str, Callable[[bytes], bytes]], content_type: str) -> Iterator[str]:
    """The address that the routes lie under, which no page or other user can guess."""
    root = f"/{secrets.token_hex(8)}/"
    by_path = {root + path: answer for path, answer in routes.items()}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (answer := by_path.get(self.path)):
                return self.send_error(HTTPStatus.NOT_FOUND)
            try:
                body = answer(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            except CatcronError:
                return self.send_error(HTTPStatus.BAD_REQUEST)
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
            return None

        def do_POST(self) -> None:
            self.do_GET()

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
