"""The manual stays in step with the code."""

import re
import typing

import msgspec
import pytest

from catcron.engine.methods import METHODS
from catcron.protocol.errors import CatcronError, Code
from catcron.protocol.models import Model
from catcron.protocol.settings import Settings
from catcron.protocol.tasks import Options
from tests.support.host import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def rows(page, heading):
    """The table rows under a heading, as their other cells by their first."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    section = re.search(rf"^(##+) {heading}\n(.*?)(?=^## |^\1 |\Z)", text, re.M | re.S)[2]
    found = re.findall(r"^\| `([\w.]+)` \|(.*)\|$", section, re.MULTILINE)
    return {name: [cell.strip() for cell in rest.split("|")] for name, rest in found}


def params_of(method):
    if not isinstance(method.params_type, type):
        return {"the options"}
    fields = msgspec.structs.fields(method.params_type)
    return {field.encode_name + "?" * (not field.required) for field in fields}


def grants_of(method):
    return list(method.callers["script"] or ["any"]) if "script" in method.callers else []


def test_the_protocol_page_has_each_method_with_its_params_and_grants():
    methods = rows("protocol.md", "Methods") | rows("protocol.md", "The extension's methods")
    documented = {
        name: (set(filter(None, params.strip("`").split(", "))), re.findall("`(.+?)`", grants))
        for name, (params, _, grants) in methods.items()
    }
    real = {name: (params_of(method), grants_of(method)) for name, method in METHODS.items()}
    assert documented == real | dict.fromkeys(["hello", "engine.stop"], (set(), []))


def test_the_protocol_page_has_each_message_that_the_extension_serves():
    source = "".join(
        file.read_text("utf-8") for file in ROOT.glob("extension-shim/background/**/*.js")
    )
    tables = "".join(re.findall(r"^host\.serve\(\{.*?(?:^| )\}\);", source, re.M | re.S))
    served = {
        *re.findall(r'"(\w+\.\w+)"[:(]', tables),
        *re.findall(r"^  (\w+)\(\) \{", tables, re.M),
    }
    documented = rows("protocol.md", "From the host") | rows("protocol.md", "To the extension")
    assert documented.keys() == served | {"chunk"}


def test_the_protocol_page_has_each_error_code_with_its_number():
    documented = {code: int(row[0]) for code, row in rows("protocol.md", "Error codes").items()}
    assert documented == {code: CatcronError(code, "").number for code in typing.get_args(Code)}


def test_each_option_and_setting_is_documented():
    assert rows("script-api.md", "CAT.agent.task").keys() == set(Options.__struct_encode_fields__)
    keys = {*Settings.__struct_fields__, *(f"models.ID.{key}" for key in Model.__struct_fields__)}
    assert rows("cli.md", "Settings").keys() == keys - {"models"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
