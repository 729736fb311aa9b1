"""`catcron usage`."""

from typing import Any

from catcron.cli.arguments import option
from catcron.cli.inputs import given
from catcron.cli.output import AsCsv, AsJson, print_json, print_table, say, say_text
from catcron.cli.task.manage import resolve
from catcron.cli.wording import dollars
from catcron.rpc.client import ask

_COLUMNS = {
    "INPUT": "inputTokens",
    "OUTPUT": "outputTokens",
    "CACHE WRITE": "cacheCreationInputTokens",
    "CACHE READ": "cacheReadInputTokens",
}


def usage(
    days: int = option("N", "How far back to look.", default=30),
    task: str | None = option("TASK", "One task.", "--task"),
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Show tokens and cost by day and task."""
    query = given(days=days, taskId=task and resolve(task)["id"])
    if as_csv:
        return say_text(ask("usage.csv", query))
    report = ask("usage.list", query)
    if as_json:
        return print_json(report)
    rows = []
    for row in report["rows"]:
        tokens = [row["usage"][key] for key in _COLUMNS.values()]
        rows.append((row["day"], row["name"], *tokens, row["total"], _cost([row])))
    if rows:
        print_table(("DAY", "TASK", *_COLUMNS, "TOTAL", "COST"), rows, wrap=("TASK",))
        say()
        say(f"Cost in {days} day{'s' * (days > 1)}: {_cost(report['rows'])}.")
    say(f"Today, all tasks: {report['totalToday']:,} of {report['dailyTokenLimit']:,} tokens.")
    _say_spent("Today", report["knownCostToday"], report.get("dailyCostLimit"))
    _say_spent("This month", report["knownCostThisMonth"], report.get("monthlyCostLimit"))
    return None


def _say_spent(period: str, spent: float, limit: float | None) -> None:
    share = ", with no limit" if limit is None else f" of {dollars(limit)}"
    say(f"{period}, at known prices: {dollars(spent)}{share}.")


def _cost(rows: list[dict[str, Any]]) -> str:
    known = sum(row["knownCost"] for row in rows)
    if all("cost" in row["usage"] for row in rows):
        return dollars(known)
    return f"{dollars(known)} + unknown" if known else "unknown"
