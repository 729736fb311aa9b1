"""A server that does not know its model's format leaves the reasoning in the text."""

import re

from catcron.protocol.messages import Part, Text, Thinking, of_kind

_OPENED = re.compile(r"\s*<(think|thought)>(?P<thought>.*?)(?:</\1>|\Z)", re.DOTALL)
# The model's template has written the opening tag. An answer that is about the tag quotes it.
_ONLY_CLOSED = re.compile(
    r"(?P<thought>(?:(?!<think>).)*?)(?<![`'\"])</think>(?![`'\"])", re.DOTALL
)


def with_thinking_apart(parts: list[Part]) -> list[Part]:
    if not (texts := of_kind(parts, Text)):
        return parts
    first, has_reasoned = texts[0], any(each.text for each in of_kind(parts, Thinking))
    found = _OPENED.match(first.text)
    if not (found or has_reasoned) and "</think>" in first.text:
        found = _ONLY_CLOSED.match(first.text)
    if not found:
        return parts
    at = parts.index(first)
    apart: list[Part] = [
        Thinking(found["thought"].strip()),
        Text(first.text[found.end() :], first.sources),
    ]
    return [*parts[:at], *apart[0 if found["thought"].strip() else 1 :], *parts[at + 1 :]]
