"""Which windows a look ranks: the newest, and every other that has gained rows since the last look.

Those others lie on a fixed grid, half a window apart, so that no surge is only ever seen cut in two. Going by the
rows that each step of the grid holds, and not by the time reached, covers a pause between looks, a source that
lags, and a clock that runs ahead alike.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate

import polars as pl

from hotterms.model.findings import Span
from hotterms.scoring.significance import FEWEST
from hotterms.tables.lengths import DAY, SECOND
from hotterms.tables.plans import Plan
from hotterms.tables.table import Table, in_order
from hotterms.tables.zones import from_microseconds, microseconds

LATENESS = DAY
"""Rows that come later than this, and a window, are history: a backfill sends no old news."""


@dataclass
class Seen:
    """How many rows each step of the grid held at the last look. Steps are numbered from 1970."""

    first: int
    rows: dict[int, int]


class Grid:
    def __init__(self, table: Table, newest: Plan) -> None:
        self._table, self._newest = table, newest.window
        if newest.step.of_calendar:
            # Weeks and months keep their places, so each day stands for the one that holds it.
            self.step, self._width, self._fewest = DAY, 1, 1
            return
        has_bare_dates = newest.window.end - table.calendar.last == DAY
        unit = DAY if has_bare_dates else SECOND
        self.step = max(newest.length // 2 // unit, 1) * unit
        self._width, self._fewest = -(-newest.length // self.step), FEWEST

    def due(self, seen: Seen | None) -> tuple[list[datetime], Seen]:
        """The ends of the windows to rank beside the newest, and what has then been seen."""
        first = self._number(self._newest.start - LATENESS)
        first = min(first, seen.first) if seen else first
        rows, last = self._rows_from(first), self._number(self._newest.end - timedelta.resolution)
        # Fewer rows than can be hot say nothing of where the data ends.
        steps = sorted(rows, reverse=True)
        totals = accumulate(rows[step] for step in steps)
        tail = next((step for step, total in zip(steps, totals, strict=True) if total >= FEWEST), last)
        if seen:
            changed = [step for step in steps if step >= seen.first and rows[step] != seen.rows.get(step)]
        else:
            changed = [step for step in steps if step >= tail]
        ends = sorted({step + ahead for step in changed for ahead in range(1, self._width + 1)})
        kept = max(first, min(tail, last) - self._width - -(-LATENESS // self.step))
        return (
            [self._time(end) for end in ends if self._could_add_news(end, rows)],
            Seen(kept, {step: count for step, count in rows.items() if step >= kept}),
        )

    def _could_add_news(self, end: int, rows: Counter[int]) -> bool:
        """A window that reaches past the newest one is a part of it, unless rows were set aside there."""
        if sum(rows[step] for step in range(end - self._width, end)) < self._fewest:
            return False
        beyond = Span(self._newest.end, self._time(end))
        if beyond.end < beyond.start:
            return True
        return self._table.calendar.last >= beyond.start and not self._table.between(beyond).is_empty()

    def _rows_from(self, first: int) -> Counter[int]:
        found: Counter[int] = Counter()
        for piece in in_order(self._table, Span(self._time(first), self._table.calendar.last + timedelta.resolution)):
            step = pl.col("time").to_physical() // (self.step // timedelta.resolution)
            counts = piece.group_by(step).agg(pl.col("count").sum() if "count" in piece.columns else pl.len())
            found.update(dict(counts.iter_rows()))
        return found

    def _number(self, moment: datetime) -> int:
        return microseconds(moment) // (self.step // timedelta.resolution)

    def _time(self, number: int) -> datetime:
        return from_microseconds(0) + number * self.step
