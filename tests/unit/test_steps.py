"""The checks of `steps`, a DevTools recording's import, and making a job of the user's gestures."""

import ast

import msgspec
import pytest

from catcron.protocol import templates
from catcron.protocol.browser.tabs import ShownHtml
from catcron.protocol.errors import CatcronError
from catcron.protocol.jobs.steps import ComposeJob, DescribeControl, LookFor
from catcron.protocol.keys import KeyPress, read_key
from catcron.protocol.recording import Control, Gesture
from catcron.protocol.targets import Target
from catcron.protocol.watch import Pick
from catcron.redactor import Redactor
from catcron.steps import checks, controls, devtools
from catcron.steps.composing import compose
from catcron.steps.looking import look_for
from catcron.targets.scene import of_shown
from catcron.tasks.options.rules import read_options
from tests.support.host import ROOT

OPEN = {"do": "open", "url": "https://shop.test/"}
BUY = {"do": "click", "target": {"name": "Buy"}}
FILL = {"do": "fill", "target": {"name": "Note"}}


@pytest.mark.parametrize(
    ("steps", "error"),
    [
        ([BUY], "steps[0].do: the first step must open a page"),
        ([OPEN, {"do": "eval"}], "steps[1].do"),
        ([OPEN, {"do": "click"}], "steps[1]"),
        ([OPEN, BUY | {"valeu": 1}], "valeu"),
        ([OPEN, FILL], "steps[1]: give one of value and secret"),
        ([OPEN, FILL | {"value": "{{later}}"}], "steps[1].value: “later” is not input"),
        ([OPEN, {"do": "press", "key": "Entre"}], "steps[1].key: “Entre” is no key"),
        (
            [OPEN, BUY | {"do": "if", "steps": [{**BUY, "target": {"selector": "a["}}]}],
            "steps[1].steps[0].target",
        ),
        ([OPEN | {"url": "javascript:alert(1)"}], "steps[0].url"),
        ([OPEN | {"url": "https://{{input}}/"}], "steps[0].url"),
        ([OPEN | {"url": "https://me:pw@shop.test/"}], "steps[0].url: it may not hold a user name"),
        ([OPEN, BUY | {"do": "if", "steps": [BUY] * 199}], "200 steps at most"),
    ],
)
def test_a_bad_step_is_refused_by_its_number_and_key(steps, error):
    with pytest.raises(CatcronError) as refusal:
        read_options({"name": "job", "crontab": "@daily", "mode": "notice", "steps": steps})
    assert error in str(refusal.value)


def test_a_key_may_be_named_as_people_do():
    assert read_key("esc") == KeyPress("Escape")
    assert read_key("Ctrl + Enter") == KeyPress("Enter", ctrl_key=True)
    assert read_key("cmd++") == KeyPress("+", meta_key=True)


def test_a_devtools_recording_loses_its_password_and_cannot_bring_code():
    recorded = [
        {"type": "setViewport", "width": 1},
        {"type": "navigate", "url": "https://shop.test/"},
        {"type": "change", "selectors": [["aria/Email"], ["#email"]], "value": "a"},
        {"type": "change", "selectors": [["aria/Email"], ["#email"]], "value": "ann"},
        {"type": "change", "selectors": [["#password"]], "value": "hunter2"},
        {"type": "keyDown", "key": "Control"},
        {"type": "keyDown", "key": "Enter"},
        {"type": "keyUp", "key": "Control"},
        {"type": "click", "selectors": [["x-bar", 'aria/Go[role="button"]']]},
    ]
    assert devtools.as_steps({"steps": recorded}) == [
        OPEN,
        {"do": "fill", "target": {"pick": "#email"}, "value": "ann"},
        {"do": "fill", "target": {"pick": "#password"}, "secret": "password"},
        {"do": "press", "key": "Control+Enter"},
        {"do": "click", "target": {"name": "Go", "role": "button"}},
    ]
    with pytest.raises(CatcronError, match=r"steps\[9\].type: .* runs no code"):
        devtools.as_steps({"steps": [*recorded, {"type": "waitForExpression"}]})


@pytest.mark.parametrize(
    ("field", "secret"),
    [("#cvv", "cvv"), ("#card-number", "card-num"), ("#userPin", "pin"), ("#user_pw", "password")],
)
def test_each_kind_of_secret_field_in_a_devtools_recording_has_its_own_secret(field, secret):
    recorded = {"type": "change", "selectors": [[field]], "value": "123"}
    [step] = devtools.as_steps({"steps": [recorded]})
    assert step == {"do": "fill", "target": {"pick": field}, "secret": secret}


def test_the_extension_knows_a_secret_field_by_the_same_words():
    source = (ROOT / "extension-shim/page/controls.js").read_text("utf-8")
    listed = source.partition("SECRET_NAME = new RegExp(")[2].partition(".join")[0]
    assert ast.literal_eval(listed.strip()) == devtools.SECRET_NAMES


def did(kind, name=None, value=None, at="/", of="other", tab=1):
    control = Control(Target(name=name), kind=of) if name else None
    secret = of in ("password", "code") and kind == "fill"
    return Gesture(kind, tab, f"https://shop.test{at}", name, control, value, secret)


def outline(steps):
    def line(step):
        if step["do"] == "if":
            return {step["target"]["name"]: outline(step["steps"])}
        said = [
            step.get("target", {}).get("name"),
            *map(step.get, ("url", "value", "secret", "key")),
        ]
        return " ".join([step["do"], *filter(None, said)]).replace("https://shop.test", "")

    return [line(step) for step in steps]


def job_of(*gestures):
    return outline(
        msgspec.to_builtins(compose(ComposeJob([did("open"), *gestures], []), None).steps)
    )


def test_a_sign_in_over_two_pages_and_a_code_becomes_one_if_without_the_code():
    assert job_of(
        did("click", "Sign in", of="signIn"),
        did("click", "Email", at="/login"),
        did("fill", "Email", "a", at="/login"),
        did("fill", "Email", "ann", at="/login"),
        did("click", "Next", at="/login"),
        did("fill", "Password", at="/login/2", of="password"),
        did("press", "Password", "Enter", at="/login/2", of="password"),
        did("fill", "Code", at="/verify", of="code"),
        did("click", "Verify", at="/verify", of="code"),
        did("click", "Check in", at="/home"),
    ) == [
        "open /",
        {
            "Sign in": [
                "click Sign in",
                "fill Email ann",
                "click Next",
                "fill Password ann-shop.test",
                "press Enter",
            ]
        },
        "open /home",
        "click Check in",
    ]


def test_what_had_no_effect_is_left_out_and_a_return_to_a_tab_opens_its_page():
    assert job_of(
        did("click", "Delete"),
        did("decline"),
        did("click", "Page", of="blank"),
        did("fill", "From", "1"),
        did("press", "From", "Tab"),
        did("click", "Row"),
        did("click", "Row"),
        did("doubleClick", "Row"),
        did("click", "Help"),
        did("click", "Agree", at="/help", tab=2),
        did("fill", "To", "2"),
        did("click", "Page", of="blank"),
    ) == [
        "open /",
        "fill From 1",
        "doubleClick Row",
        "click Help",
        "click Agree",
        "open /",
        "fill To 2",
        "press Tab",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Page 'Seed swap' has been published.", "has been published"),
        ("You've checked in on 2027-01-05!", "You've checked in on"),
        ("签到成功，获得5积分", "签到成功，获得"),
        ("+5", None),
    ],
)
def test_a_check_keeps_the_words_that_will_come_again(text, words):
    assert checks.lasting_words(text) == words


def shown(html):
    return ShownHtml("Shop", "https://shop.test/", f"<body>{html}</body>", False, 0)


def control_at(html, selector):
    scene = of_shown(page := shown(html))
    number = [each.mem_id for each in scene.elements].index(scene.top.css_first(selector).mem_id)
    return controls.describe(DescribeControl(page, number), None)


def used(html, target, **more):
    """The markup of what a step would use, or None."""
    sight = look_for(LookFor(page := shown(html), target, is_control=True, **more), None)
    return sight.spot and of_shown(page).elements[sight.spot.element].html


def invoices(*numbers, pending=()):
    def row(n):
        file = "Pending" if n in pending else f'<a href="/pdf/{n}">Download</a>'
        return f'<tr><td>INV-{n}</td><td><a href="/void/{n}">Void</a></td><td>{file}</td></tr>'

    head = "<tr><th>Invoice</th><th>Action</th><th>File</th></tr>"
    return f"<h1>Invoices</h1><table>{head}{''.join(map(row, numbers))}</table>"


@pytest.mark.parametrize("then", [(1042, 1041), (1042,)], ids=["two rows", "one row"])
def test_the_first_row_is_whichever_is_first_and_never_the_second(then):
    control = control_at(invoices(*then), '[href="/pdf/1042"]')
    assert control.is_dated
    assert "/pdf/1042" in used(invoices(1043, 1042), control.target)
    assert "/pdf/1043" in used(invoices(1043, 1042), control.first)
    assert used(invoices(1043, 1042, pending=[1043]), control.first) is None


def test_only_after_a_first_row_may_a_page_be_about_another_record():
    page = '<h1>Invoice INV-{0}</h1><p>Due</p><a href="/pdf/{0}">Download</a>'
    target = control_at(page.format(1042), "a").target
    assert used(page.format(1043), target) is None
    assert "/pdf/1043" in used(page.format(1043), target, is_any_record=True)


def test_a_control_with_no_name_is_used_only_among_the_very_same_text():
    page = '<p>{}</p><div><i class="s"></i><i class="s" data-n="2"></i><i class="s"></i></div>'
    target = control_at(page.format("Rate the kettle"), "[data-n]").target
    assert "data-n" in used(page.format("Rate the kettle"), target)
    assert used(page.format("Rate the ladder"), target) is None


def test_a_label_around_its_field_does_not_name_the_next_one():
    form = '<label>Size <select></select></label><label><input type="checkbox"/> Gift</label>'
    assert used(form, Target(name="Size")).startswith("<select")


def test_an_item_of_a_row_s_menu_is_known_by_that_row_although_no_other_menu_was_open():
    def table(open_at):
        menu = "<ul><li><button>Edit</button></li><li><button>Delete</button></li></ul>"
        row = "<tr><td>{}</td><td>On loan</td><td>{}</td></tr>"
        rows = (row.format(it, menu * (it == open_at)) for it in ("Kettle", "Ladder", "Tent"))
        return f"<table>{''.join(rows)}</table>"

    target = control_at(table("Kettle"), "li + li button").target
    assert target.clues.row_title == "Kettle"
    assert used(table("Kettle"), target) == "<button>Delete</button>"
    assert used(table("Ladder"), target) is None


def test_a_double_click_stands_for_two_clicks_and_no_more():
    clicks = [did("click", "Add")] * 3
    assert job_of(*clicks, did("doubleClick", "Add")) == ["open /", "click Add", "doubleClick Add"]


def test_showing_the_password_does_not_end_the_sign_in_and_no_address_keeps_it():
    password = did("fill", "Password", of="password")
    password.control.field = "pw"
    assert job_of(
        password,
        did("click", "Show"),
        did("click", "Log in", of="signIn"),
        did("fill", "Note", "Hi {{name}}", at="/home?pw=hunter2"),
    ) == [
        "open /",
        {"Password": ["fill Password shop.test", "click Show", "click Log in"]},
        "open /home",
        "fill Note Hi \\{{name}}",
    ]
    assert templates.filled("\\{{name}} {{name}}", {"name": "{{x}}"}) == "{{name}} {{x}}"


def test_a_password_that_confirms_a_payment_is_no_sign_in():
    form = '<h1>{0}</h1><form><input type="password"/><button>{0}</button></form>'
    kinds = [control_at(form.format(verb), "input").kind for verb in ("Pay", "Log in")]
    assert kinds == ["other", "password"]


def test_only_the_button_of_a_form_that_asks_for_nothing_but_a_code_is_left_out():
    form = '<form>{}<input name="otp"/><button>Send</button></form>'
    kinds = [control_at(form.format(it), "button").kind for it in ("", '<input name="sum"/>')]
    assert kinds == ["code", "other"]


def test_an_edit_that_keeps_a_rich_editor_s_text_is_left_out_and_named():
    adding, replacing = did("fill", "Note", "Old, and more"), did("fill", "Title", "New")
    adding.former_text = replacing.former_text = "Old"
    draft = compose(ComposeJob([did("open"), adding, replacing], []), None)
    assert outline(msgspec.to_builtins(draft.steps)) == ["open /", "fill Title New"]
    assert [reason.code for reason in draft.omitted] == ["editNotRecorded"]


@pytest.mark.parametrize(
    ("wanted", "text", "is_said"),
    [
        ("Saved", "All\nSAVED!", True),
        ("checked in", "Not yet due\nChecked\n in", True),
        ("Saved", "It could not be saved", False),
        ("Saved", "Unsaved changes", False),
        ("not renewed", "It was not renewed", True),
        ("签到", "今日已签到", True),
        ("签到", "今日未签到", False),
        ("保存", "保存に失敗しました", False),
    ],
)
def test_a_check_is_not_met_by_its_own_denial(wanted, text, is_said):
    assert checks.is_said(wanted, text, is_affirmed=True) == is_said


def test_a_card_s_number_is_hidden_in_whatever_groups_a_page_shows_it():
    assert (
        Redactor(["4111111111111111"]).hide("Paid with 4111 1111 1111 1111.")
        == "Paid with [password]."
    )


def test_a_marked_value_that_only_its_position_names_is_left_out():
    pick = Pick("this", Target(selector="i:nth-of-type(2)"), ["number"], "7", "")
    marked = Gesture("read", 1, "https://shop.test/", pick=pick)
    draft = compose(ComposeJob([did("open"), marked], []), None)
    assert (len(draft.steps), [it.code for it in draft.omitted]) == (1, ["cannotBeNamed"])
