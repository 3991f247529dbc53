"""Looks at a store whenever its rows change, and delivers what is newly hot."""

import hashlib
import json
import time
import uuid
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from hotterms.alerts.answers import Undelivered
from hotterms.alerts.destinations import Destination
from hotterms.alerts.finding import Look
from hotterms.alerts.memory import Memory, Pending
from hotterms.alerts.message import Alert
from hotterms.board.editing import Edits
from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.output.masking import QUOTES, masked
from hotterms.pipeline.engines import LocalEngine
from hotterms.store import Store, catalog, is_store
from hotterms.store.states import StateFile
from hotterms.support import progress
from hotterms.support.cache import Cache
from hotterms.support.folders import is_empty

BACKOFF = (1.0, 2.0, 0.0)
"""Seconds to wait after each failed post of a round. When they run out, the rest waits for the next round."""
SUSPECT = 3
"""An alert refused this often may hold what the service forbids: it goes last, alone, and with no example."""
_LONGEST_SLEEP, _LONGEST_WAIT = 120, 86_400
"""Seconds. A longer wait than the first is left to a later round, so that looks go on and runs from cron end."""


class Watcher:
    def __init__(
        self, store: Store, options: Options, destination: Destination, quiet: timedelta, state: Path | None
    ) -> None:
        if not is_empty(store.folder):
            catalog.check(store.folder)
        self._store, self._options, self._destination, self._quiet = store, options, destination, quiet
        name = hashlib.sha256(destination.address.encode()).hexdigest()[:16]
        self._file = StateFile(store.folder, (state or store.folder / catalog.HOME / "watch") / f"{name}.json")
        self._cache = Cache()
        self._ranked: Hashable = None
        self._told: set[str] = set()

    def look(self) -> None:
        """Rank, unless nothing has changed, and queue the newly hot stories."""
        version = self._store.version()
        if self._ranked == (version, (last := self._store.table(Options(tz=self._options.tz)).calendar.last)):
            return
        with self._memory() as memory:
            self._cache.begin_run()
            table = self._store.table(self._options, self._cache, edited=True)
            look = Look(LocalEngine(table, self._cache), self._options, Edits(self._store.decisions()))
            look.queue(memory, self._quiet)
            memory.save(self._file)
        self._ranked = version, last
        for note in look.notes:
            if note.kind not in self._told:
                self._told.add(note.kind)
                progress.say(note, important=True)

    def deliver(self) -> bool:
        """Send the outbox. An alert leaves it only once it has been accepted. False if some remain."""
        if not is_store(self._store.folder):  # Any state written there now would keep it from becoming one.
            return True
        waits = list(BACKOFF)
        with self._memory() as memory:
            self._drop_blocked(memory)
            while memory.outbox and waits and self._await_turn(memory):
                try:
                    self._send(memory, self._next_message(memory.outbox))
                except Undelivered as failure:
                    fault, kept = failure.fault, len(memory.outbox)
                    wait = min(max(waits.pop(0), fault.wait), _LONGEST_WAIT)
                    memory.next_post = max(memory.next_post, time.time() + wait)
                    remedy = Message(f"alerts.{fault.remedy}")
                    report = Message("alerts.undelivered", cause=failure.cause, remedy=remedy, count=kept)
                    progress.say(report, important=True)
                    if fault.lies_in == "setup":
                        waits.clear()
                memory.save(self._file)
            return not memory.outbox

    def _drop_blocked(self, memory: Memory) -> None:
        """An editor may have blocked a story while its alert waited."""
        edits = Edits(self._store.decisions() if memory.outbox else ())
        if (kept := [each for each in memory.outbox if not edits.blocks(each.alert["term"])]) != memory.outbox:
            memory.outbox = kept
            memory.save(self._file)

    def _await_turn(self, memory: Memory) -> bool:
        """False if the service wants to be left alone for long."""
        wait = memory.next_post - time.time()
        if wait > _LONGEST_WAIT:  # The clock has been set back.
            return True
        if wait > _LONGEST_SLEEP:
            progress.say(Message("alerts.paused", minutes=wait / 60), important=True)
            return False
        time.sleep(max(wait, 0))
        return True

    def _next_message(self, outbox: list[Pending]) -> list[Pending]:
        """As many alerts as fit in one message."""
        message: list[Pending] = []
        for pending in outbox:
            if pending.refusals < SUSPECT:
                if message and not self._destination.fits([self._as_sent(each) for each in (*message, pending)]):
                    break
                message.append(pending)
        return message or [min(outbox, key=lambda pending: pending.refusals)]

    def _send(self, memory: Memory, message: list[Pending]) -> None:
        try:
            self._destination.send([self._as_sent(each) for each in message])
        except Undelivered as failure:
            for pending in message:
                pending.refusals += failure.fault.lies_in == "message"
            raise
        finally:
            memory.next_post = time.time() + self._destination.pause
        memory.outbox = [pending for pending in memory.outbox if pending not in message]

    def _as_sent(self, pending: Pending) -> Alert:
        """Its id is an idempotency key, which may never go with two bodies. So each variant has its own."""
        alert = masked(pending.alert) if self._destination.masks else pending.alert
        if pending.refusals >= SUSPECT:
            alert = alert | {name: type(alert[name])() for name in (QUOTES | {"related"}) & alert.keys()}
        return (
            alert if alert == pending.alert else alert | {"id": uuid.uuid5(uuid.NAMESPACE_OID, json.dumps(alert)).hex}
        )

    @contextmanager
    def _memory(self) -> Iterator[Memory]:
        """Watchers of one destination take turns with one memory, so that together they send a story once."""
        try:
            with self._file.locked():
                yield Memory.load(self._file)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise Error("alerts.unwritable_memory", cause=str(error)) from None
