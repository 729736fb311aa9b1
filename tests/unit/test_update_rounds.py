"""When a script's address is looked at for a newer version."""

import asyncio
from types import SimpleNamespace

import msgspec

from catcron.engine.scripts.updates import DAY_MS, Updates
from catcron.protocol.scripts import Script
from catcron.scripts.header import read_header
from catcron.scripts.registry import Registry
from catcron.store.scripts import Code
from tests.support.host import userscript


def test_it_is_once_a_day_from_the_day_after_and_each_version_is_told_once(bench):
    store, source, looks = bench.store, userscript("s", "@background"), []
    registry, header = Registry(store, bench.clock), msgspec.structs.asdict(read_header(source))
    script = Script(**header, id="s", revision="r", origin="https://a.example/s", enabled=True)
    staging = store.scripts.add_code(Code(source, {}))

    def key():
        with registry.changing():
            registry.save(script, (yield from staging))

    list(key())

    async def find(job, seconds):
        looks.append((bench.clock.time - start) / DAY_MS)
        return "2"

    async def rounds():
        updates = Updates(store, registry, SimpleNamespace(run=find), bench.clock, bench.settings)
        for hour in range(100):
            bench.set(check_updates=False) if hour == 60 else None
            await updates.look_at_those_due()
            bench.clock.time += DAY_MS // 24
        updates.stop()

    start = bench.clock.time
    asyncio.run(rounds())

    assert (looks, store.notices.oldest_backlog().total) == ([1, 2], 1)
