"""The tables of the command line's reference, from the commands' own declarations."""

import re

from typer.main import get_command

from catcron.cli.main import assemble
from catcron.cli.task.flags import PATHS
from tests.support.host import ROOT

FILE = ROOT / "docs/reference/cli.md"
_GENERATED = re.compile(r"(<!-- generated: (\w+) -->\n).*?(?=<!-- end -->)", re.DOTALL)


def _commands(group, words=""):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{words}{name} ")
        else:
            yield f"`{words}{name}`", re.split(r"(?<=\.)\s", command.help)[0]


def _flags():
    for flag, path in PATHS.items():
        if flag != re.sub("[A-Z]", r"-\g<0>", path[-1].name).lower():
            yield f"`--{flag}`", f"`{'.'.join(each.name for each in path)}`"


def page():
    tables = {
        "commands": [("command", "does"), ("---", "---"), *_commands(get_command(assemble("")))],
        "flags": [("flag", "option"), ("---", "---"), *_flags()],
    }
    return _GENERATED.sub(
        lambda found: found[1] + "".join(f"| {a} | {b} |\n" for a, b in tables[found[2]]),
        FILE.read_text("utf-8"),
    )
