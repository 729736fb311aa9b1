"""A team's training runs and registered models on an MLflow tracking server.

Run by MLflow's own Python, in an empty folder, as `python FILE old|new PORT`.
"""

import os
import sys
import time
import uuid
from unittest.mock import patch

NEW = sys.argv[1] == "new"
DATABASE = "sqlite:///db"
DAY = 86_400_000
# Ages are shown relative to the browser's clock, so the data is dated back from the present.
OLD_VISIT = int(time.time() * 1000) - (42 * DAY if NEW else 0)

os.environ.update(
    MLFLOW_DISABLE_TELEMETRY="true",
    MLFLOW_MODEL_CATALOG_URI="",
    MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false",
    MLFLOW_TRACKING_URI=DATABASE,
    _MLFLOW_SERVER_FILE_STORE=DATABASE,
    _MLFLOW_SERVER_REGISTRY_STORE=DATABASE,
    _MLFLOW_SERVER_ARTIFACT_ROOT="artifacts",
)


def pick(old, new):
    return new if NEW else old


EXPERIMENTS = ["churn", "demand-forecast", "fraud", *pick([], ["churn-europe", "search-ranking"])]
# Name, days before the old visit, user, depth, and each side's status, minutes and accuracy.
RUNS = [
    ("baseline", 20, "user1", 2, ("FINISHED", 4, 0.781), ("FINISHED", 4, 0.774)),
    ("forest-small", 14, "user2", 6, ("FINISHED", 12, 0.842), ("FINISHED", 19, 0.851)),
    ("forest-large", 9, "user1", 14, ("FAILED", 3, 0.803), ("FINISHED", 47, 0.878)),
    ("boosted", 5, "user1", 8, ("FINISHED", 26, 0.874), ("FINISHED", 38, 0.902)),
    ("neural-net", 2, "user2", 4, ("RUNNING", None, 0.816), ("FAILED", 55, 0.842)),
    ("baseline-imported", 11, "user2", 2, None, ("FINISHED", 4, 0.781)),
    ("boosted-tuned", -12, "user1", 8, None, ("FINISHED", 26, 0.874)),
    ("forest-medium", -25, "user2", 10, None, ("FAILED", 12, 0.829)),
    ("ensemble", -39, "user1", 6, None, ("RUNNING", None, 0.911)),
]
# Name, and the stages of its versions on each side.
MODELS = [
    (
        "churn-classifier",
        ["Archived", "Production", "Staging"],
        ["Archived", "Archived", "Production", "Staging", "None"],
    ),
    ("demand-forecaster", ["Production"], ["Archived", "Production", "Staging"]),
    ("fraud-detector", ["Production", "Staging"], ["Archived", "Archived", "Production"]),
    ("churn-classifier-europe", [], ["Production", "Staging"]),
    ("email-ranker", [], ["Staging"]),
]


def add_run(client, number, name, age, user, depth, state):
    status, minutes, accuracy = state
    start = OLD_VISIT - age * DAY
    tags = {"mlflow.user": user, "mlflow.source.name": "train.py", "mlflow.source.type": "LOCAL"}
    tags |= {"dataset": pick("2024-02", "2024-04"), "team": "growth"}
    tags |= pick({}, {"approved_by": "admin"})
    # A run's address holds its identifier, which must be the same on both sides.
    with patch("uuid.uuid4", return_value=uuid.UUID(f"{number:x}" * 32)):
        run = client.create_run("1", start, tags, name).info.run_id
    for key, setting in {"max_depth": depth, "learning_rate": 0.05, "seed": 7}.items():
        client.log_param(run, key, setting)
    if NEW:
        client.log_param(run, "l2_penalty", 0.01)
    scores = {"accuracy": accuracy, "loss": 1.3 - accuracy, "recall": accuracy - 0.09}
    scores |= pick({}, {"f1": accuracy - 0.05, "holdout_accuracy": accuracy - 0.028})
    for key, score in scores.items():
        for step in range(3):
            drift = (2 - step) * (0.04 if key == "loss" else -0.04)
            client.log_metric(run, key, round(score + drift, 3), start + step * 60_000, step)
    if minutes:
        client.set_terminated(run, status, start + minutes * 60_000)


def add_model(client, name, stages):
    tags = {"owner": pick("user1", "user2"), "task": name.split("-")[0]}
    client.create_registered_model(name, tags, f"Retrained {pick('monthly', 'weekly')}.")
    for number, stage in enumerate(stages, 1):
        run = f"{number + 1:x}" * 32
        tags = {"validation": pick("pending", "passed")}
        client.create_model_version(
            name, f"runs:/{run}/model", run, tags, description=f"Trained on batch {number}."
        )
        client.transition_model_version_stage(name, str(number), stage)


def fill():
    from mlflow import MlflowClient

    client = MlflowClient(DATABASE, DATABASE)
    for name in EXPERIMENTS:
        client.create_experiment(name, f"artifacts/{name}")
    for number, (*run, old, new) in enumerate(RUNS, 1):
        if state := pick(old, new):
            add_run(client, number, *run, state)
    for name, *sides in MODELS:
        if stages := pick(*sides):
            add_model(client, name, stages)


def serve():
    # MLflow's own command starts workers, which would outlive this process.
    from mlflow.server import app

    app.run("127.0.0.1", int(sys.argv[2]), threaded=True)


fill()
serve()
