"""Export and import."""

import asyncio
import tempfile
from pathlib import Path

import msgspec
from msgspec import Raw

from catcron.engine.archive.importer import JOB_SECONDS, Importer
from catcron.engine.workers.pool import Workers
from catcron.protocol.archive import Archive, Imported, WriteExport
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import Encoded, Params
from catcron.store.settings import SettingsFile
from catcron.system import paths
from catcron.system.files import DRAFT_PREFIX

# The engine holds an answer in memory several times over.
MAX_ANSWER_MIB = 256


class Extent(Params):
    all: bool = False


class ImportParams(Params):
    """An export's fields, which a worker will read, or the absolute path of its file."""

    path: str | None = None
    format: Raw = Raw()
    scripts: Raw = Raw()
    tasks: Raw = Raw()
    settings: Raw = Raw()
    secrets: Raw = Raw()
    values: Raw = Raw()
    files: Raw = Raw()
    skills: Raw = Raw()
    series: Raw = Raw()


async def export(params: Extent, settings: SettingsFile, workers: Workers) -> Encoded[Archive]:
    settings.current()  # The worker reads them from the database, which this brings up to date.
    with tempfile.TemporaryDirectory(dir=paths.home(), prefix=DRAFT_PREFIX) as folder:
        file = Path(folder, "export.json")
        await workers.run(WriteExport(str(file), params.all), JOB_SECONDS)
        if file.stat().st_size > MAX_ANSWER_MIB << 20:
            raise CatcronError(
                "limitExceeded", f"the export is over {MAX_ANSWER_MIB} MiB: use `catcron export`"
            )
        return Raw(await asyncio.to_thread(file.read_bytes))


async def restore(params: ImportParams, importer: Importer) -> Imported:
    fields = {name: value for name, value in msgspec.structs.asdict(params).items() if value}
    if params.path and len(fields) > 1:
        raise CatcronError("invalidParams", "path: give it or the export's fields, not both")
    return await importer.restore(params.path or msgspec.json.encode(fields))
