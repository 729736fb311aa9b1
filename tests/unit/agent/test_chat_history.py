"""What is kept of a conversation, and what a model is sent of it."""

import random

import msgspec

from catcron.agent.chat_history import MAX_HISTORY_BYTES, bounded
from catcron.agent.recall import recall_chat, retell
from catcron.protocol.conversations import MAX_MESSAGES, ChatCall, ChatMessage
from catcron.protocol.jobs.turns import PastRun
from catcron.protocol.messages import (
    Message,
    Text,
    ToolResult,
    alternating,
    calls_to_run,
    of_kind,
)
from catcron.protocol.tasks import Run


def test_rows_in_any_order_are_sent_as_whole_turns_with_each_call_answered():
    chance = random.Random(1)
    kinds = [
        ChatMessage("", "user", "Hello", 0),
        ChatMessage("", "assistant", "Yes", 0),
        ChatMessage("", "assistant", "", 0, tool_calls=[ChatCall("a", "add", {})]),
        ChatMessage("", "tool", "2", 0, tool_call_id="a"),
    ]
    for _ in range(300):
        sent = alternating(recall_chat([*chance.choices(kinds, k=8), kinds[0]]))
        assert (sent[0].role, sent[-1].role) == ("user", "assistant")
        for reply, following in zip(sent[1::2], [*sent[2::2], Message("user", [])], strict=True):
            answered = [result.call_id for result in of_kind(following.parts, ToolResult)]
            assert [call.id for call in calls_to_run(reply.parts)] == answered


def test_a_turn_that_is_over_the_bound_by_itself_keeps_its_prompt_and_its_answer():
    prompt = ChatMessage("p", "user", "語" * 200_000, 0)
    outputs = [ChatMessage("t", "tool", "x" * 400, 0, tool_call_id="a")] * 2000
    answer = ChatMessage("a", "assistant", "Done.", 0)

    kept = bounded([prompt, *outputs, answer])

    assert (kept[0].id, kept[-1]) == ("p", answer)
    assert len(kept) <= MAX_MESSAGES
    assert sum(len(msgspec.json.encode(row)) for row in kept) <= MAX_HISTORY_BYTES


def test_a_long_answer_that_is_asked_about_is_sent_whole():
    answer = " ".join(map(str, range(4000)))
    messages = [Message("user", [Text("Count.")]), Message("assistant", [Text(answer)])]
    steps = [msgspec.Raw(msgspec.json.encode(message)) for message in messages]
    run = Run("r", "t", "success", result=answer)

    for transcript in (steps, []):
        sent = alternating(retell(PastRun(run, transcript), lambda _: "today"))
        assert sent[-1].parts == [Text(answer)]
