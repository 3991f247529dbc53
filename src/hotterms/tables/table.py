"""What the ranking needs of its data, whether that is in files, a frame or a store."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from itertools import accumulate
from typing import Any, Protocol

import numpy as np
import polars as pl

from hotterms.model.findings import Group, Reading, Span
from hotterms.tables.zones import DAY_MICROSECONDS, from_microseconds, horizon, microseconds

_PIECE_ROWS = 200_000


@dataclass(frozen=True)
class Calendar:
    """When the data has rows, on the wall clock of `zone`."""

    days: dict[date, int]
    """For each day that has rows, how many; a row with `count` k is k rows. Future days are included."""
    first: datetime
    last: datetime
    """The last row that is not after `zones.horizon`; the very last, if all are."""
    future: int
    """Rows after the horizon."""
    zone: tzinfo | None
    authors: int | None = None
    """How many there are, counted up to 20; None where they are not used."""

    def merge(self, other: "Calendar") -> "Calendar":
        """The calendar of both parts of a table, in the zone of the later."""
        limit = horizon(other.zone)
        last = max(self.last, other.last, key=lambda moment: (moment <= limit, moment))
        days = Counter(self.days) + Counter(other.days)
        return Calendar(dict(days), min(self.first, other.first), last, self.future + other.future, other.zone)

    def rows_between(self, first: date, last: date) -> int:
        """The rows of these days and all between."""
        days, totals = self._running
        return totals[bisect_right(days, last)] - totals[bisect_left(days, first)]

    @cached_property
    def final_day(self) -> date:
        return max(self.days)

    @cached_property
    def _running(self) -> tuple[list[date], list[int]]:
        days = sorted(self.days)
        return days, [0, *accumulate(self.days[day] for day in days)]


def calendar_of(rows: pl.DataFrame, zone: tzinfo | None) -> Calendar:
    """From one or more rows with `time` on the zone's wall clock, and perhaps `count`."""
    times = rows["time"].to_physical().to_numpy()
    counts = rows["count"].to_numpy() if "count" in rows.columns else None
    first, last, future, limit = int(times.min()), int(times.max()), 0, microseconds(horizon(zone))
    if last > limit:
        future = int((times > limit).sum() if counts is None else counts[times > limit].sum())
        last = last if first > limit else int(times[times <= limit].max())
    sizes = np.bincount(times // DAY_MICROSECONDS - first // DAY_MICROSECONDS, counts)
    start, present = from_microseconds(first), np.flatnonzero(sizes)
    dates = (np.datetime64(start.date()) + present).tolist()
    days = dict(zip(dates, sizes[present].astype(np.int64).tolist(), strict=True))
    return Calendar(days, start, from_microseconds(last), future, zone)


class Table(Protocol):
    """Rows with `time` and either `text` or `term`, and `count`, `author`, `group` and `id` where they are used."""

    @property
    def reading(self) -> Reading: ...

    @property
    def calendar(self) -> Calendar: ...

    def between(self, span: Span) -> pl.DataFrame:
        """The span's rows, in any order. Called from several threads at once."""

    def stamp(self, span: Span) -> Hashable:
        """A value that is equal only where `between` gives the same rows; it keys what is cached of them."""


def identity(table: Table, span: Span) -> Hashable:
    """A cache's key for whatever is made from the span's rows."""
    return span, table.stamp(span), str(table.reading.columns), table.reading.zone


def in_order(table: Table, span: Span) -> Iterator[pl.DataFrame]:
    """The span's rows, some days at a time, the earliest first."""
    start, rows = span.start, 0
    for day in sorted(day for day in table.calendar.days if span.start.date() <= day <= span.end.date()):
        rows += table.calendar.days[day]
        end = min(datetime.combine(day, time()) + timedelta(days=1), span.end)
        if rows >= _PIECE_ROWS:
            yield table.between(Span(start, end))
            start, rows = end, 0
    if rows:
        yield table.between(Span(start, end))


def earliest(frames: Iterable[pl.DataFrame], enough: int | None = None) -> dict[Group, dict[Any, datetime]]:
    """The first `time` of each `group` and `key` in consecutive frames, which are read until `enough` are found."""
    found: dict[Group, dict[Any, datetime]] = {}
    for frame in frames:
        for group, key, moment in frame.select("group", "key", "time").iter_rows():
            found.setdefault(group, {}).setdefault(key, moment)
        if sum(map(len, found.values())) == enough:
            break
    return found
