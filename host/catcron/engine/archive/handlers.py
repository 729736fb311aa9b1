"""Export and import."""

import asyncio
import tempfile
from pathlib import Path

import msgspec
from msgspec import Raw

from catcron.engine.archive.importer import JOB_SECONDS, Importer
from catcron.engine.workers.pool import Workers
from catcron.protocol.archive import Archive, BackupReview, Imported, ReviewBackup, WriteExport
from catcron.protocol.errors import CatcronError
from catcron.protocol.structs import Encoded, Params
from catcron.store.settings import SettingsFile
from catcron.system import paths
from catcron.system.files import DRAFT_PREFIX

# The engine holds an answer in memory several times over.
MAX_ANSWER_MIB = 256


class Extent(Params):
    all: bool = False


class File(Params):
    """Its absolute path, or a backup's own bytes."""

    path: str | None = None
    zip: bytes | None = None


class ImportParams(File):
    """Or an export's fields, which a worker will read."""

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


async def review(params: File, importer: Importer, workers: Workers) -> BackupReview:
    with tempfile.TemporaryDirectory(dir=paths.home(), prefix=DRAFT_PREFIX) as folder:
        await asyncio.to_thread((copy := Path(folder, "backup.zip")).write_bytes, params.zip or b"")
        return await workers.run(
            ReviewBackup(params.path or str(copy), importer.present()), JOB_SECONDS
        )


async def restore(params: ImportParams, importer: Importer) -> Imported:
    fields = {name: value for name, value in msgspec.structs.asdict(params).items() if value}
    if (params.path or params.zip) and len(fields) > 1:
        raise CatcronError("invalidParams", "path: give it or the export's fields, not both")
    return await importer.restore(params.path or params.zip or msgspec.json.encode(fields))
