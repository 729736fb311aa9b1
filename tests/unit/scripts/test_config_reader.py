"""A settings form that a worker fails to read stays unread, and its values stay at home."""

import asyncio
import contextlib
import json

import pytest

from catcron.archive.export import Export
from catcron.engine.scripts import config_reader
from catcron.protocol.errors import CatcronError
from catcron.scripts.config_syntax import read_config
from catcron.scripts.header import read_header
from catcron.scripts.installer import Installer
from catcron.scripts.registry import Registry
from catcron.scripts.values import Values
from catcron.store.scripts import Code
from catcron.system import paths
from tests.support.host import userscript
from tests.support.slices import at_once

FORM = "/* ==UserConfig==\nsite:\n  word: {title: Password, password: true}\n==/UserConfig== */"


class FailingWorkers:
    is_failing = True

    async def run(self, job, seconds):
        if self.is_failing:
            raise CatcronError("timeout", "the worker did not answer")
        return read_config(job.text)


def exported():
    with contextlib.closing(Export(everything=True)) as export:
        return json.loads("".join(export.text()))


def test_a_failed_read_is_tried_again_and_no_value_is_exported_meanwhile(world, monkeypatch):
    monkeypatch.setattr(config_reader, "FIRST_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(paths, "database_file", lambda: str(world.path))
    for folder in ("files_folder", "skills_folder", "key_marks_folder"):
        monkeypatch.setattr(paths, folder, lambda *_: str(world.path.parent / "none"))
    registry = Registry(world.store, world.clock)
    installer = Installer(world.store, registry, world.scheduler, world.catalog)
    source = userscript("s", "@background", body=FORM)
    script = installer.install(
        read_header(source), at_once(installer.stage(Code(source, {}))), None, False
    )
    values = {"site.word": '"hunter2"', "copy": '["hunter2"]', "days": "3"}
    Values(world.store).write(script, values)

    async def fail_and_recover():
        workers, has_tried = FailingWorkers(), asyncio.Event()
        reader = config_reader.ConfigReader(registry, workers, has_tried.set)
        with pytest.raises(CatcronError, match=r"not read \(the worker did not answer"):
            await reader.require_read(script.id)
        assert (registry.require(script.id).config, registry.runnable()) == (None, [])
        export = exported()
        assert (export["values"], export["secrets"]) == ([], [{"kind": "values", "name": "s"}])
        workers.is_failing = False
        has_tried.clear()
        await asyncio.wait_for(has_tried.wait(), 30)

    asyncio.run(fail_and_recover())

    (read,) = registry.runnable()
    assert ([field.password for field in read.config], read.warnings) == ([True], [])
    assert [value["name"] for value in exported()["values"]] == ["days"]
