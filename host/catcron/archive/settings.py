"""Which settings travel with an export, and how they join those of another machine."""

from pathlib import Path
from typing import Any

from catcron.protocol.errors import CatcronError, clip
from catcron.protocol.settings import Settings
from catcron.store.settings import KeyPath

# Any other table stays behind, whether it is being exported or imported: an MCP server's table has
# a command to run and may have secrets.
_TABLES = ("models", "channels")
_CARRIED = (*_TABLES, "search")
_COST_LIMITS = ("daily_cost_limit", "monthly_cost_limit")


def carried(table: dict[str, Any]) -> dict[str, Any]:
    kept = {k: value for k, value in table.items() if k in _CARRIED or not isinstance(value, dict)}
    for name in kept.keys() & _TABLES:
        entries = kept[name]
        if not isinstance(entries, dict) or not all(isinstance(e, dict) for e in entries.values()):
            raise CatcronError("invalidSettings", f"{name}: it must hold tables")
    if "channels" in kept:
        kept["channels"] = {name: _channel(each) for name, each in kept["channels"].items()}
    return kept


def additions(
    incoming: dict[str, Any], here: dict[str, Any], has_tasks: bool
) -> tuple[dict[KeyPath, object], list[str]]:
    """The changes that add what is not set here, and a warning for each that is set otherwise."""
    theirs, ours = _by_path(carried(incoming)), _by_path(carried(here))
    # Tasks that are here must not move to another server unasked.
    if has_tasks or _keeps_another_default(theirs, ours):
        ours.setdefault(("default_model",), None)
    # Nor may an import lift the limits that they run under.
    for limit in _COST_LIMITS if has_tasks else ():
        ours.setdefault((limit,), getattr(Settings(), limit))
    differing = [path for path, value in theirs.items() if ours.get(path, value) != value]
    warnings = [
        f"{clip('.'.join(path))} stays as it is here, and the export has it otherwise"
        for path in differing
    ]
    added = {path: value for path, value in theirs.items() if path not in ours}
    for path, value in added.items():
        # Or an export from a stranger could have any secret in the environment sent to them.
        if isinstance(value, dict) and "key_env" in value:
            added[path] = {key: each for key, each in value.items() if key != "key_env"}
            warnings.append(
                f"{clip('.'.join(path))} took its key from {clip(str(value['key_env']))}: set "
                "key_env again if you want that variable sent to its address"
            )
    return added, warnings


def _keeps_another_default(theirs: dict[KeyPath, object], ours: dict[KeyPath, object]) -> bool:
    """Whether the export's default model has an id that means another model here."""
    path = "models", str(theirs.get(("default_model",)))
    return path in ours and ours[path] != theirs.get(path)


def _by_path(table: dict[str, Any]) -> dict[KeyPath, object]:
    found: dict[KeyPath, object] = {(k,): value for k, value in table.items() if k not in _TABLES}
    for name in _TABLES:
        found |= {(name, key): entry for key, entry in table.get(name, {}).items()}
    return found


def _channel(table: dict[str, Any]) -> dict[str, Any]:
    kept: dict[str, Any] = {key: table[key] for key in ("folder", "failures") if key in table}
    folder = Path(str(kept.get("folder")))
    if folder.is_relative_to(Path.home()):  # The next machine's home may be elsewhere.
        kept["folder"] = Path("~", folder.relative_to(Path.home())).as_posix()
    return kept
