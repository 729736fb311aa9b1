"""Wagtail's admin."""

from dataclasses import replace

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


def listed(title, *things, old="main", new="main", gone=False):
    row = f'tbody tr:has(:text-is("{title}"))'
    return within(title, f"{old} {row}", None if gone else f"{new} {row}", *things)


def in_panel(name, title, *things, gone=False):
    old, new = PANELS[name]
    found = listed(title, *things, old=old, new=new, gone=gone)
    return [replace(thing, name=f"{name}, {thing.name}") for thing in found]


def picture(title, *things):
    row = f'ul.images > li:has(figcaption:text-is("{title}"))'
    return within(title, row, row, *things)


def cell(name, number, inner=""):
    return value(name, f"td:nth-child({number}) {inner}".strip())


def fact(label):
    return value(label.lower(), f'dt:text-is("{label}") + dd')


def field(name):
    return control(name, f"#id_{name}")


def link(label):
    return control(label, f'main a:has-text("{label}"):visible')


def sort(label):
    return control(f"sort by {label}", f'th a:has-text("{label}")')


def menu(label):
    return control(
        f"{label} menu", f'.sidebar-main-menu__list > li > :has-text("{label}") >> nth=0'
    )


def tucked_away(name, old):
    """A control that is now in a closed menu or panel, or is no more."""
    return control(name, old, None)


PANELS = {
    name: (f'section.object:has(h2:has-text("{heading}"))', f"#{section}-section")
    for name, heading, section in [
        ("in a workflow", "in a workflow", "objects-in-workflow"),
        ("to review", "Awaiting your review", "awaiting-review"),
        ("recent edits", "most recent edits", "recent-edits"),
        ("locked", "locked pages", "locked-pages"),
    ]
}
LAST_CRUMB = ".w-breadcrumbs li:last-child a"
HEADING = value("heading", "main h1", LAST_CRUMB)
FORM_HEADING = value("heading", "main h1", "#header-title")
PAGES = value("page count", ".pagination p")
TABLE = part("table", "table.listing")
ROW = part("row", "")
STATUS = value("status", ".status-tag", ".w-status")
AGE = value("age", ".human-readable-date", "time")
TITLE = control("link", "td.title a >> nth=0")
TICK = control("checkbox", "[type=checkbox]")
SEARCH = control("search field", "main #id_q")
SELECT_ALL = control("select all", "thead [type=checkbox]")
SAVE = control("save", "main [type=submit][value=Save]:visible", "footer button")
DOWNLOAD = tucked_away("download", 'a:has-text("Download XLSX")')
APPLY = tucked_away("apply filters", 'button:has-text("Apply filters")')
ACTIVE = value("active", ".status-tag", "td.status svg")
LAST_LOGIN = value("last login", "td.human-readable-date", "time")
UNLOCK = control("unlock", 'button:text-is("Unlock")')
LOCKED_AT = value("locked at", "p b >> nth=1")

SCREENS = [
    Screen(
        "dashboard",
        "/admin/",
        [
            value("heading", "main h1"),
            value("user", ".user-name", "main header h2.w-label-1"),
            *(
                value(name, f'.stats a:has-text("{name}")', f'.w-summary a:has-text("{name}")')
                for name in ("Pages", "Images", "Documents")
            ),
            part("summary", "ul.stats", ".w-summary__list"),
            *(part(name, *sides) for name, sides in PANELS.items()),
            *map(menu, ["Pages", "Images", "Snippets", "Reports", "Settings"]),
            control("search field", "#menu-search-q"),
            control("account", ".sidebar-footer__account"),
            control("fold the sidebar", ".sidebar__collapse-toggle"),
            *in_panel("in a workflow", "Cafe menu", value("task", ".task"), AGE),
            *in_panel("in a workflow", "Growing tomatoes", TITLE),
            *in_panel("to review", "Growing tomatoes", AGE),
            *in_panel("to review", "Cafe menu", TITLE, value("by", 'td:text-is("admin")')),
            *in_panel("recent edits", "Rose festival", STATUS, AGE, TITLE),
            *in_panel("recent edits", "Tool sharpening day", STATUS, gone=True),
            *in_panel("recent edits", "Compost delivery", AGE, gone=True),
            *in_panel("locked", "Compost delivery", AGE),
            *in_panel("locked", "Pruning roses", AGE, TITLE),
        ],
    ),
    Screen(
        "section",
        "/admin/pages/3/",
        [
            value("heading", "tr.index h2", LAST_CRUMB),
            value("status", "tr.index td.status a", ".page-status-tag:visible"),
            value("updated", "tr.index .human-readable-date", None),
            value("privacy", ".label-public", None),
            PAGES,
            TABLE,
            control(
                "add a child",
                'tr.index a[href$="/add_subpage/"]:visible',
                'header a[aria-label="Add child page"]',
            ),
            control("more", "tr.index .c-dropdown__button", "#w-slim-header-buttons button"),
            tucked_away("edit", 'tr.index .actions a:text-is("Edit")'),
            SELECT_ALL,
            *map(sort, ["Title", "Updated", "Status"]),
            *listed("Rose festival", STATUS, AGE, TITLE),
            *listed("Spring opening hours", STATUS, AGE, TICK),
            *listed("New greenhouse", STATUS, ROW),
            *listed("Seed swap", STATUS, cell("type", 4), TITLE),
            *listed("Cafe menu", STATUS, TICK),
            *listed("Tool sharpening day", AGE, control("add a child", ".no-children a")),
        ],
    ),
    Screen(
        "editor",
        "/admin/pages/13/edit/",
        [
            value("heading", "main h1", LAST_CRUMB),
            value("last saved", ".header-meta--status", None),
            value("type", ".header-meta--type", None),
            *map(field, ["title", "summary", "event_date", "featured"]),
            control("promote tab", 'a[href="#tab-promote"]'),
            tucked_away("settings tab", 'a[href="#tab-settings"]'),
            control("history", '.header-meta a[href$="/history/"]', "a[aria-label=History]"),
            control("view live", ".button--live", ".page-status-tag:visible"),
            control("save draft", ".action-save:visible"),
            control("more actions", "footer .dropdown-toggle", "footer .w-dropdown__toggle"),
            control("preview", ".action-preview", '[aria-label="Toggle preview"]'),
            control("comments", "label.comments-toggle", '[aria-label="Toggle comments"]'),
        ],
    ),
    Screen(
        "history",
        "/admin/pages/13/history/",
        [
            HEADING,
            TABLE,
            control("edit", 'main header a[href$="/edit/"]'),
            tucked_away("filter by user", "#id_user"),
            *within("created", *['tbody tr:has-text("Created")'] * 2, AGE, cell("user", 2)),
        ],
    ),
    Screen(
        "search",
        "/admin/pages/search/?q=roses",
        [
            value("all types", '.filter-options li:has-text("All (")'),
            value("articles", '.filter-options a:has-text("Article (")'),
            TABLE,
            SEARCH,
            control("search images", '.filter-options a:has-text("Images")'),
            *listed("Pruning roses", STATUS, AGE, cell("parent", 3, "a"), TITLE),
        ],
    ),
    Screen(
        "images",
        "/admin/images/",
        [
            HEADING,
            PAGES,
            part("gallery", "ul.images"),
            SEARCH,
            link("Add an image"),
            tucked_away("collection", "#collection_chooser_collection_id"),
            *picture("Red rose", control("link", "a"), value("caption", "figcaption")),
            *picture("Herb pots", control("link", "a"), TICK),
            *picture("Greenhouse", part("card", "")),
        ],
    ),
    Screen(
        "image",
        "/admin/images/1/",
        [
            FORM_HEADING,
            *map(fact, ["Max dimensions", "Filesize"]),
            part("facts", "main dl"),
            *map(field, ["title", "file", "collection"]),
            control("tags", ".tagit-new input"),
            control("remove focal area", 'button:has-text("Remove focal area")'),
            SAVE,
            tucked_away("delete", 'a:text-is("Delete image"):visible'),
        ],
    ),
    Screen(
        "documents",
        "/admin/documents/",
        [
            TABLE,
            link("Add a document"),
            sort("Created"),
            *listed("Price list", cell("file", 3, "a"), cell("collection", 4), AGE, TITLE),
            *listed("Returns policy", cell("collection", 4), TICK),
            *listed("Site map", control("download", "a.nolink"), AGE),
            *listed("Planting calendar", cell("file", 3, "a"), ROW),
        ],
    ),
    Screen(
        "document",
        "/admin/documents/edit/1/",
        [
            FORM_HEADING,
            fact("Filesize"),
            value("file", 'main a[href^="/documents/1/"]'),
            field("collection"),
            SAVE,
        ],
    ),
    Screen(
        "snippets",
        "/admin/snippets/",
        [HEADING, part("list", "ul.listing", "table.listing"), link("Suppliers")],
    ),
    Screen(
        "offers",
        "/admin/snippets/shop/offer/",
        [
            HEADING,
            link("Add offer"),
            SELECT_ALL,
            *listed("Free delivery", TITLE, TICK),
            *listed("Bulbs by the dozen", TICK),
        ],
    ),
    Screen(
        "forms",
        "/admin/forms/",
        [
            PAGES,
            *listed("Book a workshop", TITLE),
            *listed("Contact us", value("origin", "small a")),
        ],
    ),
    Screen(
        "submissions",
        "/admin/forms/submissions/5/",
        [
            HEADING,
            TABLE,
            DOWNLOAD,
            tucked_away("date from", "#id_date_from"),
            sort("Submission date"),
            *listed("buyer4@example.com", cell("date", 2), cell("topic", 4)),
            *listed("buyer1@example.com", cell("topic", 4), TICK),
        ],
    ),
    Screen(
        "users",
        "/admin/users/",
        [
            HEADING,
            TABLE,
            SEARCH,
            link("Add a user"),
            sort("Username"),
            *listed("admin", value("level", ".level"), LAST_LOGIN),
            *listed("editor1", ACTIVE, LAST_LOGIN, TITLE),
            *listed("editor2", ACTIVE, LAST_LOGIN, TICK),
            *listed("writer1", ACTIVE, ROW),
        ],
    ),
    Screen(
        "redirects",
        "/admin/redirects/",
        [
            TABLE,
            link("Add redirect"),
            tucked_away("import", 'a:has-text("Import redirects")'),
            *listed("/hours", cell("target", 3, "a"), STATUS, TITLE),
            *listed("/roses", cell("target", 3, "a"), STATUS),
            *listed("/tomatoes", STATUS),
        ],
    ),
    Screen(
        "promoted results",
        "/admin/searchpicks/",
        [
            HEADING,
            link("Add new promoted result"),
            control("sort by views", 'th a[href$="ordering=views"]'),
            *listed("opening hours", cell("result", 2, "a"), cell("views", 3)),
            *listed("roses", cell("result", 2, "a"), cell("views", 3), TITLE),
        ],
    ),
    Screen(
        "locked pages",
        "/admin/reports/locked/",
        [
            TABLE,
            APPLY,
            *listed("Pruning roses", STATUS, AGE, LOCKED_AT, UNLOCK),
            *listed("Compost delivery", LOCKED_AT, UNLOCK),
        ],
    ),
    Screen(
        "workflows",
        "/admin/reports/workflow/",
        [
            HEADING,
            link("By task"),
            part("filters", ".report__filters", None),
            *listed("Cafe menu", STATUS, cell("requested by", 5), cell("started", 6)),
            *listed("Growing tomatoes", STATUS, control("link", "td:nth-child(2) a"), ROW),
        ],
    ),
    Screen(
        "aging pages",
        "/admin/reports/aging-pages/",
        [
            DOWNLOAD,
            *listed("Rose festival", STATUS, AGE, cell("published by", 4)),
            *listed("Spring opening hours", STATUS),
            *listed("Guides", AGE, TITLE),
        ],
    ),
    Screen(
        "account",
        "/admin/account/",
        [
            FORM_HEADING,
            part("locale", "li.object:has([name$=time_zone])", "#locale-section"),
            *map(field, ["name_email-last_name", "name_email-email", "avatar-avatar"]),
            *map(field, ["locale-current_time_zone", "password-new_password1"]),
            control("notifications tab", 'main a:text-is("Notifications")'),
            control("save", 'button:has-text("Save account details"):visible', "footer button"),
        ],
    ),
    Screen(
        "delete a section",
        "/admin/pages/3/delete/",
        [
            value("heading", "main h1"),
            value("warning", 'main p:has-text("Are you sure")'),
            control("confirm", "input.serious"),
            link("No, don't delete it"),
            link("unpublish the page"),
        ],
    ),
]

PACKAGES = {
    "old": ["wagtail==2.16.3", "django==3.2.25", "setuptools==79.0.1"],
    "new": ["wagtail==7.4.5", "django==5.2.20"],
}
VISIT = django_visit("wagtail_site.py", PACKAGES, sign_in_as_admin)
PAIR = Pair("wagtail", ("2.16.3", "7.4.5"), False, SCREENS, VISIT)
