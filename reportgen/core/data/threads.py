"""Work on a second core. On long arrays numpy and Arrow run without the interpreter's lock, so threads are enough."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

WORTH_A_THREAD = 1 << 18
"""The fewest numbers whose work repays starting one."""


def in_parallel(size: int, *works: Callable[[], Result]) -> list[Result]:
    """Independent passes over `size` numbers."""
    if size < WORTH_A_THREAD:
        return [work() for work in works]
    with ThreadPoolExecutor(len(works)) as threads:
        return [future.result() for future in [threads.submit(work) for work in works]]


def made_ahead(items: Iterator[Result]) -> Iterator[Result]:
    """The next item is made while the caller works on this one. No item may be None."""
    with ThreadPoolExecutor(1) as maker:
        coming = deque(maker.submit(next, items, None) for _ in range(2))
        while (item := coming.popleft().result()) is not None:
            coming.append(maker.submit(next, items, None))
            yield item
