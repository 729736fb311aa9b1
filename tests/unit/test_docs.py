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
from tests.support.declarations import browser_requests
from tests.support.host import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
THE_EXTENSIONS_OWN = re.compile(
    r"script\.(report|warn|isOurs|writeLog|stuck)|gm\.(approve.*|setMenu)|(menu|record|context)\..*"
    r"|skill\.ready|watch\.describe|steps\.try|browser\.state|tab\.closed|notice\.ended"
)


def rows(page, heading):
    """The table rows under a heading, by the name that they begin with: the rest of each cell."""
    text = (ROOT / "docs/reference" / page).read_text("utf-8")
    section = re.search(rf"^#+ {heading}\n(.*?)(?=^## |\Z)", text, re.M | re.S)[1]
    found = re.findall(r"^\| `([\w.]+)`(.*)\|$", section, re.MULTILINE)
    return {name: [cell.strip() for cell in rest.split("|")] for name, rest in found}


def params_of(method):
    if not isinstance(method.params_type, type):
        return {"the options"}
    fields = msgspec.structs.fields(method.params_type)
    return {field.encode_name + "?" * (not field.required) for field in fields}


def grants_of(method):
    return list(method.callers["script"] or ["any"]) if "script" in method.callers else []


def test_the_protocol_page_has_each_method_with_its_params_and_grants():
    methods = rows("protocol.md", "Methods")
    documented = {
        name: (set(filter(None, params.strip("`").split(", "))), re.findall("`(.+?)`", grants))
        for name, (grants, params, _) in methods.items()
    }
    real = {name: (params_of(method), grants_of(method)) for name, method in METHODS.items()}
    real = {name: row for name, row in real.items() if not THE_EXTENSIONS_OWN.fullmatch(name)}
    assert documented == real | dict.fromkeys(["hello", "engine.stop"], (set(), []))


def test_the_extension_serves_each_message_that_the_host_may_send():
    source = "".join(
        file.read_text("utf-8") for file in ROOT.glob("extension-shim/background/**/*.js")
    )
    tables = "".join(re.findall(r"^host\.serve\(\{.*?(?:^| )\}\);", source, re.M | re.S))
    served = {
        *re.findall(r'"(\w+\.\w+)"[:(]', tables),
        *re.findall(r"^  (\w+)\(\) \{", tables, re.M),
    }
    assert served == {kind.wire_name for kind in browser_requests()}
    assert rows("protocol.md", "From the host").keys() <= served | {"chunk"}


def test_the_protocol_page_has_each_error_code_with_its_number():
    documented = {code: int(row[1]) for code, row in rows("protocol.md", "Error codes").items()}
    assert documented == {code: CatcronError(code, "").number for code in typing.get_args(Code)}


def test_each_option_and_setting_is_documented():
    assert rows("script-api.md", "CAT.agent.task").keys() == set(Options.__struct_encode_fields__)
    keys = {*Settings.__struct_fields__, *(f"models.ID.{key}" for key in Model.__struct_fields__)}
    assert rows("settings.md", "Settings").keys() == keys - {"models"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
