"""`catcron task ask`."""

import os
import sys
from typing import Any

import msgspec
import typer

from catcron.cli.arguments import argument, option
from catcron.cli.output import AsJson, note, print_json, say, say_piece
from catcron.cli.task.manage import Reference
from catcron.cli.wording import spending
from catcron.protocol.errors import CatcronError, clip
from catcron.rpc import messages
from catcron.rpc.client import Client, connected
from catcron.store.runs import RUNS_KEPT

app = typer.Typer()


@app.command()
def ask(
    reference: Reference,
    words: list[str] = argument("QUESTION", "- reads stdin."),
    run_id: str = option(
        "ID", "From `task runs --json`. Default: the latest.", "--run", default=""
    ),
    as_json: AsJson = False,
) -> None:
    """Ask the model about a run. Later runs do not see the question."""
    question = sys.stdin.read() if words == ["-"] else " ".join(words)
    with connected() as engine:
        task = engine.call("task.resolve", {"reference": reference})
        params = {"id": _choose_run(engine, task, run_id), "question": question}
        reply = engine.call("run.ask", params) if as_json else _stream(engine, params)
    if as_json:
        return print_json({name: reply[name] for name in ("content", "usage", "notes")})
    for line in reply["notes"]:
        note(f"  {line}")
    return note(f"Done{spending(reply['usage'])}.")


def _choose_run(engine: Client, task: dict[str, Any], start: str) -> str:
    for run in engine.call("task.listRuns", {"id": task["id"], "limit": RUNS_KEPT}):
        has_ended = run["status"] in ("success", "error")
        if has_ended and "conversationId" in run and run["id"].startswith(start):
            return str(run["id"])
    which = f" with the id “{clip(start)}”" if start else " yet"
    raise CatcronError("notFound", f"“{clip(task['name'])}” has no run by a model{which}")


def _stream(engine: Client, params: dict[str, str]) -> Any:
    turn, has_printed = {"turnId": os.urandom(8).hex()}, False
    engine.send(messages.request(0, "run.ask", params | turn))
    try:
        while (message := engine.receive()).method is not None:
            chunk = msgspec.json.decode(message.params).get("chunk", {})
            if chunk.get("type") == "content_delta":
                say_piece(chunk["content"])
                has_printed = True
    except KeyboardInterrupt:
        engine.call("conversation.stop", turn)
        raise
    finally:
        if has_printed:
            say()
    if message.error:
        raise message.error.as_error()
    return msgspec.json.decode(message.result)
