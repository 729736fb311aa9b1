"""Coverage-guided fuzzing of the parsers. Needs `pip install atheris`.

python -m tests.support.fuzz frames|cron|header|config -max_total_time=600 CORPUS_FOLDER
"""

import contextlib
import re
import sys
import zlib
from pathlib import Path
from zoneinfo import ZoneInfo

import atheris
import msgspec

with atheris.instrument_imports(include=["catcron", "croniter", "yaml"]):
    from catcron.protocol.errors import CatcronError
    from catcron.protocol.structs import decode
    from catcron.protocol.tasks import Options
    from catcron.protocol.user_config import UserConfig
    from catcron.rpc import frames, messages
    from catcron.scripts.config_syntax import read_config
    from catcron.scripts.config_values import checked_value
    from catcron.scripts.header import read_header
    from catcron.tasks.schedules import read_schedule

ZONES = [ZoneInfo(name) for name in ("UTC", "Australia/Lord_Howe", "America/Santiago")]
SEEDS = {
    "frames": [frames.frame(messages.request(1, "task.create", {"name": "猫", "mode": "event"}))],
    "cron": [
        b"*/5 9-17 ? jan,FEB mon-fri",
        b"0 0 once(1-9) * once *",
        b"@daily",
        b"5 4 3 once 7",
        b"0 9 L * 5L,mon#2",
        b"@at 2028-01-05 15:00:01+09:00",
        b"@every 1h30m",
        b"@manual",
    ],
    "config": [
        b"a:\n  b: &b {title: t, type: number, default: 1.5, min: 1, max: 2, unit: s}\n"
        b"  c: {<<: *b, type: mult-select, values: [1, 'x', true], default: [1]}\n---\n"
        b'd:\n  e: {password: true, bind: $x, type: time, description: "\\ud83d"}',
    ],
    "header": [
        *(file.read_bytes()[:500] for file in Path("docs/examples").glob("*.js")),
        b"// ==UserScript==\n// @name:ja a\n// @name a\n// @match *://*.a.*:80/b*\n"
        b"// @include /a/\n// @exclude *a\n// @require http://a/b#md5=0\n"
        b"// @crontab * * * * *\n// @connect *.a.b\n"
        b"// @run-at document-end\n// @exclude-match http*://[::1]/\n// ==/UserScript==",
    ],
}


def payloads(data, step):
    reader, found = frames.FrameReader(), []
    for start in range(0, len(data), step):
        reader.feed(data[start : start + step])
        with contextlib.suppress(CatcronError):
            while (payload := reader.take()) is not None:
                found.append(payload)
    return found


def fuzz_frames(data):
    assert payloads(data, 3) == payloads(data, 1 << 20)
    for payload in [*payloads(data, 7), data[4:]]:
        try:
            decode(messages.read_message(payload).params, Options)
        except CatcronError as error:
            messages.failure(messages.salvage(payload)[0], error)


def fuzz_cron(data):
    text = data.decode(errors="replace")[:1000]
    try:
        schedule = read_schedule(text)
    except CatcronError:
        return
    after = 1_800_000_000_000 + zlib.crc32(data) * 23 % 10**11
    for zone in ZONES:
        first, slot = (
            schedule.first_slot(after, zone, after),
            schedule.slot_after(after, zone, after),
        )
        assert slot is first is None or after < first <= slot
    with contextlib.suppress(CatcronError):
        schedule.check_is_ahead(after, ZONES[1])
    assert all(map(schedule.describe, ["en", "ja", "zh"]))


def fuzz_header(data):
    with contextlib.suppress(CatcronError):
        header = read_header(data.decode(errors="replace"))
        messages.result(1, header)
        assert all(re.fullmatch(r"(\*|https?)://[^/]+/.*", p) for p in header.sites.patterns)


def fuzz_config(data):
    config = read_config(data.decode(errors="replace"))
    assert decode(msgspec.json.encode(config), UserConfig) == config
    for field in config.fields:
        with contextlib.suppress(CatcronError):
            messages.result(1, checked_value(field, field.default or field.title))


if __name__ == "__main__":
    target = sys.argv.pop(1)
    for number, seed in enumerate(SEEDS[target]):
        Path(sys.argv[-1], f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, globals()[f"fuzz_{target}"])
    atheris.Fuzz()
