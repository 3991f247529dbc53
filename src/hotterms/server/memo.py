"""Remembers values until their source changes, and computes each once however many threads ask."""

import itertools
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


@dataclass
class _Entry(Generic[Value]):
    lock: threading.Lock = field(default_factory=threading.Lock)
    known: tuple[Hashable, Value] | None = None
    checked: int = -1


class Memo(Generic[Value]):
    """Keeps the `size` values used last. None is returned that is older than the call asking for it."""

    def __init__(self, size: int, version: Callable[[], Hashable]) -> None:
        self._version = version
        self._entries: LRUCache[Hashable, _Entry[Value]] = LRUCache(size)
        self._lock = threading.Lock()
        self._ticks = itertools.count()

    def get(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        with self._lock:
            asked = next(self._ticks)
            entry = self._entries.setdefault(key, _Entry())
        with entry.lock:
            # A value checked while this call waited is fresh enough, even if rows have come in since.
            # So under a steady flow of rows, all who waited share one computation.
            if entry.known is None or entry.checked < asked:
                checked, version = next(self._ticks), self._version()
                if entry.known is None or entry.known[0] != version:
                    entry.known = version, compute()
                entry.checked = checked
            return entry.known[1]
