"""Answers a long request with a line of JSON for each step, and drops work that nobody waits for any more."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from hotterms.model.messages import Message
from hotterms.output.report.phrases import Phrases
from hotterms.support import progress

_SECONDS_BETWEEN_LINES = 0.4


class _Abandoned(BaseException):
    """Like an interrupt, it passes through code that handles errors."""


@dataclass
class _Job:
    doing: Message = field(default_factory=lambda: Message("app.working"))
    is_wanted: bool = True


_job: ContextVar[_Job] = ContextVar("job")


@asynccontextmanager
async def listening(_: object) -> AsyncIterator[None]:
    """For the server's lifespan."""
    progress.listeners.append(_note_step)
    yield
    progress.listeners.remove(_note_step)


async def with_progress(
    work: Callable[[], dict[str, Any]], say: Phrases, is_stopping: Callable[[], bool]
) -> AsyncIterator[str]:
    """Lines of {"doing": …}, which also show that the server lives, and then the work's answer."""
    job = _Job()

    def run() -> dict[str, Any]:
        _job.set(job)
        with suppress(_Abandoned):
            return work()
        return {}

    running = asyncio.ensure_future(asyncio.to_thread(run))
    try:
        while not (await asyncio.wait([running], timeout=_SECONDS_BETWEEN_LINES))[0]:
            if is_stopping():
                return
            yield json.dumps({"doing": say.note(job.doing)}) + "\n"
        yield json.dumps(running.result()) + "\n"
    finally:
        job.is_wanted = False


def _note_step(doing: Message, important: bool) -> None:
    """An important step, such as compiling, serves later requests too, and so is never dropped."""
    if job := _job.get(None):
        if not (job.is_wanted or important):
            raise _Abandoned
        job.doing = doing
