"""A solver for each MiniWoB++ task. They may read the page, but act only through the hand."""

import json
import re

SOLVERS = {}
SUBMIT = "#area button:text-is('Submit')"


def solves(*names):
    def add(solve):
        SOLVERS.update(dict.fromkeys(names, solve))
        return solve

    return add


def asked(hand, pattern='"(.*?)"'):
    found = re.findall(pattern, hand.page.inner_text("#query"))
    return found[0] if len(found) == 1 else found


def saying(selector, text):
    return f"{selector}:text-is({json.dumps(text)})"


def click_first(hand, selector):
    hand.click(f"{selector} >> visible=true >> nth=0")


@solves("choose-date")
def choose_date(hand):
    month, day, _ = map(int, asked(hand, r"(\d+)/(\d+)/(\d+)"))
    hand.click("#datepicker")
    while (shown := int(hand.page.get_attribute("td[data-month]", "data-month")) + 1) != month:
        hand.click(".ui-datepicker-prev" if shown > month else ".ui-datepicker-next")
    hand.click(saying("td[data-month] a", str(day)))
    hand.click(SUBMIT)


@solves("choose-list")
def choose_list(hand):
    hand.choose("#options", asked(hand, "Select (.*) from"))
    hand.click(SUBMIT)


@solves("click-button")
def click_button(hand):
    click_first(hand, saying("#area button", asked(hand)))


@solves("click-button-sequence", "click-test-2")
def click_in_turn(hand):
    for name in re.findall("ONE|TWO", hand.page.inner_text("#query")):
        hand.click(saying("button", name))


@solves("click-checkboxes", "click-checkboxes-large", "click-option")
def tick(hand):
    for name in asked(hand, "Select (.*) and click").split(", "):
        hand.click(f"{saying('label', name)} input")
    hand.click(SUBMIT)


@solves("click-collapsible")
def expand(hand):
    hand.click("#area h3")
    hand.click(SUBMIT)


@solves("click-link", "click-collapsible-2", "click-tab-2")
def find_link(hand):
    link = saying(".alink", asked(hand))
    if not hand.page.locator(f"{link}:visible").count():
        panel = hand.page.locator(f"[role=tabpanel]:has({link})").first
        hand.click(f"#{panel.get_attribute('aria-labelledby')}")
    click_first(hand, link)


@solves("click-dialog")
def close_dialog(hand):
    hand.click(".ui-dialog-titlebar-close")


@solves("click-dialog-2")
def answer_dialog(hand):
    if (label := asked(hand)) == "x":
        close_dialog(hand)
    else:
        hand.click(saying(".ui-dialog button", label))


@solves("click-menu")
def click_menu(hand):
    *parents, last = asked(hand, "Select (.*)").split(">")
    for name in parents:
        hand.hover(saying("[role=menuitem]", name))
    hand.click(saying("[role=menuitem]", last))


@solves("click-scroll-list")
def click_in_list(hand):
    hand.click(saying("option", asked(hand, "Select (.*) from")))
    hand.click(SUBMIT)


@solves("click-tab")
def click_tab(hand):
    hand.click(saying("#area a", asked(hand, r"Tab #\d")))


@solves("click-widget")
def click_widget(hand):
    click_first(hand, f"[data-type={asked(hand)}]")


def email(hand):
    sender = saying(".email-sender", asked(hand, r"by (\S+) and"))
    return f"#main .email-thread:has({sender})"


@solves("email-inbox-delete", "email-inbox-important")
def mark_email(hand):
    hand.click(f"{email(hand)} .{asked(hand, 'the (trash|star) icon')}")


@solves("email-inbox-forward")
def forward_email(hand):
    hand.click(f"{email(hand)} .email-sender")
    hand.click(".email-forward")
    hand.type(".forward-sender", asked(hand, r"email to (.*)\."))
    hand.click("#send-forward")


@solves("email-inbox-reply")
def reply_to_email(hand):
    hand.click(f"{email(hand)} .email-sender")
    hand.click(".email-reply")
    hand.type("#reply-text", asked(hand))
    hand.click("#send-reply")


@solves("enter-password")
def enter_password(hand):
    for field in ("#password", "#verify"):
        hand.type(field, asked(hand))
    hand.click(SUBMIT)


@solves("enter-text", "enter-text-dynamic")
def enter_text(hand):
    hand.type("#tt", asked(hand))
    hand.click(SUBMIT)


@solves("focus-text-2")
def focus_text(hand):
    hand.click("#tt" + asked(hand, "[123]"))


@solves("login-user")
def log_in(hand):
    for field, text in zip(("#username", "#password"), asked(hand), strict=True):
        hand.type(field, text)
    hand.click("#subbtn")


@solves("multi-layouts", "multi-orderings")
def search_movies(hand):
    answers = asked(hand, r"for (.*) movies directed by (.*) from year (\d+)")
    for label, text in zip(("Genre", "Director", "Year"), answers, strict=True):
        hand.type(f"#area :has(> input, > td > input):has-text('{label}') input", text)
    hand.click("#area :is(button, .final, .ui-submit)")


@solves("navigate-tree")
def navigate_tree(hand):
    entry = saying("span", asked(hand))
    while not hand.page.locator(f"#tree {entry}").is_visible():
        click_first(hand, f"#tree li.expandable:has({entry}) > .hitarea")
    hand.click(f"#tree {entry}")


@solves("read-table")
def read_table(hand):
    label = saying("td", asked(hand, "value of (.*) into"))
    hand.type("#tt", hand.page.inner_text(f"{label} + td"))
    hand.click(SUBMIT)


@solves("search-engine")
def search(hand):
    turns, place = divmod(int(asked(hand, r"the (\d+)")) - 1, 3)
    hand.type("#search-text", asked(hand)[0])
    hand.click("#search")
    if turns:
        hand.click(saying("#pagination a", str(turns + 1)))
    hand.click(f".search-title >> nth={place}")


@solves("simple-arithmetic")
def calculate(hand):
    left, sign, right, _ = hand.page.inner_text("#math-problem").split()
    a, b = int(left), int(right)
    hand.type("#math-answer", str({"+": a + b, "-": a - b, "x": a * b}[sign]))
    hand.click(SUBMIT)


@solves("social-media")
def react(hand):
    post = f".media:has({saying('.username', asked(hand, '(@[^,]+),'))}) >> nth=0 >>"
    action = asked(hand)
    icon = action.lower() if action in ("Reply", "Retweet", "Like") else "more"
    # Under the pointer an icon has no width until its other picture has loaded.
    hand.hover(f"{post} .{icon}")
    hand.click(f"{post} .{icon}")
    if icon == "more":
        hand.click(f"{post} li:has-text('{action}')")


@solves("use-autocomplete")
def complete(hand):
    start, end = asked(hand, 'starts with "(.*?)"(?: and ends with "(.*?)")?')
    hand.type("#tags", start)
    click_first(hand, f".ui-menu-item-wrapper:text-matches('{end}$')")
    hand.click(SUBMIT)


@solves("use-spinner")
def spin(hand):
    number = int(asked(hand, r"-?\d+"))
    for _ in range(abs(number)):
        hand.click(".ui-spinner-up" if number > 0 else ".ui-spinner-down")
    hand.click(SUBMIT)
