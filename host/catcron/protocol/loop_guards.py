"""The job of `scripts.loop_guards`."""

from catcron.protocol.structs import Request


class GuardLoops(Request[str]):
    wire_name = "script.guardLoops"
    code: str
