"""What the demo has in place of a model: a server that calls one tool and quotes its result."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from catcron.protocol.structs import decode
from catcron.rpc.client import ask
from catcron.setup.demo import loopback

# demo.user.js names it too.
MODEL_ID = "stand-in"
_NOTE = {"path": "hello.txt", "content": "Hello from the demo's stand-in."}


class _Message(msgspec.Struct):
    role: str
    content: object = None


class _Question(msgspec.Struct):
    messages: list[_Message]


@contextmanager
def as_default_model() -> Iterator[None]:
    """As the default, it also keeps a task made during the demo from spending a real key."""
    with loopback.serve({"v1/chat/completions": _complete}, "text/event-stream") as address:
        model = {"id": MODEL_ID, "name": "stand-in, not a real model", "api": "openai"}
        prices = {"priceInput": 0, "priceOutput": 0}
        ask("model.add", {**model, **prices, "baseUrl": f"{address}v1"})
        ask("model.setDefault", {"id": MODEL_ID})
        yield


def _complete(body: bytes) -> bytes:
    last = decode(body, _Question).messages[-1]
    if last.role == "tool":
        text = f"I am a stand-in, not a real model. The tool told me: {last.content}"
        choice = {"delta": {"content": text}, "finish_reason": "stop"}
    else:
        call = {"id": "note", "function": {"name": "opfs_write", "arguments": json.dumps(_NOTE)}}
        choice = {"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
    return f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode()
