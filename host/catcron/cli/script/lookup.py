"""Finding the script that a command names."""

from typing import Annotated, Any

import typer

from catcron.protocol.errors import CatcronError, clip
from catcron.rpc.client import ask

Reference = Annotated[str, typer.Argument(metavar="SCRIPT", help="A name, an id or its start.")]


def find_script(reference: str) -> Any:
    scripts = ask("script.list")
    found = [script for script in scripts if reference in (script["id"], script["name"])] or [
        script for script in scripts if reference and script["id"].startswith(reference)
    ]
    if not found:
        raise CatcronError("notFound", f"no script has the name or id “{clip(reference)}”")
    if len(found) > 1:
        ids = ", ".join(script["id"] for script in found)
        raise CatcronError("conflict", f"“{clip(reference)}” could be any of these scripts: {ids}")
    return found[0]
