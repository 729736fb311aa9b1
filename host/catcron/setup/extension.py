"""The extension as each family of browsers needs it: a folder to load, or a zip for a store."""

import base64
import hashlib
import json
import zipfile
from pathlib import Path
from typing import Any

from catcron.protocol.browser.tabs import Family
from catcron.setup.installation import bundled
from catcron.system import paths
from catcron.system.files import write_atomically


def extension_id(family: Family) -> str:
    manifest = _manifest(family)
    if family == "firefox":
        return str(manifest["browser_specific_settings"]["gecko"]["id"])
    digest = hashlib.sha256(base64.b64decode(manifest["key"])).hexdigest()[:32]
    return digest.translate(str.maketrans("0123456789abcdef", "abcdefghijklmnop"))


def folder(family: Family) -> Path:
    """Outside the package, whose own path changes with Python's version."""
    return Path(paths.home(), f"catcron-extension-{family}")


def stale_files(family: Family) -> list[str]:
    wanted, present = _contents(_manifest(family)), _read_tree(folder(family))
    return sorted(name for name in wanted | present if wanted.get(name) != present.get(name))


def unpack(family: Family) -> Path:
    """Bring the folder up to date file by file, because a browser may be running from it."""
    paths.make_home()
    wanted = _contents(_manifest(family))
    for name in stale_files(family):
        target = folder(family) / name
        if name in wanted:
            write_atomically(target, wanted[name])
        else:
            target.unlink(missing_ok=True)
    return folder(family)


def pack(family: Family, target: Path) -> None:
    manifest = _manifest(family)
    manifest.pop("key", None)  # A store assigns its own.
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in sorted(_contents(manifest).items()):
            archive.writestr(name, content)


def _manifest(family: Family) -> Any:
    manifest = json.loads((bundled("extension-shim") / "manifest.json").read_bytes())
    if family == "chromium":
        return manifest
    overlay = json.loads((bundled("manifests") / "firefox-overlay.json").read_bytes())
    return _merge_patch(manifest, overlay)


def _merge_patch(target: Any, patch: Any) -> Any:
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = _merge_patch(merged.get(key), value)
    return merged


def _contents(manifest: object) -> dict[str, bytes]:
    text = json.dumps(manifest, indent=2) + "\n"
    return _read_tree(bundled("extension-shim")) | {"manifest.json": text.encode()}


def _read_tree(root: Path) -> dict[str, bytes]:
    files = (path for path in root.rglob("[!.]*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}
