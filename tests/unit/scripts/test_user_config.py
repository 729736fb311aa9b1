"""Reading `==UserConfig==`, and checking what the user gives for it."""

import pytest

from catcron.protocol.errors import CatcronError
from catcron.protocol.reasons import texts
from catcron.scripts.config_syntax import read_config
from catcron.scripts.config_values import checked_value
from catcron.scripts.header import config_block


def field(keys):
    config = read_config(f"group:\n  name: {{{keys}}}")
    assert config.warnings == []
    return config.fields[0]


@pytest.mark.parametrize(
    ("keys", "kind", "default"),
    [
        ("title: a", "text", None),
        ("default: no", "text", "no"),
        ("default: 12:00, type: time", "time", "12:00"),
        ("default: 2027-01-05", "text", "2027-01-05"),
        ("default: '3'", "text", "3"),
        (r'default: "\ud83d\ude3a"', "text", "😺"),
        ("default: 1.5", "number", 1.5),
        ("default: 1e999", "text", "1e999"),
        ("default: True", "checkbox", True),
        ("type: switch", "checkbox", None),
        ("values: [1, 2], default: 2", "select", 2),
        ("bind: $list, default: [a]", "mult-select", ["a"]),
    ],
)
def test_a_field_has_the_type_and_default_that_javascript_would_read(keys, kind, default):
    read = field(keys)
    assert (read.type, read.default, type(read.default)) == (kind, default, type(default))


def test_groups_may_be_separate_documents_and_a_mistake_costs_only_its_field():
    source = (
        "x\n/* ==UserConfig==\na:\n  x: {}\n  y: {min: few}\n---\nb:\n  z: {}\n ==/UserConfig== */"
    )
    block = config_block(source)
    config = read_config(block.text, block.first_line)
    assert [each.key for each in config.fields] == ["a.x", "b.z"]
    assert texts(config.warnings) == ["line 5: a.y is ignored: min and max must be numbers"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a:\n\tb: {}", "line 2 is not YAML"),
        ("[" * 5000, "nested too deeply"),
        ("a: &a {<<: *a}", "nested too deeply"),
        ("#" * 100_001, "over 100,000 characters"),
        ("a:\n" + "".join(f"  f{n}: {{}}\n" for n in range(201)), "over 200 fields"),
        (f"a:\n  f: {{title: &t {'x' * 9000}, values: [{'*t, ' * 999}]}}", "aliases"),
    ],
    ids=range(6),
)
def test_a_block_that_cannot_be_read_gives_one_warning_that_says_why(text, cause):
    config = read_config(text)
    assert (config.fields, len(config.warnings)) == ([], 1)
    assert cause in config.warnings[0]


@pytest.mark.parametrize(
    ("keys", "typed", "value"),
    [
        ("type: number", " １２ ", 12),
        ("type: checkbox", "Yes", True),
        ("values: [1, 2]", "2", 2),
        ("type: mult-select, values: [a, B]", "b， a", ["B", "a"]),
        ("type: mult-select, values: [a]", "", []),
        ("type: time", "9：30", "09:30"),
        ("type: text", 7, "7"),
    ],
)
def test_what_the_user_types_becomes_the_type_of_the_field(keys, typed, value):
    assert checked_value(field(keys), typed) == value


@pytest.mark.parametrize(
    ("keys", "typed", "advice"),
    [
        ("type: number", "nan", "give a number"),
        ("type: number, min: 10", 9, "give at least 10"),
        ("max: 3, password: true", "secret", "give at most 3 characters"),
        ("values: [a, b]", "c", "give one of a, b"),
        ("type: checkbox", [True], "give one value, not a list"),
    ],
)
def test_a_wrong_value_is_refused_by_its_key_and_is_not_quoted(keys, typed, advice):
    with pytest.raises(CatcronError, match=rf"^group\.name: {advice}$"):
        checked_value(field(keys), typed)
