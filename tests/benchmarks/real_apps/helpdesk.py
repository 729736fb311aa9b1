"""The staff's pages of django-helpdesk, around the support desk in sites/helpdesk_site.py."""

from contextlib import contextmanager

from tests.benchmarks.real_apps.common import (
    Pair,
    Screen,
    control,
    django_visit,
    part,
    sign_in_as_admin,
    value,
    within,
)


def ticket(number, *things, table="table"):
    row = f'{table} tr:has(a[href="/tickets/{number}/"])'
    return within(f"ticket {number}", row, row, *things)


def has_left(number, *things, table="table"):
    row = f'{table} tr:has(a[href="/tickets/{number}/"])'
    return within(f"ticket {number}", row, None, *things)


def queue(name, *things):
    row = f'tr:has(a:text-is("{name}"))'
    return within(name, row, row, *things)


def follow_up(title, *things):
    row = f'.list-group-item:has(:text-is("{title}"))'
    return within(title, row, row, *things)


def category(name, *things):
    row = f'.card:has(h5:text-is("{name}"))'
    return within(name, row, row, *things)


def article(title):
    old, new = (f'{row}:has(:text-is("{title}"))' for row in (".card", ".accordion-item"))
    return within(title, old, new, control("open", ".btn-link", ".accordion-button"))


def cell(name, column, new_column=None):
    return value(name, f"td:nth-child({column})", f"td:nth-child({new_column or column})")


def fact(label, new_label, inner="p"):
    new = f'.col:has(> small:text-is("{new_label}")) {inner}'
    return value(label.lower(), f'th:text-is("{label}") + td', new)


def menu(name, path):
    return control(name, f'.sidebar a.nav-link[href="{path}"]')


def age_band(text):
    return f'.col-xl-3 .card:has-text("Tickets {text} days")'


MINE = '.card:has-text("Open Tickets assigned to you")'
UNASSIGNED = '.card:has-text("Unassigned Tickets")'
DONE = '.card:has-text("Closed & resolved Tickets")'
LINK = control("link", ".tickettitle a")
TAKE = control("take", 'button:has-text("Take")')
DELETE = control("delete", 'button:has-text("Delete")')
TICK = control("select", "[type=checkbox]")
STATUS = cell("status", 3)
OWNER = cell("owner", 5)
OPEN, RESOLVED, CLOSED = cell("open", 2, 3), cell("resolved", 3, 4), cell("closed", 4, 5)
SPENT = cell("time spent", 5, 6)
VIEW_ARTICLES = control("view articles", "a")

SCREENS = [
    Screen(
        "dashboard",
        "/dashboard/",
        [
            value("under 30 days", f"{age_band('< 30')} .card-body > div:last-child"),
            value("30 to 60 days", f"{age_band('30 - 60')} .card-body > div:last-child"),
            value("over 60 days", f"{age_band('> 60')} .card-body > div:last-child"),
            value("number of mine", f"{MINE} .card-footer"),
            value("number unassigned", f"{UNASSIGNED} .card-footer"),
            value("number done", f"{DONE} .card-footer"),
            part("my tickets", f"{MINE} table"),
            part("unassigned tickets", f"{UNASSIGNED} table"),
            part("done tickets", DONE),
            part("welcome", ".alert-warning"),
            control("view those of 30 to 60 days", f"{age_band('30 - 60')} a"),
            control("search field", "#search_query"),
            control("search", "#searchform button"),
            control("account", "#userDropdown"),
            control("fold the menu", "#sidebarToggle"),
            control("saved queries", "#ticketsDropdown"),
            menu("all tickets", "/tickets/"),
            menu("new ticket", "/tickets/submit/"),
            menu("knowledge base", "/kb/"),
            *ticket(2, cell("priority", 2), cell("status", 4), LINK, table=MINE),
            *ticket(3, cell("status", 4), value("last update", "span"), table=MINE),
            *has_left(8, cell("status", 4), table=MINE),
            *ticket(5, cell("priority", 2), DELETE, table=UNASSIGNED),
            *ticket(6, value("created", "span"), TAKE, table=UNASSIGNED),
            *ticket(4, cell("status", 4), table=DONE),
        ],
    ),
    Screen(
        "tickets",
        "/tickets/",
        [
            part("table", "#ticketTable"),
            part("pages", ".pagination"),
            control("page size", "[name=ticketTable_length]", "#dt-length-0"),
            control("columns", ".buttons-collection"),
            control("next page", "#ticketTable_next a", ".page-link.next"),
            control("previous page", "#ticketTable_previous a", ".page-link.previous"),
            control("sort by status", 'th:has-text("Status")'),
            control("filters", "#headingOne button", "#advanced-filters"),
            control("select all", "#select_all_btn", None),
            control("apply the action", "#ticket_mass_update [type=submit]", None),
            control("add a filter", "#filterBuilderSelect", None),
            *ticket(2, STATUS, cell("submitter", 6), TICK),
            *ticket(3, STATUS, cell("created", 4), LINK),
            *ticket(6, STATUS, LINK),
            *ticket(7, OWNER, TICK),
            *ticket(9, STATUS, OWNER),
            *has_left(8, OWNER, TICK),
        ],
    ),
    Screen(
        "ticket",
        "/tickets/3/",
        [
            value("title", "th h3", ".card-body h2"),
            value("reference", ".breadcrumb-item.active"),
            value("description", "#ticket-description p", ".card-body > p:visible"),
            value("submitted on", 'th:text-is("Submitted On") + td', None),
            fact("Due Date", "Due Date"),
            fact("Priority", "Priority"),
            fact("Assigned To", "Assigned to", "select"),
            fact("Submitter E-Mail", "Submitted by", "input"),
            fact("Total time spent", "Time spent"),
            fact("Dependencies", "Depends on", "ul small"),
            part("details", "table.table-sm", ".card-body > .row.row-cols-1"),
            part("follow-ups", ".list-group", "#followup-list"),
            control("edit", ".ticket-edit button", None),
            control("hold", ".ticket-hold button", None),
            control("submitter's tickets", 'a[href*="?q="] button', 'a[href*="?q="]'),
            control("ignore the submitter", 'a[href^="/ignore"] button', 'a[href^="/ignore"]'),
            control("add a dependency", 'a[href*="dependency"] button', 'a[href*="dependency"]'),
            control("back to tickets", ".breadcrumb a"),
            *follow_up(
                "Asked for logs",
                value("comment", 'p:has-text("Please")'),
                value("age", ".byline span[title]", "time"),
                control("edit", ".followup-edit button", None),
            ),
            *follow_up(
                "Logs received",
                part("entry", ""),
                value("title", "h5", "h6"),
                value("comment", 'p:has-text("tunnel")'),
                value("time spent", 'span:text("time spent")', ".ms-auto small"),
            ),
        ],
    ),
    Screen(
        "reply",
        "/tickets/7/",
        [
            value("title", "th h3", ".card-body h2"),
            fact("Priority", "Priority"),
            fact("Due Date", "Due Date"),
            fact("Assigned To", "Assigned to", "select"),
            fact("Total time spent", "Time spent"),
            control("comment", "#commentBox"),
            control("resolved", "#st_resolved"),
            control("closed", "#st_closed"),
            control("public", "[name=public]"),
            control("time spent", "[name=time_spent]"),
            control("attach", "#ShowFileUpload", 'a[href="#collapseAttachments"]'),
            control("further details", "#ShowFurtherEditOptions", 'a[href="#collapseDetails"]'),
            control("update", 'button:has-text("Update This Ticket")', 'button:text-is("Save")'),
        ],
    ),
    Screen(
        "reports",
        "/reports/",
        [
            value("heading", "h2", "h1"),
            value(
                "days to close",
                'td:has-text("(all tickets)") + td strong',
                'span:has(+ a :text-is("Days to close"))',
            ),
            value(
                "days to close lately",
                'td:has-text("opened in last") + td strong >> nth=0',
                'span:has(+ a :text-is("Days to close last 2 months"))',
            ),
            part("queues", "table:has(thead)"),
            part("list of reports", '.card:has-text("Generate Report")', None),
            control("users by priority", 'a[href="userpriority/"]', None),
            control("queues by status", 'a[href="queuestatus/"]', None),
            menu("dashboard", "/dashboard/"),
            *queue("Billing", CLOSED, SPENT, control("link", "a >> nth=0")),
            *queue("Hardware", RESOLVED, CLOSED, control("closed ones", 'a[href$="status=4"]')),
            *queue("Network", OPEN, SPENT, part("row", "")),
        ],
    ),
    Screen(
        "new ticket",
        "/tickets/submit/",
        [
            value("heading", ".card-header"),
            part("form", ".card-register form"),
            control("queue", "#id_queue"),
            control("summary", "#id_title"),
            control("description", "#id_body"),
            control("priority", "#id_priority"),
            control("due date", "#id_due_date"),
            control("submitter", "#id_submitter_email"),
            control("owner", "#id_assigned_to"),
            control("submit", ".card-register [type=submit]"),
        ],
    ),
    Screen(
        "knowledge base",
        "/kb/",
        [
            part("categories", ".card-deck", "article > .row"),
            menu("reports", "/reports/"),
            *category("Connections", value("description", "p >> nth=0"), VIEW_ARTICLES),
            *category("Payments", value("name", "h5"), VIEW_ARTICLES),
        ],
    ),
    Screen(
        "articles",
        "/kb/connections/",
        [
            value("heading", 'h2:text-is("Connections")'),
            value("description", 'p:text-is("Help with connections.")'),
            part("articles", "#accordion", "#accordionKbItem"),
            control("back to categories", ".breadcrumb a"),
            *article("Set up the VPN"),
            *article("Map a shared drive"),
        ],
    ),
]

PACKAGES = {
    "old": [
        "django-helpdesk==0.3.5",
        "django==3.2.25",
        "setuptools==79.0.1",
        "packaging==24.2",
        "markdown==3.3.7",
    ],
    "new": ["django-helpdesk==2.6.1", "django==5.2.20"],
}


@contextmanager
def visit(side, browser):
    with django_visit("helpdesk_site.py", PACKAGES, sign_in_as_admin)(side, browser) as load:

        def show(screen):
            page = load(screen)
            if screen.name == "tickets":
                page.wait_for_selector(".tickettitle")
            if screen.name == "reply" and side == "new":
                page.click("#respond-tab")
                page.wait_for_selector("#respond-tab-pane.show")
            return page

        yield show


PAIR = Pair("helpdesk", ("0.3.5", "2.6.1"), False, SCREENS, visit)
