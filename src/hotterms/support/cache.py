"""Keeps prepared periods between rankings, up to a size."""

import threading
from collections.abc import Hashable
from operator import itemgetter
from typing import Any

from cachetools import LRUCache


class Cache:
    """Forgets what was used least recently. Safe to share between threads."""

    def __init__(self, max_bytes: int = 1 << 30) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(max_bytes, itemgetter(1))
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: Any, nbytes: int) -> None:
        if nbytes <= self._entries.maxsize:
            with self._lock:
                self._entries[key] = value, nbytes
