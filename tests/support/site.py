"""A web site on loopback."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Reply(NamedTuple):
    body: str | bytes = ""
    status: int = 200
    headers: dict = {}


class Visit(NamedTuple):
    method: str
    path: str
    headers: dict
    body: bytes


class Site:
    """`pages` maps a path to HTML, a Reply, or a function from a Visit to either."""

    def __init__(self, address="127.0.0.1"):
        self.pages = {"/": "<!doctype html><title>Home</title><p>home"}
        self.visits = []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                headers = {name.lower(): value for name, value in self.headers.items()}
                reply = site._answer(Visit(self.command, self.path, headers, body))
                data = reply.body.encode() if isinstance(reply.body, str) else reply.body
                defaults = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(data)}
                with contextlib.suppress(ConnectionError):
                    self.send_response(reply.status)
                    for name, value in (defaults | reply.headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(data)

            do_POST = do_GET

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer((address, 0), Handler)
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()

    def url(self, path="/", host="127.0.0.1"):
        return f"http://{host}:{self.port}{path}"

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, visit):
        self.visits.append(visit)
        page = self.pages.get(visit.path.partition("?")[0], Reply("not found", 404))
        page = page(visit) if callable(page) else page
        return page if isinstance(page, Reply) else Reply(page)
