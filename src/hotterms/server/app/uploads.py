"""Keeps dropped files. They have no name on the disk, so they go however the server ends."""

import asyncio
import secrets
import tempfile
import threading
from collections.abc import AsyncIterator
from typing import Any

from cachetools import LRUCache

from hotterms.errors import Error, NoData
from hotterms.reading.paths import File
from hotterms.server.app.workspace import Workspace
from hotterms.server.parameters import TooLarge

LARGEST = 2**30
"""Of a file, and of those that are read together."""
_ROOM = 4 * 2**30
_MOST_KEPT = 200
"""Each is an open file, and macOS allows a process 256."""
_WORKSPACES_KEPT = 2


def too_large() -> TooLarge:
    return TooLarge("app.too_large", gibibytes=LARGEST // 2**30)


class Uploads:
    """Each file goes by an id that can't be guessed. Those used least recently make room for new ones."""

    def __init__(self, defaults: dict[str, Any]) -> None:
        self._defaults = defaults
        self._files: LRUCache[str, File] = LRUCache(_ROOM, lambda file: max(file.size(), _ROOM // _MOST_KEPT))
        self._workspaces: LRUCache[tuple[str, ...], Workspace] = LRUCache(_WORKSPACES_KEPT)
        self._lock = threading.Lock()

    async def add(self, name: str, content: AsyncIterator[bytes]) -> str:
        try:
            file = tempfile.TemporaryFile(prefix="hotterms-")  # noqa: SIM115 (closed with its last reader)
            async for chunk in content:
                await asyncio.to_thread(file.write, chunk)
            file.flush()
        except OSError as error:
            raise Error("tables.no_room", cause=error.strerror) from None
        id = secrets.token_urlsafe(12)
        with self._lock:
            self._files[id] = File.of_temporary(name, file)
            for ids in [ids for ids in self._workspaces if not self._has(ids)]:
                del self._workspaces[ids]
        return id

    def workspace(self, ids: tuple[str, ...]) -> Workspace:
        with self._lock:
            if not self._has(ids):
                raise NoData("app.gone")
            files = {id: self._files[id] for id in ids}
            if sum(file.size() for file in files.values()) > LARGEST:
                raise too_large()
            return self._workspaces.setdefault(ids, Workspace(files, self._defaults))

    def _has(self, ids: tuple[str, ...]) -> bool:
        return all(id in self._files for id in ids)
