"""Measures catcron beside its baselines: python -m tests.benchmarks [NAME...]"""

import sys

from tests.benchmarks import (
    abuse,
    burst,
    calls,
    footprint,
    growth,
    heavy_use,
    lateness,
    local_model,
    model_runs,
    requests,
    results,
    sentences,
    startup,
    steps,
    targets,
    watches,
)

BENCHMARKS = {
    "lateness": lateness.measure,
    "body": lateness.measure_body,
    "calls": calls.measure,
    "requests": requests.measure,
    "burst": burst.measure,
    "startup": startup.measure,
    "abuse": abuse.measure,
    "growth": growth.measure,
    "results": results.measure,
    "watches": watches.measure,
    "targets": targets.measure,
    "matching": targets.measure_speed,
    "steps": steps.measure,
    "miniwob": steps.measure_miniwob,
    "model": model_runs.measure_start,
    "models": model_runs.measure_many,
    "tuning": local_model.measure_tuning,
    "small": local_model.measure_held_out,
    "sentences": sentences.measure,
    "crowd": heavy_use.measure_crowd,
    "disk": heavy_use.measure_disk,
    "history": heavy_use.measure_start,
    "rest": model_runs.measure_rest,
    "idle": footprint.measure_idle,
    "scale": footprint.measure_scale,
    "runs": footprint.measure_runs,
}

for name in sys.argv[1:] or BENCHMARKS:
    for line in BENCHMARKS[name]():
        print(f"{name:9}{line}", flush=True)
