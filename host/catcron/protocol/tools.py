"""The functions that a script offers to a model, and the way of a call from worker to page."""

from typing import Annotated, Any

from msgspec import Meta

from catcron.protocol.structs import Params, Request


class OwnTool(Params, omit_defaults=True):
    name: str
    description: str = ""
    # A JSON Schema for an object.
    parameters: dict[str, Any] = {}


OwnTools = Annotated[list[OwnTool], Meta(max_length=100)]


class UseOwnTool(Request[str]):
    """From a worker. The answer is the handler's value, as text."""

    wire_name = "tool.use"
    name: str
    arguments: dict[str, Any]
    seconds: float
