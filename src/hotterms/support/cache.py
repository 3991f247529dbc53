"""Keeps prepared periods between rankings, up to a size."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from typing import Any


class Cache:
    """Forgets what was used least recently. Safe to share between threads."""

    def __init__(self, max_bytes: int = 1 << 30) -> None:
        self._room = max_bytes
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: Hashable, value: Any, nbytes: int) -> None:
        with self._lock:
            self._room += self._entries.pop(key, (None, 0))[1] - nbytes
            self._entries[key] = value, nbytes
            while self._room < 0:
                self._room += self._entries.popitem(last=False)[1][1]
