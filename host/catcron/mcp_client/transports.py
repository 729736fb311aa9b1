"""The two ways to a server: a program's stdio, and streamable HTTP."""

import os
import shutil
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from mcp import StdioServerParameters, stdio_client
from mcp.client.oauth import AuthorizationRequiredError
from mcp.client.streamable_http import streamable_http_client

from catcron.mcp_client.oauth import unattended_auth
from catcron.protocol.mcp import McpServer
from catcron.protocol.reasons import Why
from catcron.system.commands import tethered
from catcron.web.proxies import async_client_for_secrets

CONNECT_SECONDS = 20
KEPT_BYTES = 4000
# How long to wait for the end of stderr, which a program that still runs never sends.
_WAIT_SECONDS = 0.5


class StderrTail:
    """The end of what a program writes to stderr. The rest is read and dropped."""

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


class Program:
    def __init__(self, server: McpServer, secrets: dict[str, str]) -> None:
        self._server = server
        self._env = server.env | secrets
        self._stderr = StderrTail()

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        """The SDK passes on only a few harmless variables of ours, and no model's key."""
        name, *arguments = map(os.path.expanduser, self._server.command)
        search = self._env.get("PATH", os.environ.get("PATH", ""))
        if (program := shutil.which(name, path=search)) is None:
            raise Why.noProgram.error(name)
        folder = Path(self._server.cwd or "~").expanduser()
        if not folder.is_dir():
            raise Why.noStartFolder.error(folder)
        # A browser's PATH seldom has the folder in which `npx` finds `node`.
        env = {"PATH": os.pathsep.join([os.path.dirname(program), search])} | self._env
        command, *arguments = tethered([program, *arguments])
        parameters = StdioServerParameters(command=command, args=arguments, env=env, cwd=folder)
        async with stdio_client(parameters, self._stderr.inlet) as streams:
            self._stderr.inlet.close()
            yield streams

    def last_words(self) -> str:
        return self._stderr.text()

    def wants_sign_in(self, cause: BaseException) -> bool:
        return False

    def close(self) -> None:
        self._stderr.inlet.close()


class Address:
    def __init__(self, name: str, server: McpServer, secrets: dict[str, str]) -> None:
        self._url = server.url or ""
        self._auth = unattended_auth(name, server) if server.oauth else None
        self._is_challenged = False
        self._headers = server.headers | secrets
        self._refusal = ""

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Any]:
        async with (
            async_client_for_secrets(
                self._url,
                headers=self._headers,
                auth=self._auth,
                timeout=httpx2.Timeout(None, connect=CONNECT_SECONDS),
                event_hooks={"response": [self._note]},
            ) as http,
            streamable_http_client(
                self._url, http_client=http, keep_open_on_network_error=True
            ) as streams,
        ):
            yield streams

    def last_words(self) -> str:
        return self._refusal

    def wants_sign_in(self, cause: BaseException) -> bool:
        return isinstance(cause, AuthorizationRequiredError) or self._is_challenged

    def close(self) -> None:
        """It holds nothing once the connection has ended."""

    async def _note(self, response: httpx2.Response) -> None:
        """The SDK's error leaves the status out, and 401 is the likeliest."""
        if response.request.method == "POST":
            self._refusal = f"HTTP {response.status_code}" if response.is_error else ""
            challenge = response.headers.get("www-authenticate", "")
            self._is_challenged = response.status_code == 401 and "resource_metadata" in challenge
