"""`catcron export` and `catcron import`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from catcron.archive.backup_zip import is_zip
from catcron.cli.arguments import argument, flag
from catcron.cli.inputs import confirm
from catcron.cli.output import AsJson, note, print_json, safe_json, say, warn
from catcron.cli.script.review import connects_in_words
from catcron.cli.wording import in_words, warn_of
from catcron.protocol.errors import clip
from catcron.rpc.client import ask
from catcron.system import paths
from catcron.system.files import DRAFT_PREFIX, open_privately, replace


def export(
    file: Path | None = argument("FILE", "Default: stdout.", default=None),
    everything: bool = flag("--all", "Also settings, models, skills, values and files."),
) -> None:
    """Write every script and task as JSON. It holds no key, token or channel's address.

    An existing file is replaced only once the new export is complete.
    """
    # Costly, and `catcron --help` imports every command.
    from catcron.archive.export import Export
    from catcron.archive.secrets import in_words as secret_in_words

    # The engine brings the database up to date, and its copy of the settings.
    if (mistake := ask("engine.status").get("settingsError")) and everything:
        warn(f"{mistake}. The last good settings are exported")
    with closing(Export(everything)) as source:
        if file is None or str(file) == "-":
            sys.stdout.writelines(map(safe_json, source.text()))
        else:
            with (
                _replacing(file) as draft,
                open(draft, "w", encoding="utf-8", opener=open_privately) as out,
            ):
                out.writelines(map(safe_json, source.text()))
            note(f"Wrote {file} ({_counted(source.counts, 'values', 'files', 'skills')}).")
    for secret in source.secrets:
        note(f"Not exported: {secret_in_words(secret)}")


def restore(
    file: Path = argument("FILE", "An export, ScriptCat's backup zip, or - for stdin."),
    yes: bool = flag("--yes", "Import a backup without asking."),
    as_json: AsJson = False,
) -> None:
    """Add what an export or a backup holds. What is already here stays as it is."""
    with sys.stdin.buffer if str(file) == "-" else file.open("rb") as source:
        is_on_disk = str(file) != "-" and file.resolve().is_file()
        with nullcontext(file.resolve()) if is_on_disk else _copy_of(source) as path:
            if is_backup := is_zip(path):
                _show_review(ask("data.review", {"path": str(path)}))
            if is_backup and not yes:
                confirm("Import it?")
            imported = ask("data.import", {"path": str(path)})
    for warning in imported.get("warnings", []):
        warn(warning)
    if as_json:
        return print_json(imported)
    counts = _counted(imported, "settings", "values", "files", "skills")
    say(f"Imported {counts}. Already here: {imported['alreadyHere']}.")
    for secret in imported.get("secrets", []):
        say(f"Enter again: {secret}")
    if is_backup:
        say("Now switch these scripts off in the other manager, or both will run them.")
    return None


def _show_review(review: dict[str, Any]) -> None:
    for script in review.get("scripts", []):
        header = script["header"]
        state = "on" if script["enabled"] else "off"
        note(f"Script “{header['name']}” ({state}, with {script['values']} values)")
        facts = {
            "runs": header["crontab"] or ", ".join(header["matches"]) or "in the background",
            "may use": ", ".join(header["grants"]),
            "connects to": ", ".join(connects_in_words(header)),
            "shares its values as": header["storageName"],
            "runs code from": ", ".join(header["requires"]),
            "will download": ", ".join(script["downloads"]),
            "warning": "; ".join(header["warnings"]),
        }
        for label in filter(facts.get, facts):
            note(f"  {label}: {facts[label]}")
        warn_of(script["exposure"])
    for kind, key in (("Model", "models"), ("MCP server", "servers")):
        for name, address in review.get(key, []):
            note(f"{kind} “{name}” at {address}")
    for task in review.get("tasks", []):
        prompt = clip(task.get("prompt", ""), 300)
        note(f"Task “{task['name']}” ({task['mode']}, {task['crontab']}) {prompt}")
    for each in review.get("leftOut", []):
        note(f"Left out: “{each['name']}”: {in_words(each['why'])}")


@contextmanager
def _replacing(file: Path) -> Iterator[Path]:
    """Where to write, so that an export that fails leaves the earlier one whole."""
    if not file.is_file():
        yield file
        return
    earlier = file.resolve()
    with tempfile.TemporaryDirectory(dir=earlier.parent, prefix=DRAFT_PREFIX) as folder:
        yield (draft := Path(folder, earlier.name))
        replace(draft, earlier)


@contextmanager
def _copy_of(source: BinaryIO) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=paths.make_home(), prefix=DRAFT_PREFIX) as folder:
        copy = Path(folder, "export.json")
        with copy.open("wb") as out:
            shutil.copyfileobj(source, out)
        yield copy


def _counted(counts: dict[str, Any], *if_any: str) -> str:
    kinds = "scripts", "tasks", *filter(counts.get, if_any)
    return ", ".join(f"{kind}: {counts[kind]}" for kind in kinds)
