"""Ranks a rolling window of a store, and delivers what is newly hot."""

import hashlib
import time
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from hotterms.alerts.destinations import Destination, Undelivered
from hotterms.alerts.memory import Memory, Pending
from hotterms.alerts.message import to_alert
from hotterms.errors import Error
from hotterms.model.findings import RankingData, Span
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.pipeline.engines import LocalEngine
from hotterms.pipeline.ranking import rank
from hotterms.store import Store, catalog
from hotterms.stories.tracking import Tracker
from hotterms.support import progress
from hotterms.support.cache import Cache
from hotterms.tables.table import Table
from hotterms.tables.windows import DAY, SECOND, midnight, parse_length

BACKOFF = (1.0, 2.0, 0.0)
"""Seconds to wait after each failed post of a round. When they run out, the rest waits for the next round."""
SUSPECT = 3
"""An alert refused this often may hold what the service forbids: it goes last, alone, and with no example."""


class Watcher:
    def __init__(
        self, store: Store, options: Options, destination: Destination, quiet: timedelta, state: Path | None
    ) -> None:
        catalog.check(store.folder)  # Before any state is written to it.
        self._store, self._options, self._destination, self._quiet = store, options, destination, quiet
        name = hashlib.sha256(destination.address.encode()).hexdigest()[:16]
        self._path = (state or store.folder / catalog.HOME / "watch") / f"{name}.json"
        self._cache = Cache()
        self._ranked: Hashable = None
        self._told: set[str] = set()

    def look(self) -> None:
        """Rank, unless nothing has changed, and queue the newly hot stories."""
        version = self._store.version()
        table = self._store.table(self._options)
        if self._ranked == (version, table.calendar.last):
            return
        ranking = rank(LocalEngine(table, self._cache), replace(self._options, at=rolling_end(table, self._options)))
        for note in ranking.notes:
            if note.kind not in self._told:
                self._told.add(note.kind)
                progress.say(note, important=True)
        with self._memory() as memory:
            notice(memory, ranking, self._quiet)
            memory.save(self._path)
        self._ranked = version, table.calendar.last

    def deliver(self) -> bool:
        """Send the outbox. An alert leaves it only once it has been accepted. False if some remain."""
        waits = list(BACKOFF)
        with self._memory() as memory:
            while memory.outbox and waits:
                try:
                    self._send(memory, self._next_message(memory.outbox))
                except Undelivered as failure:
                    memory.next_post = max(memory.next_post, time.time() + max(waits.pop(0), failure.wait))
                    report = Message("alerts.undelivered", cause=failure.cause, count=len(memory.outbox))
                    progress.say(report, important=True)
                memory.save(self._path)
            return not memory.outbox

    def _next_message(self, outbox: list[Pending]) -> list[Pending]:
        """As many alerts as fit in one message."""
        message: list[Pending] = []
        for pending in outbox:
            if pending.refusals < SUSPECT:
                if message and not self._destination.fits([each.alert for each in (*message, pending)]):
                    break
                message.append(pending)
        return message or [min(outbox, key=lambda pending: pending.refusals)]

    def _send(self, memory: Memory, message: list[Pending]) -> None:
        time.sleep(min(max(memory.next_post - time.time(), 0), 600))
        alerts = [each.alert | {"examples": []} if each.refusals >= SUSPECT else each.alert for each in message]
        try:
            self._destination.send(alerts)
        except Undelivered as failure:
            for pending in message:
                pending.refusals += failure.refused
            raise
        finally:
            memory.next_post = time.time() + self._destination.pause
        memory.outbox = [pending for pending in memory.outbox if pending not in message]

    @contextmanager
    def _memory(self) -> Iterator[Memory]:
        """Watchers of one destination take turns with one memory, so that together they send a story once."""
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with catalog.locked(self._path.with_suffix(".lock"), Message("alerts.other_watcher")):
                yield Memory.load(self._path)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Error("alerts.unwritable_memory", cause=str(error)) from None


def notice(memory: Memory, ranking: RankingData, quiet: timedelta) -> None:
    """Put the newly hot stories in the outbox.

    Quiet is measured on the data's clock, and between windows, so that neither a store that stands still
    nor a watcher that runs only once a window makes a story fire twice.
    """
    tracker, hot = Tracker(ranking.reading.kind, quiet, memory.stories), [row for row in ranking.rows if row.hot]
    matches = zip(hot, tracker.follow(hot, ranking.window), strict=True)
    memory.outbox += [Pending(to_alert(row, ranking)) for row, match in matches if match.new]
    memory.stories = tracker.tracks


def rolling_end(table: Table, options: Options) -> datetime:
    """Just after the newest row. The clock would empty the window if adds lag or the zone is unknown.

    Rows that are bare dates stand for whole days, so their window ends with the newest day, as `rank`'s does.
    """
    last = table.calendar.last
    whole_days = options.window is None or not parse_length(options.window, "window") % DAY
    if whole_days and last == midnight(last) and table.between(Span(last - DAY + SECOND, last)).is_empty():
        return last + DAY
    return last.replace(microsecond=0) + SECOND
