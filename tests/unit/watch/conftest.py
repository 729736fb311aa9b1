import pytest


@pytest.fixture
def bench(bench):
    bench.set(allow_private_hosts=["127.0.0.1"])
    return bench


@pytest.fixture
def watch(bench, site):
    """Gives a function that serves a page, runs a notice task, and returns what the run says."""

    def watch(**options):
        def see(page):
            site.pages["/"] = page
            see.run = bench.run(see.task)
            return see.run.error or see.run.result.removesuffix(f"\n{site.url()}")

        see.task = bench.create(mode="notice", watch={"url": site.url(), **options})
        return see

    return watch
