"""Backups as ScriptCat and Violentmonkey lay them out."""

import json
import zipfile


def tagged(value):
    tag = {str: "s", int: "n", float: "n", bool: "b"}.get(type(value), "o")
    return tag + (value if tag == "s" else json.dumps(value))


def script_files(name, source, values=None, enabled=True, cached=None, **options):
    """`cached` has the bytes of each library, by its address."""
    settings = {"enabled": enabled, "position": 1}
    meta = {"name": name, "uuid": f"uuid-{name}", "modified": 1, "file_url": ""}
    data = {key: tagged(value) for key, value in (values or {}).items()}
    files = {
        f"{name}.user.js": source,
        f"{name}.options.json": json.dumps(
            {"options": {}, "settings": settings, "meta": meta} | options
        ),
        f"{name}.storage.json": json.dumps({"ts": 1, "data": data}),
    }
    for number, (url, body) in enumerate((cached or {}).items()):
        file, kind = f"{name}.user.js-{number}abc-file", "requires" if ".js" in url else "resources"
        files |= {file: body, f"{file}.{kind}.json": json.dumps({"name": "file", "url": url})}
    return files


def write_zip(path, *groups):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (each for files in groups for each in files.items()):
            archive.writestr(name, content)
    return path
