"""`catcron task series`."""

import typer

from catcron.cli.arguments import option
from catcron.cli.inputs import given
from catcron.cli.output import AsCsv, AsJson, local_time, print_fields, print_json, say, say_text
from catcron.cli.schedule.when import read_past
from catcron.cli.task.manage import Reference, resolve
from catcron.protocol.results import Sample
from catcron.rpc.client import ask

app = typer.Typer()

_BARS = "▁▂▃▄▅▆▇█"
_BARS_SHOWN = 48


@app.command()
def series(
    reference: Reference,
    since: str | None = option("WHEN", "Such as 30d or 2027-01-05."),
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Show a task's numbers over time: what its watch reads, and those in its runs' data."""
    query = given(id=resolve(reference)["id"], since=since and read_past(since))
    if as_csv:
        return say_text(ask("task.seriesCsv", query))
    found = ask("task.series", query)
    if as_json:
        return print_json(found, indent=None)
    if not any(found.values()):
        return say("It has no numbers. They come from a watch with --as number, or a run's data.")
    for number, (name, samples) in enumerate(it for it in found.items() if it[1]):
        if number:
            say()
        _describe(name, samples)
    return None


def _describe(name: str, samples: list[Sample]) -> None:
    lowest, highest = (peak(samples, key=lambda it: it[1]) for peak in (min, max))
    low, span = lowest[1], highest[1] - lowest[1] or 1
    spread = samples[:: -max(1, -(-len(samples) // _BARS_SHOWN))][::-1]
    line = "".join(_BARS[round((value - low) / span * (len(_BARS) - 1))] for _, value in spread)
    marks = {"latest": samples[-1], "lowest": lowest, "highest": highest}
    say(f"{name}  {line}")
    print_fields(
        {f"  {label}": f"{value:,} at {local_time(time)}" for label, (time, value) in marks.items()}
        | {"  samples": f"{len(samples):,} since {local_time(samples[0][0])}"}
    )
