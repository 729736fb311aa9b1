"""A task option is declared once, and stored tasks keep their fingerprints."""

import contextlib
import re
import sqlite3

import jsonschema
import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.options import declared, json_schema
from catcron.protocol.structs import decode
from catcron.protocol.tasks import Options, Task
from catcron.tasks.options.rules import fingerprint, read_options
from tests.support.host import ROOT
from tests.support.releases import Release

# Each option of version 0.1, with values that are tidied before they are stored.
RELEASED_OPTIONS = {
    "name": "朝の要約",
    "crontab": "0 9 * * *",
    "mode": "internal",
    "enabled": False,
    "notify": True,
    "catchUp": False,
    "timeoutSeconds": 1.5,
    "key": "digest",
    "timezone": "asia/tokyo",
    "prompt": "Write the digest.",
    "modelId": "local",
    "skills": ["tea", "coffee"],
    "maxIterations": 3,
    "dailyTokenLimit": 5000,
    "watch": {
        "url": "https://shop.test/",
        "selector": "#price",
        "browser": False,
        "ignore": ["time"],
        "delaySeconds": 2,
    },
    "browserHosts": ["https://Shop.test/basket", "*.shop.test", "bank.test"],
    "browserActs": False,
    "until": 4102444800000,
    "jitterSeconds": 0,
    "retry": {"times": 2, "delaySeconds": 60},
    "notifyOn": "news",
    "deliver": ["phone"],
    "outputSchema": {"type": "object", "properties": {"b": {}, "a": {}}},
    "tools": [{"name": "brew", "description": "Brew.", "parameters": {}}],
    "mcp": ["calendar"],
}


def stored_tasks(release):
    address = f"{(Release(release).folder / 'state/catcron.db').as_uri()}?immutable=1"
    with contextlib.closing(sqlite3.connect(address, uri=True)) as sql:
        rows = sql.execute("SELECT task, fingerprint FROM tasks").fetchall()
    return [(decode(task, Task), digest) for task, digest in rows]


@pytest.mark.parametrize(
    ("release", "edited"),
    [("first-release", []), ("second-release", ["朝のダイジェスト", "Check in"])],
)
def test_the_options_of_each_stored_task_still_give_its_fingerprint(release, edited):
    """An edited script's task has that of the script's call, which is no longer its options."""
    differing = []
    for task, stored in stored_tasks(release):
        paused_or_not = [read_options({"enabled": on}, task) for on in (True, False)]
        if stored not in map(fingerprint, paused_or_not):
            differing.append(task.name)
    assert differing == edited


def test_the_fingerprint_of_every_released_option_never_changes():
    assert fingerprint(read_options(RELEASED_OPTIONS)) == "4853535474eca1c7ad2f858b20ec748c"


def test_the_json_schema_takes_what_create_takes_and_explains_each_option():
    schema = json_schema(Options)
    is_valid = jsonschema.Draft202012Validator(schema).is_valid
    least = {"name": "a", "crontab": "@manual", "mode": "notice"}
    assert is_valid(least)
    assert is_valid(RELEASED_OPTIONS)
    for wrong in ({"colour": "red"}, {"maxIterations": 0}, {"watch": {"as": "p"}}):
        assert not is_valid(least | wrong)
    assert schema["required"] == list(least)
    assert all(each["description"] for each in schema["properties"].values())


def test_the_dashboard_s_form_has_a_field_for_each_option_and_key():
    code = "".join(file.read_text("utf-8") for file in ROOT.glob("extension-shim/ui/**/*.js"))
    fields = set(re.findall(r'fields\.\w+\(\s*(?:(?:task|given),\s+)?"([\w.]+)"', code))

    def names(options):
        for each in options:
            keys = [] if each.name == "target" else each.parts
            yield from [f"{each.name}.{key}" for key in names(keys)] or [each.name]

    # The form sets the first four in its own way, a task has a switch, and scripts give the rest.
    elsewhere = {"name", "prompt", "crontab", "mode", "enabled", "key", "tools"}
    assert set(names(declared(Options))) - fields == {*elsewhere, "watch.target"}  # It is picked.


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("New York", "America/New_York"),
        ("ｔｏｋｙｏ", "Asia/Tokyo"),
        ("utc", "UTC"),
        ("GMT+9", None),
    ],
)
def test_a_zone_is_found_by_its_city(world, typed, zone):
    if zone:
        assert world.create(timezone=typed).timezone == zone
    else:
        with pytest.raises(CatcronError, match="not an IANA name"):
            world.create(timezone=typed)
