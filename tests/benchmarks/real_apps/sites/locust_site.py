"""A load test for Locust that sends nothing: its figures are written straight into the stats."""

import random

from locust import User, constant, events, task
from locust.stats import StatsEntry

# Method, name, and the requests and failures of the old and of the new run.
REQUESTS = [
    ("GET", "/", (1840, 0), (5210, 0)),
    ("GET", "/about", (0, 0), (310, 0)),
    ("GET", "/basket", (620, 0), (1840, 140)),
    ("POST", "/basket", (410, 12), (960, 3)),
    ("POST", "/checkout", (150, 9), (420, 31)),
    ("POST", "/checkout/pay", (0, 0), (380, 9)),
    ("POST", "/login", (200, 0), (0, 0)),
    ("GET", "/products", (2300, 0), (4100, 0)),
    ("GET", "/products/reviews", (0, 0), (620, 0)),
    ("GET", "/search", (880, 44), (2300, 257)),
]

# The real rates would depend on when the page is loaded.
StatsEntry.current_rps = property(lambda entry: entry.num_requests / 100)
StatsEntry.current_fail_per_sec = property(lambda entry: entry.num_failures / 100)


class Shopper(User):
    host = "http://127.0.0.1"
    wait_time = constant(3600)

    @task
    def browse(self):
        pass


@events.init_command_line_parser.add_listener
def add_side(parser):
    parser.add_argument("--side", include_in_web_ui=False)


@events.init.add_listener
def record_once_started(environment, **_):
    # Starting a run clears the stats.
    events.spawning_complete.add_listener(lambda **_: record(environment))


def record(environment):
    new = environment.parsed_options.side == "new"
    dice = random.Random(new)
    for method, name, *runs in REQUESTS:
        requests, failures = runs[new]
        usual, size = dice.randint(20, 400), dice.randint(300, 9000)
        for _ in range(requests):
            environment.stats.log_request(method, name, usual * dice.uniform(0.5, 2), size)
        for _ in range(failures):
            error = "Timed out" if name == "/search" else "503 Service Unavailable"
            environment.stats.log_error(method, name, error)
    errors = {"No stock left": 2} if new else {}
    for message, count in (errors | {"No price": 11 if new else 2, "No token": 5 + new}).items():
        for _ in range(count):
            environment.runner.log_exception(
                "local", message, f"line {len(message) + ord(message[3])}, in browse\n"
            )
