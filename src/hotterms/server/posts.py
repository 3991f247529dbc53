"""Sees a post through to its answer, even while the server shuts down.

Uvicorn cancels the requests that outlast its grace period and answers them 500. But the thread that adds the rows
can't be cancelled, and would commit rows that the client was told had failed.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")


class Posts:
    def __init__(self) -> None:
        self._requests: set[asyncio.Task[Any]] = set()

    async def finish(self, add: Callable[[], T]) -> T:
        request = asyncio.current_task()
        assert request is not None
        self._requests.add(request)
        request.add_done_callback(self._requests.discard)
        adding = asyncio.get_running_loop().run_in_executor(None, add)
        while not adding.done():
            with suppress(asyncio.CancelledError):
                await asyncio.wait([adding])
        return adding.result()

    @asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[None]:
        yield
        if self._requests:
            await asyncio.wait(self._requests)
