"""Keeps prepared periods between rankings, up to a size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any, NamedTuple

_IDLE_RUNS = 12


class _Entry(NamedTuple):
    value: Any
    nbytes: int
    run: int
    """The last that used it."""


class Cache:
    """Forgets what was used least recently. Safe to share between threads."""

    def __init__(self, max_bytes: int = 3 << 29) -> None:
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = threading.Lock()
        self._max_bytes, self._run = max_bytes, 0
        self.nbytes = 0

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if (entry := self._entries.pop(key, None)) is None:
                return None
            self._entries[key] = _Entry(entry.value, entry.nbytes, self._run)
            return entry.value

    def put(self, key: Hashable, value: Any, nbytes: int) -> None:
        if nbytes <= self._max_bytes:
            with self._lock:
                replaced = self._entries.pop(key, None)
                self._entries[key] = _Entry(value, nbytes, self._run)
                self.nbytes += nbytes - (replaced.nbytes if replaced else 0)
                self._evict()

    def begin_run(self) -> None:
        """A rolling window never asks for its old spans again, so what several runs have not used goes."""
        with self._lock:
            self._run += 1
            self._evict()

    def _evict(self) -> None:
        while self._entries:
            key, oldest = next(iter(self._entries.items()))
            if self.nbytes <= self._max_bytes and self._run - oldest.run <= _IDLE_RUNS:
                return
            self.nbytes -= self._entries.pop(key).nbytes
