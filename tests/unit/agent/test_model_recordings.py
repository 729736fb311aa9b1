"""What llama.cpp's server sent when SmolLM2-1.7B was asked to call `echo`."""

import contextlib
from pathlib import Path

import pytest

from tests.support.model import Plain, ScriptedModel, say
from tests.support.model_chat import ScriptedChat

RECORDED = Path(__file__).parent / "recorded"


@pytest.mark.parametrize(("api", "kind"), [("anthropic", ScriptedModel), ("openai", ScriptedChat)])
def test_a_recorded_call_is_read_counted_and_answered(bench, api, kind):
    events = (RECORDED / f"llama-{api}.sse").read_text("utf-8")
    with contextlib.closing(kind()) as server:
        bench.set(models={"local": {"name": "small", "api": api, "base_url": server.url}})
        least = {"input_tokens": 1, "output_tokens": 1}
        server.script(
            Plain(200, events, {"Content-Type": "text/event-stream"}), say("ok").but(usage=least)
        )

        run = bench.run(modelId="local")

    asked = bench.transcript(run)[1]["content"][-1]
    assert (asked["name"], asked["input"]) == ("echo", {"word": "cat"})
    assert (run.status, run.notes, server.complaints) == ("success", [], [])
    assert run.usage.counts == (1 + 1, 29 + 1, 0, 130)
