"""Noticing that a model wrote a tool call into its answer, where nothing runs it."""

import re

_JSON_NAME = re.compile(r"""["'](?:name|tool|function)["']\s*:\s*["']([\w-]+)["']""")
_JSON_ARGUMENTS = re.compile(r"""["'](?:arguments|parameters|args|input)["']\s*:""")
# The markup of Qwen, Llama, Claude, Mistral and gpt-oss, and a line of Python.
_MARKED_NAME = re.compile(
    r"""(?:<function=|<invoke name="|\[TOOL_CALLS\]\s*|to=functions\.|<tool_call>\s*)([\w-]+)"""
    r"|^\[?([\w-]+)\((?:\w+ ?=|[{\"')])",
    re.MULTILINE,
)


def tools_written_in(answer: str) -> list[str]:
    """The names that the answer seems to call. They need not be those of real tools."""
    in_json = _JSON_NAME.findall(answer) if _JSON_ARGUMENTS.search(answer) else []
    return [*in_json, *(marked or python for marked, python in _MARKED_NAME.findall(answer))]
