"""Spreads work that releases the GIL over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from hotterms.errors import Error

T = TypeVar("T")

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_AHEAD = 2

_used_in: set[int] = set()


def refuse_fork(*, using: bool = True) -> None:
    """A forked process inherits Polars' pool without its threads, and would wait for them for ever."""
    if _used_in - {os.getpid()}:
        raise Error("ranking.forked")
    if using:
        _used_in.add(os.getpid())


def in_threads(function: Callable[..., T], *items: Iterable[Any], most: int = CORES) -> list[T]:
    tasks = list(zip(*items, strict=True))
    if min(len(tasks), most) < 2:
        return [function(*task) for task in tasks]
    pool = ThreadPoolExecutor(min(len(tasks), most))
    try:
        return list(pool.map(lambda task: function(*task), tasks))
    finally:
        pool.shutdown(cancel_futures=True)


def ahead(items: Iterator[T]) -> Iterator[T]:
    """Make the next items on another core while this one is used. No item may be None."""
    pool = ThreadPoolExecutor(1)
    try:
        coming = deque(pool.submit(next, items, None) for _ in range(_AHEAD))
        while (item := coming.popleft().result()) is not None:
            coming.append(pool.submit(next, items, None))
            yield item
    finally:
        pool.shutdown(cancel_futures=True)
