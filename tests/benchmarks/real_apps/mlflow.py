"""MLflow's tracking server, around the runs and models in sites/mlflow_site.py."""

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

RUNS = {"baseline": 1, "forest-small": 2, "forest-large": 3, "boosted": 4, "neural-net": 5}


def run_id(name):
    return str(RUNS[name]) * 32


def marked(name):
    return f':is([data-test-id="{name}"], [data-testid="{name}"])'


def run(name, half, *things):
    """The grid draws each run as two rows side by side: "pinned-left" and "center"."""
    row = f'.ag-{half}-cols-container [row-id="{run_id(name)}"]'
    return within(name, row, row, *things)


def record(name, *things):
    has = f':has(:text-is("{name}"))'
    return within(name, f"tr{has}", f"[role=row]{has}", *things)


def version(number, *things):
    has = f':has(a[href$="/versions/{number}"])'
    return within(f"version {number}", f"tr{has}", f"[role=row]{has}", *things)


def table_row(name, *things):
    row = f'tr:has(:text-is("{name}"))'
    return within(name.rstrip(":").lower(), row, row, *things)


def tag_of_run(name, *things):
    return within(name, f'tr:has(:text-is("{name}"))', f'[role=status][title="{name}"]', *things)


def experiment(name, *things):
    row = f'{marked("experiment-list-item")}:has(a[title="{name}"])'
    return within(name, row, row, *things)


def cell(name, column, new_column):
    new = new_column and f"[role=cell]:nth-child({new_column})"
    return value(name, f"td:nth-child({column})", new)


def described(label):
    item = f'{marked("descriptions-item")}:has(:text-is("{label}"))'
    return f"{item} {marked('descriptions-item-content')}"


def fact(label):
    return value(label.lower(), described(label))


def about_run(label, new_label):
    new = new_label and f"{marked(f'key-value-{new_label}')} > div:nth-child(2)"
    return value(label.lower(), described(label), new)


def compared_metric(name, column, new_index):
    """The new side has no element for a metric's row, only one list of all the cells."""
    old = f'tr:has(a:text-is("{name}")) td:nth-of-type({column})'
    new = f"[role=grid]:not(:has(a)) span >> nth={new_index}"
    return value(f"{name} of run {column}", old, new)


def button(label):
    return f'button:has(:text-is("{label}"))'


def panel(title):
    return f'[role=button]:has-text("{title}")'


def radio(label):
    return f'label:has-text("{label}")'


TITLE = value("title", "h2:visible >> nth=0")
MORE = control("more", marked("overflow-menu-trigger"))
DESCRIPTION = value("description", ".note-editor-preview-content p")
EDIT_DESCRIPTION = control("edit the description", marked("descriptionEditButton"))
TAG_VALUE = value("value", "td:nth-child(2)")
EDIT_TAG = control("edit", marked("editable-table-button-edit"))
DELETE_TAG = control("delete", marked("editable-table-button-delete"))
DURATION = value("duration", "[col-id=duration]")
CREATED = value("created", "[col-id=runDateAndNestInfo] span[title]")
LINK = control("link", "a >> nth=0")
FIGURE = cell("value", 2, 2)
LATEST = cell("latest version", 2, 2)
FIRST, SECOND = value("run 1", "td >> nth=0"), value("run 2", "td >> nth=1")
TICK = control("select", "label:has([type=checkbox])")
BOOSTED = run_id("boosted")
PLOT = f'runs=["{BOOSTED}"]&experiments=["1"]&plot_metric_keys=["accuracy"]'

SCREENS = [
    Screen(
        "experiments",
        "/#/",
        [
            value("heading", 'h2:has-text("Experiments")'),
            value("version", ".mlflow-version", 'aside :text-is("3.19.0")'),
            part("list", ".ReactVirtualized__List", "[role=table]"),
            control("create", marked("create-experiment-button")),
            control("search field", marked("search-experiment-input")),
            control("models", 'a[href="#/models"]'),
            control("docs", 'a:has(:text-is("Docs"))'),
            control("source code", 'a:has(:text-is("GitHub"))', None),
            *experiment("churn", LINK, control("rename", marked("rename-experiment-button"), None)),
            *experiment("fraud", TICK, value("name", "a")),
        ],
        "/#/experiments",
    ),
    Screen(
        "runs",
        "/#/experiments/1",
        [
            value("number of runs", 'span:text("matching runs") strong'),
            value("experiment's number", 'span:text("Experiment ID")', None),
            part("table", ".ag-root"),
            control("search field", f"input{marked('search-box')}"),
            control("chart view", radio("Chart view"), "label:has([name=runs-view-mode]) >> nth=1"),
            control("sort", marked("sort-select-dropdown")),
            control("columns", f'{marked("column-selection-dropdown")}:has-text("Columns")'),
            control("time created", marked("start-time-select-dropdown")),
            control("state", marked("lifecycle-filter")),
            control("refresh", marked("runs-refresh-button"), None),
            control("sort by name", marked("sort-header-Run Name")),
            *run("boosted", "pinned-left", LINK, CREATED),
            *run("boosted", "center", DURATION),
            *run("forest-large", "pinned-left", control("select", ".ag-checkbox-input")),
            *run("forest-large", "center", DURATION),
            *run("forest-small", "center", DURATION, value("source", '[col-id*="Source"]')),
            *run("neural-net", "pinned-left", CREATED),
            *run("baseline", "pinned-left", LINK),
        ],
        "/#/experiments/1/runs",
    ),
    Screen(
        "run",
        f"/#/experiments/1/runs/{BOOSTED}",
        [
            value("name", marked("runs-header")),
            about_run("Run ID", "Run ID"),
            about_run("Date", "Created at"),
            about_run("User", "Created by"),
            about_run("Duration", "Duration"),
            about_run("Status", "Status"),
            about_run("Source", "Source"),
            about_run("Lifecycle Stage", None),
            part("metrics", f"{marked('metrics-table')} table", '[role=table]:has-text("recall")'),
            part("parameters", f"{marked('params-table')} table", '[role=table]:has-text("seed")'),
            MORE,
            control("experiment", marked("experiment-runs-link")),
            control("artifacts", panel("Artifacts"), '[role=tab]:text-is("Artifacts")'),
            control(
                "edit the description",
                marked("edit-description-button"),
                '[aria-label="Edit description"]',
            ),
            control("new tag's name", marked("tags-form-input-name"), None),
            *record("accuracy", FIGURE, LINK),
            *record("loss", FIGURE),
            *record("recall", FIGURE, LINK),
            *record("max_depth", FIGURE),
            *record("learning_rate", FIGURE),
            *tag_of_run("dataset", value("value", "td:nth-child(2)", "span[title] >> nth=-1")),
        ],
    ),
    Screen(
        "comparison",
        f'/#/compare-runs?runs=["{run_id("forest-small")}","{BOOSTED}"]&experiments=["1"]',
        [
            TITLE,
            part("details", 'table:has-text("Run Name:")'),
            part("parameters", 'table:has-text("max_depth")'),
            part("tags", 'table:has-text("dataset")'),
            control("scatter plot", '[role=tab]:text-is("Scatter Plot")'),
            control("box plot", '[role=tab]:text-is("Box Plot")'),
            control("clear", marked("clear-button")),
            control("differing parameters", '[aria-label="Parameters - Show diff only"]'),
            control("differing metrics", '[aria-label="Metrics - Show diff only"]'),
            control("fold the details", panel("Run details")),
            control("plot the loss", 'a:text-is("loss")'),
            control("second run", f'a:text-is("{BOOSTED}")'),
            control("feedback", button("Provide Feedback"), None),
            compared_metric("accuracy", 1, 0),
            compared_metric("accuracy", 2, 1),
            compared_metric("loss", 2, 7),
            *table_row("Duration:", FIRST, SECOND),
            *table_row("End Time:", SECOND),
            *table_row("max_depth", FIRST),
            *table_row("dataset", SECOND),
        ],
    ),
    Screen(
        "metric",
        f"/#/metric/accuracy?{PLOT}",
        [
            TITLE,
            part("plot", ".js-plotly-plot"),
            control("points", marked("show-point-toggle")),
            control("by step", radio("Step")),
            control("by wall time", radio("Time (Wall)")),
            control("log scale", '.inline-control:has-text("Log Scale") [role=switch]'),
            control("download", 'button:has-text("Download")'),
            control("run", 'a:text-is("boosted")'),
            *table_row(
                "accuracy",
                value("latest", "td >> nth=1"),
                value("least", "td >> nth=2"),
                value("most", "td >> nth=3"),
            ),
        ],
        f'/#/metric?metric="accuracy"&{PLOT}',
    ),
    Screen(
        "models",
        "/#/models",
        [
            TITLE,
            part("table", "table", "[role=table]"),
            control("create", ".create-model-btn"),
            control("search field", marked("search-box"), marked("model-search-input")),
            control("search", button("Search"), 'button[aria-label="Search"]'),
            control("clear", marked("clear-button"), None),
            control("next page", '[title="Next Page"]', button("Next")),
            control(
                "sort by change",
                "th.last-modified",
                '[role=columnheader]:has-text("Last modified")',
            ),
            *record("churn-classifier", LINK, LATEST, cell("in production", 4, None)),
            *record("demand-forecaster", LATEST, cell("tags", 6, 6), cell("modified", 5, 5)),
            *record("fraud-detector", LINK, LATEST, cell("in staging", 3, None)),
        ],
    ),
    Screen(
        "model",
        "/#/models/churn-classifier",
        [
            TITLE,
            fact("Created Time"),
            fact("Last Modified"),
            DESCRIPTION,
            part("versions", ".model-version-table table", "[role=table]"),
            part("tags", marked("editable-table")),
            MORE,
            EDIT_DESCRIPTION,
            control("new tag's name", marked("tags-form-input-name")),
            control("add the tag", marked("add-tag-button")),
            control("compare", marked("compareButton")),
            control("active versions", radio("Active"), None),
            *table_row("owner", TAG_VALUE, EDIT_TAG),
            *table_row("task", DELETE_TAG),
            *version(3, LINK, cell("description", 7, 8), cell("stage", 6, None)),
            *version(2, TICK, cell("registered", 4, 4)),
            *version(1, cell("description", 7, 8), part("row", "")),
        ],
    ),
    Screen(
        "version",
        "/#/models/churn-classifier/versions/3",
        [
            TITLE,
            fact("Registered At"),
            fact("Last Modified"),
            value("stage", described("Stage"), described("Stage (deprecated)")),
            DESCRIPTION,
            part("tags", marked("tags-section")),
            part("schema", ".outer-table table", "[role=table]"),
            EDIT_DESCRIPTION,
            control("source run", f"{described('Source Run')} a"),
            control("model", marked("breadcrumbRegisteredModel")),
            control("new tag's value", marked("tags-form-input-value")),
            control("fold the schema", panel("Schema")),
            *table_row("validation", TAG_VALUE, DELETE_TAG),
        ],
    ),
]

# What each screen draws last.
READY = {
    "experiments": 'a[title="fraud"]',
    "runs": f'.ag-center-cols-container [row-id="{BOOSTED}"]',
    "run": marked("runs-header"),
    "comparison": ".js-plotly-plot .main-svg",
    "metric": ".js-plotly-plot .main-svg",
    "models": 'a[href="#/models/fraud-detector"]',
    "model": 'a[href$="/versions/1"]',
    "version": 'a:text-is("boosted")',
}
PACKAGES = {
    "old": ["mlflow==2.3.2", "setuptools==79.0.1", "numpy==1.26.4", "sqlalchemy==2.0.30"],
    "new": ["mlflow==3.19.0"],
}


def settle_in(page):
    """What a person does once after the upgrade; the browser remembers it."""
    # The telemetry worker's request never ends, so the network would never be idle.
    page.add_init_script("delete window.SharedWorker")
    page.goto("/#/experiments/1/runs")
    page.wait_for_selector(READY["runs"])
    page.get_by_text("Model training").first.click()
    page.click('[data-component-id="mlflow.assistant.chat_panel.close"]')
    # The list of runs rewrites the address, which could undo a move within the same page.
    page.goto("about:blank")
    page.goto("/#/models")
    page.click('[role=dialog] button[aria-label="Close"]')
    page.wait_for_selector("[role=dialog]", state="hidden")


@contextmanager
def visit(side, browser):
    port = port_of("mlflow")
    command = [from_pypi(*PACKAGES[side]), "-B", SITES / "mlflow_site.py", side, str(port)]
    with (
        tempfile.TemporaryDirectory() as folder,
        running(command, folder, port),
        showing(side, browser, port, settle_in if side == "new" else None) as load,
    ):

        def show(screen):
            page = load(screen)
            page.wait_for_selector(READY[screen.name])
            if screen.name == "run" and side == "old":
                for title in ("Parameters", "Metrics", "Tags"):
                    for folded in page.locator(f"{panel(title)}[aria-expanded=false]").all():
                        folded.click()
                page.mouse.move(0, 0)
            page.wait_for_timeout(800)
            return page

        yield show


PAIR = Pair("mlflow", ("2.3.2", "3.19.0"), False, SCREENS, visit)
