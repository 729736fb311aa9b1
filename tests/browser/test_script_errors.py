"""A script's errors have the line of the author's file, and its log has what it wrote."""

import pytest

from tests.support.host import YEARLY, until, userscript
from tests.support.stage import ON_SITE, TASK

LIBRARY = "\n" * 200 + "const fail = () => { throw new RangeError('in the library'); };"
# The line that is at fault ends in `// here`.
BROKEN = {
    "syntax": "let a;\nconst = 1; // here\nlet b;",
    "declared twice": "let a;\nlet a; // here\nlet b;",
    "never closed": "if (1) {\nlet a; // here\n",
    "throw": "\nnull.x; // here\nlet a;",
    "library": "\nfail(); // here\nlet a;",
    "text": '\nthrow "out of tea"; // here\nlet a;',
    "refused call": "\nawait CAT.agent.task.get(5); // here\nlet a;",
    "timer": "setTimeout(() => {\nthrow new Error('late'); // here\n});",
}


def line_at_fault(source):
    return source[: source.index("// here")].count("\n") + 1


def log_of(stage, script):
    return [
        (line["level"], line["message"]) for line in stage.host.call("script.log", id=script["id"])
    ]


@pytest.mark.parametrize("place", [ON_SITE, "@background"])
def test_each_kind_of_error_has_its_line_in_the_authors_file(stage, place):
    stage.site.pages["/lib.js"] = LIBRARY
    header = place, TASK, f"@require {stage.site.url('/lib.js')}"
    sources = {kind: userscript(kind, *header, body=body) for kind, body in BROKEN.items()}
    scripts = {kind: stage.install_source(source) for kind, source in sources.items()}
    stage.open()
    until(lambda: all(map(stage.errors, scripts.values())))
    ends = {kind: [e.rpartition(" (")[2] for e in stage.errors(it)] for kind, it in scripts.items()}
    assert ends == {kind: [f"line {line_at_fault(it)})"] for kind, it in sources.items()}


def test_each_run_has_its_own_log_lines_and_its_error_with_the_line(stage):
    body = """
      globalThis.count = (globalThis.count ?? 0) + 1;
      console.warn("%cround %d", "color: red", count, {a: [1]});
      GM_log("careful", "debug");
      throw new Error("no tea"); // here
    """
    source = userscript("s", f"@crontab {YEARLY}", "@grant GM_log", body=body)
    script = stage.install_source(source)
    error = f"Error: no tea (line {line_at_fault(source)})"
    for _ in range(2):
        run = stage.host.run(stage.task("s"))
        lines = stage.host.call("run.get", id=run["id"])["log"]
        assert run["error"] == "no tea"
        assert [(line["level"], line["message"]) for line in lines] == [
            ("warn", 'round 1 {"a":[1]}'),
            ("debug", "careful"),
            ("error", error),
        ]
        assert stage.errors(script) == [error]
        stage.host.call("script.dismissErrors", id=script["id"])


def test_a_flood_of_lines_is_cut_in_the_page_and_says_so(stage):
    script = stage.install(
        "s", "@background", body="for (let n = 1; n <= 5000; n++) console.log(n)"
    )
    until(lambda: ("info", "5000") in log_of(stage, script))
    first, *rest = log_of(stage, script)
    assert first == ("warn", "4001 lines were left out, because they came too fast")
    assert rest == [("info", str(number)) for number in range(4002, 5001)]


def test_a_scheduled_script_that_does_not_compile_fails_its_run_with_the_line(stage):
    source = userscript("s", f"@crontab {YEARLY}", body=BROKEN["syntax"])
    stage.install_source(source)
    run = stage.host.run(stage.task("s"))
    assert run["status"] == "error"
    last = stage.host.call("run.get", id=run["id"])["log"][-1]["message"]
    assert last.startswith("SyntaxError")
    assert last.endswith(f"(line {line_at_fault(source)})")
