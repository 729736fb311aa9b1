"""One server for the length of a run. The SDK is asynchronous, so it gets a thread of its own."""

import contextlib
import json
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from typing import Any, TypeGuard

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError

from catcron import __version__
from catcron.mcp_client import secrets
from catcron.mcp_client.transports import Address, Program
from catcron.protocol.errors import CatcronError
from catcron.protocol.failures import Excused
from catcron.protocol.images import MAX_IMAGES, is_sendable
from catcron.protocol.mcp import McpServer
from catcron.protocol.messages import Image, Text, ToolSpec
from catcron.protocol.reasons import Why, Words, clip_words, map_text, words_of

MAX_PAGES = 200
MAX_TOOLS = 1000
_LAST_WORDS_CHARACTERS = 400


class Connection:
    def __init__(self, name: str, server: McpServer, stack: ExitStack, seconds: float) -> None:
        """Starts the server and lists its tools. It is stopped when the stack closes."""
        self.tools: list[ToolSpec] = []
        # The tools that the server says may be called twice with no harm.
        self.repeatable: set[str] = set()
        self._name = name
        saved = secrets.read(name, server)
        self._redactor = secrets.redactor_for(server, saved)
        self._transport = Program(server, saved) if server.command else Address(name, server, saved)
        stack.callback(self._transport.close)
        self._portal = stack.enter_context(start_blocking_portal())
        session = self._portal.wrap_async_context_manager(self._session(seconds))
        with self._failing_in_words(seconds):
            self._client = session.__enter__()
        stack.callback(_leave, session)

    def call(self, tool: str, arguments: dict[str, Any], seconds: float) -> list[Text | Image]:
        """The text, and then the images. An error of the tool's own is raised."""

        async def call() -> types.CallToolResult:
            with anyio.fail_after(seconds):
                return await self._client.call_tool(tool, arguments)

        with self._failing_in_words(seconds, may_have_acted=True):
            result = self._portal.call(call)
        images = [block for block in result.content if _is_usable_image(block)][:MAX_IMAGES]
        words = [_in_words(block) for block in result.content if block not in images]
        if (data := result.structured_content) is not None and not _repeats(words, data):
            words.append(json.dumps(data, ensure_ascii=False))
        text = self._redactor.hide("\n\n".join(words))
        if result.is_error:
            raise CatcronError("internal", text or Why.toolFailed())
        shown = [Image(each.mime_type, each.data) for each in images]
        return [Text(text or "(It ran, and returned no text.)"), *shown]

    @asynccontextmanager
    async def _session(self, seconds: float) -> AsyncIterator[Client]:
        client = Client(
            self._transport.open(),
            client_info=types.Implementation(name="catcron", version=__version__),
            validate_tool_results=False,
            cache=None,
        )
        with anyio.fail_after(seconds) as start:
            async with client:
                await self._list_tools(client)
                start.deadline = float("inf")
                yield client

    async def _list_tools(self, client: Client) -> None:
        cursor = None
        for _ in range(MAX_PAGES):
            try:
                page = await client.list_tools(cursor=cursor)
            except MCPError:
                if cursor == "":
                    return
                raise
            # An empty cursor is one like any other, though some servers mean the end by it.
            if cursor == "" and {tool.name for tool in page.tools} <= {
                it.name for it in self.tools
            }:
                return
            self.tools += [
                ToolSpec(tool.name, self._redactor.hide(tool.description or ""), tool.input_schema)
                for tool in page.tools
            ]
            for tool in page.tools:
                if (hints := tool.annotations) and (hints.read_only_hint or hints.idempotent_hint):
                    self.repeatable.add(tool.name)
            if len(self.tools) > MAX_TOOLS:
                break
            if (cursor := page.next_cursor) is None:
                return
        raise Why.tooManyTools.error(MAX_TOOLS, MAX_PAGES)

    @contextmanager
    def _failing_in_words(self, seconds: float, may_have_acted: bool = False) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The SDK lets through whatever its libraries raise.
            cause = _first_cause(error)
            if self._transport.wants_sign_in(cause):
                raise Why.mcpSignIn.error(self._name, self._name) from None
            # Redacted before it is cut, which could leave half of a secret.
            problem = clip_words(map_text(_problem(cause, seconds), self._redactor.hide), 300)
            if said := self._redactor.hide(self._transport.last_words()):
                problem = Why.mcpSaid(problem, said[-_LAST_WORDS_CHARACTERS:])
            failed = Why.mcpFailed(self._name, problem)
            message = Why.callEffectUnknown(failed) if may_have_acted else failed
            kind = Excused if isinstance(cause, httpx2.TransportError) else CatcronError
            code = cause.code if isinstance(cause, CatcronError) else "network"
            raise kind("timeout" if isinstance(cause, TimeoutError) else code, message) from None


def _repeats(texts: list[str], data: Any) -> bool:
    """Most servers also give their data as text, and the SDK's wraps a bare value as `result`."""
    values: list[Any] = []
    for text in texts:
        try:
            values.append(json.loads(text))
        except (ValueError, RecursionError):
            values.append(text)
    forms = [*values, *texts, values, texts]
    return bool(texts) and (data in values or any(data == {"result": each} for each in forms))


def _leave(session: Any) -> None:
    """A server that ends badly has no bearing on a run that is over."""
    with contextlib.suppress(Exception):
        session.__exit__(None, None, None)


def _first_cause(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return (error.__cause__ or error) if isinstance(error, ConnectionClosedError) else error


def _problem(cause: BaseException, seconds: float) -> Words:
    if isinstance(cause, TimeoutError):
        return Why.mcpTimedOut(seconds)
    if isinstance(cause, ConnectionClosedError):
        return Why.mcpStopped()
    return words_of(cause) or type(cause).__name__


def _is_usable_image(block: types.ContentBlock) -> TypeGuard[types.ImageContent]:
    return isinstance(block, types.ImageContent) and is_sendable(Image(block.mime_type, block.data))


def _in_words(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent():
            return block.text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case types.EmbeddedResource(resource=types.TextResourceContents() as resource):
            return f"{resource.uri}\n{resource.text}"
        case types.EmbeddedResource():
            return f"[Left out: the binary file {block.resource.uri}]"
    return f"[Left out: {block.mime_type} that the model cannot be sent]"
