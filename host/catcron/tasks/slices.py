"""Long changes are committed a slice at a time, so that the engine can serve others between."""

from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager

from catcron.tasks.clock import Clock


def in_slices(
    steps: Iterator[None],
    transaction: Callable[[], AbstractContextManager[None]],
    clock: Clock,
    seconds: float,
) -> Generator[None, None, None]:
    """Take as many steps as fit in `seconds`, commit them, and yield if there may be more."""
    while True:
        end = clock.steady() + seconds
        with transaction():
            if all(clock.steady() < end for _ in steps):
                return
        yield
