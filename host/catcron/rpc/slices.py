"""Long work that is done a slice at a time, so that others get turns."""

import asyncio
from collections.abc import Coroutine, Generator
from typing import Any, TypeAlias, TypeVar

T = TypeVar("T")
# It yields often, and then returns its result.
Sliced: TypeAlias = Generator[None, None, T]


async def to_its_end(work: Sliced[T | Coroutine[Any, Any, T]]) -> T:
    try:
        while True:
            next(work)
            await asyncio.sleep(0)
    except StopIteration as end:
        result: T | Coroutine[Any, Any, T] = end.value
    return await result if isinstance(result, Coroutine) else result
