"""One look at a store: ranks the windows that are due, and queues the stories that are newly hot."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from hotterms.alerts.memory import Memory, Pending
from hotterms.alerts.message import Alert, to_alert
from hotterms.alerts.schedule import LATENESS, Grid
from hotterms.board.editing import Edits
from hotterms.errors import NoData
from hotterms.model.findings import RankingData, Row
from hotterms.model.messages import Note
from hotterms.options import Options
from hotterms.pipeline.changes import with_statuses
from hotterms.pipeline.engines import LocalEngine, lister_for
from hotterms.pipeline.listing import count_row
from hotterms.pipeline.ranking import assemble
from hotterms.stories.tracking import Tracker
from hotterms.tables.lengths import SECOND
from hotterms.tables.windows import plan_live, plan_ranking

_EVERY_ROW = 10**7
"""A list is in the order of its scores, so any number of rows that are not hot may stand before one that is."""
_PREPARED_AT_ONCE = 48


class Look:
    def __init__(self, engine: LocalEngine, options: Options, edits: Edits) -> None:
        self._edits = edits
        self._engine, self._options = engine, replace(options, top=_EVERY_ROW)
        self._lister = lister_for(engine, self._options)
        self._newest = plan_live(engine.table, options)
        self.notes: list[Note] = []

    def queue(self, memory: Memory, quiet: timedelta) -> None:
        """A story that several of the windows have is sent with the one in which its count is highest.

        Quiet is measured on the data's clock, and between windows, so that neither a store that stands still
        nor a watcher that runs only once a window makes a story fire twice.
        """
        grid, length = Grid(self._engine.table, self._newest), self._newest.length
        view = f"{self._newest.step} {grid.step // SECOND} {self._engine.reading.zone} {self._options.by}"
        if conditions := self._options.conditions("where"):  # Their values may be what is to be forgotten one day.
            view += " " + hashlib.sha256(repr(conditions).encode()).hexdigest()[:16]
        ends, memory.seen[view] = grid.due(memory.seen.get(view))
        tracker = Tracker(self._engine.reading.kind, quiet, memory.stories, lateness=2 * (LATENESS + length))
        news: dict[int, Alert] = {}
        for ranking in self._rankings(ends):
            if hot := [row for row in ranking.rows if row.hot and not self._edits.blocks(row.term)]:
                for row, match in zip(
                    hot, tracker.follow(hot, ranking.window, partial(count_row, self._lister)), strict=True
                ):
                    if match.new or _outdoes(row, news.get(match.story)):
                        news[match.story] = self._edited(to_alert(row, ranking))
        memory.stories = tracker.tracks
        memory.outbox += map(Pending, news.values())

    def _edited(self, alert: Alert) -> Alert:
        renamed = self._edits.about("rename", [alert["term"]])
        related = [term for term in alert["related"] if not self._edits.blocks(term)]
        return alert | {"related": related, "label": renamed.label if renamed else None}

    def _rankings(self, ends: list[datetime]) -> Iterator[RankingData]:
        plans, window = {}, str(self._newest.step)
        for end in ends:
            with suppress(NoData):
                plan = plan_ranking(self._engine.calendar, replace(self._options, at=end, window=window))
                plans[plan.window] = replace(plan, live=self._newest.live)
        ordered = [plan for _, plan in sorted((plans | {self._newest.window: self._newest}).items())]
        for first in range(0, len(ordered), _PREPARED_AT_ONCE):
            self._lister.prepare(stretch := ordered[first : first + _PREPARED_AT_ONCE])
            for plan in stretch:
                with suppress(NoData):
                    lists = with_statuses(self._lister, plan, self._lister.lists(plan))
                    ranking = assemble(plan, lists, self._options, self._engine.reading)
                    if plan is self._newest:  # What is unlikely is not hot, so no option would send it.
                        self.notes += [note for note in ranking.notes if note.kind != "unlikely"]
                    yield ranking


def _outdoes(row: Row, alert: Alert | None) -> bool:
    return alert is not None and row.term == alert["term"] and row.count >= alert["count"]
