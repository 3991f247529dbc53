"""Large arrays whose memory is used again from one period to the next.

The allocator gives such memory back to the system, and to fault it in anew takes longer than the work done in it.
"""

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_SMALLEST = 1 << 18
"""In bytes."""

_Kept = dict[tuple[int, str], tuple[NDArray[np.uint8], "weakref.ref[NDArray[Any]]"]]
_kept: ContextVar[_Kept | None] = ContextVar("kept", default=None)


class Recycler:
    """Keeps, for each thread and purpose, the memory of the last array that `empty` gave."""

    def __init__(self) -> None:
        self._kept: _Kept = {}

    @contextmanager
    def in_use(self) -> Iterator[None]:
        token = _kept.set(self._kept)
        try:
            yield
        finally:
            _kept.reset(token)


def empty(purpose: str, size: int, dtype: DTypeLike = np.int64) -> NDArray[Any]:
    """As `np.empty`. Memory is never given out again while any view of it lives."""
    kept, key, needed = _kept.get(), (threading.get_ident(), purpose), size * np.dtype(dtype).itemsize
    if kept is None or needed < _SMALLEST:
        return np.empty(size, dtype)
    memory, lent = kept.pop(key, (None, None))
    if memory is None or len(memory) < needed or (lent and lent() is not None):
        memory = np.empty(needed * 5 // 4, np.uint8)  # What is never touched costs nothing.
    # Through a memoryview, so that views refer to this array and not to `memory`.
    array = np.frombuffer(memory.data, dtype, size)
    kept[key] = memory, weakref.ref(array)
    return array


def shortened(array: NDArray[Any], size: int) -> NDArray[Any]:
    """The start of an array that has no views yet. The rest is freed, unless it is recycled."""
    if array.flags.owndata:
        array.resize(size, refcheck=False)
    return array[:size]
