"""Locust's dashboard, drawn by jQuery and later by React with generated class names."""

import tempfile
from contextlib import contextmanager

from tests.benchmarks.real_apps.common import (
    SITES,
    Pair,
    Screen,
    control,
    from_pypi,
    part,
    port_of,
    running,
    showing,
    value,
    within,
)


def request(method, name, *things, table="#stats", gone=False):
    row = f'tr:has(td:text-is("{method}")):has(td:text-is("{name}"))'
    return within(f"{method} {name}", f"{table} {row}", None if gone else row, *things)


def failure(method, name, *things):
    return request(method, name, *things, table="#errors")


def exception(message, *things):
    row = f'tr:has-text("{message}")'
    return within(message, f"#exceptions {row}", row, *things)


def column(name, number):
    return value(name, f"td:nth-child({number})")


def figure(label, old):
    return value(label.lower(), old, f'header p:text-is("{label}") + span')


def tab(label):
    return control(
        f"{label} tab", f'.tabs a:has-text("{label}")', f'[role=tab]:has-text("{label}")'
    )


def button(label, old):
    return control(label.lower(), old, f'button:text-is("{label}")')


def sort(label, old_label=None):
    old = f'th:text-is("{old_label or label}"):visible'
    return control(f"sort by {label}", old, f'th:text-is("{label}")')


def download(name, address):
    return control(name, f'a[href^="./{address}"]')


COUNT, REQUESTS, FAILS = column("count", 1), column("requests", 3), column("fails", 4)
MEDIAN, AVERAGE, RATE = column("median", 5), column("average", 8), column("current RPS", 12)
TOTAL = 'tr:has-text("Aggregated")'

SCREENS = [
    Screen(
        "Statistics",
        "/",
        [
            figure("Status", "#status_text"),
            figure("Users", "#userCount"),
            figure("RPS", "#total_rps"),
            figure("Failures", "#box_fail .value"),
            part("figures", ".boxes", 'header div:has(> div > p:text-is("Status"))'),
            part("table", "#stats", "table"),
            button("Edit", "#edit-test"),
            button("Stop", ".stop-button"),
            button("Reset", ".reset-button"),
            button("About", 'nav.footer a:text-is("About")'),
            *map(tab, ["Charts", "Failures", "Exceptions", "Current ratio", "Download Data"]),
            *map(sort, ["Name", "# Requests", "Average (ms)"]),
            # The 95th percentile has taken the place of the 90th.
            control("sort by 90%ile", '#stats th:text-is("90%ile (ms)")', None),
            *request("GET", "/", REQUESTS, value("90%ile", "td:nth-child(6)", None)),
            *request("GET", "/basket", FAILS, MEDIAN),
            *request("POST", "/basket", FAILS, column("99%ile", 7)),
            *request("POST", "/checkout", REQUESTS, AVERAGE, part("row", "")),
            *request("POST", "/login", MEDIAN, gone=True),
            *request("GET", "/products", FAILS, RATE),
            *request("GET", "/search", column("max", 10)),
            *within("total", f"#stats {TOTAL}", TOTAL, REQUESTS, FAILS, AVERAGE, part("row", "")),
        ],
    ),
    Screen(
        "Failures",
        "/",
        [
            part("table", "#errors", "table"),
            tab("Statistics"),
            sort("# Failures", "# fails"),
            sort("Method"),
            *failure("POST", "/basket", COUNT),
            *failure("POST", "/checkout", COUNT, column("error", 4)),
            *failure("GET", "/search", COUNT),
        ],
    ),
    Screen(
        "Exceptions",
        "/",
        [
            part("table", "#exceptions", "table"),
            *exception("No price", COUNT),
            *exception("No token", COUNT, value("traceback", "td:last-child")),
        ],
    ),
    Screen(
        "Download Data",
        "/",
        [
            download("statistics", "stats/requests/csv"),
            download("failures", "stats/failures/csv"),
            download("exceptions", "exceptions/csv"),
            download("report", "stats/report"),
        ],
    ),
    Screen(
        "Edit",
        "/",
        [
            value("heading", "#edit h2", ".MuiModal-root h2"),
            control("users", "#new_user_count", "[name=userCount]"),
            control("spawn rate", "#new_spawn_rate", "[name=spawnRate]"),
            button("Update", "#edit_form button"),
            control("close", "#edit .close_link", ".MuiModal-root .MuiIconButton-root"),
        ],
    ),
]

VERSIONS = {"old": "2.15.1", "new": "2.48.0"}


def wait_for_figures(page):
    page.goto("/")
    page.get_by_text("/search").first.wait_for()


@contextmanager
def visit(side, browser):
    port = port_of("locust")
    command = [
        *(from_pypi(f"locust=={VERSIONS[side]}"), "-B", "-m", "locust", "--autostart"),
        *("-f", SITES / "locust_site.py", "--side", side),
        *("--users", "20" if side == "old" else "50", "--spawn-rate", "50"),
        *("--web-host", "127.0.0.1", "--web-port", str(port)),
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        running(command, folder, port),
        showing(side, browser, port, wait_for_figures) as load,
    ):

        def show(screen):
            # The screens share one address; each is named after what opens it.
            page = load(screen)
            page.click(f':is(a, button):has-text("{screen.name}"):visible')
            page.wait_for_timeout(600)
            # Polls would redraw the tables under the caller, until the next load.
            page.evaluate(
                "() => { XMLHttpRequest.prototype.send = fetch = () => new Promise(() => {}) }"
            )
            page.wait_for_timeout(300)
            return page

        yield show


PAIR = Pair("locust", tuple(VERSIONS.values()), False, SCREENS, visit)
