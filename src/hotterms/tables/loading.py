"""Files and frames become a `Table`."""

import functools
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from datetime import tzinfo
from typing import Any, TypeVar

import polars as pl

from hotterms.model.findings import Reading, Span
from hotterms.options import Options
from hotterms.reading import open_source
from hotterms.tables import zones
from hotterms.tables.authors import Authors
from hotterms.tables.spill import RowBuffer
from hotterms.tables.table import Calendar, calendar_of

C = TypeVar("C", bound="Profile")


def read(source: Any, options: Options, start: Callable[[Options], C]) -> C:
    """Pass files or a frame through a profile; twice, if the zone turns out to be another than it seemed."""
    with open_source(source, options) as reader:
        profile = start(options)
        if not profile.load(reader.batches()):
            profile = start(replace(options, tz="UTC"))
            profile.load(reader.batches())
        profile.finish(reader.reading())
    return profile


class Profile:
    """What one pass over the rows settles: their zone, their calendar, and whether their authors are used."""

    reading: Reading
    calendar: Calendar

    def __init__(self, options: Options) -> None:
        self._tz = options.tz
        self.zone: tzinfo | None = zones.choose_zone(options.tz, ())
        self._offsets: set[int] = set()
        self._authors = Authors()
        self._authors_named = options.author is not None
        self._calendars: list[Calendar] = []

    def load(self, batches: Iterable[pl.DataFrame]) -> bool:
        """False if a second offset shows that rows already loaded belong in another zone."""
        for batch in batches:
            if "offset" in batch.columns:
                settled = bool(self._offsets) and self.zone
                self._offsets.update(batch["offset"].drop_nulls().unique())
                self.zone = zones.choose_zone(self._tz, self._offsets)
                if settled and settled != self.zone:
                    return False
            if len(batch):
                self._add(zones.localize(batch, self.zone))
        return True

    def _add(self, rows: pl.DataFrame) -> None:
        self._authors.add_rows(rows)
        self._calendars.append(calendar_of(rows, self.zone))

    def absorb(self, other: "Profile") -> None:
        """Take in the profile of other rows. The calendar is sound only if each was taken in the final `zone`."""
        self._offsets |= other._offsets
        self._authors.add(other._authors.names)
        self._calendars += other._calendars
        self.zone = zones.choose_zone(self._tz, self._offsets)

    def finish(self, reading: Reading) -> None:
        columns = dict(reading.columns)
        if not self._authors_named and not self._authors.many:
            columns.pop("author", None)
        self.reading = replace(reading, columns=columns, zone=str(self.zone) if self.zone else None)
        self.calendar = functools.reduce(Calendar.merge, self._calendars)


class MemoryTable(Profile):
    """The rows of files or a frame, read once."""

    def __init__(self, options: Options, needed: Span) -> None:
        super().__init__(options)
        self._needed = needed
        self._buffer = RowBuffer()
        self._identity = object()

    def _add(self, rows: pl.DataFrame) -> None:
        super()._add(rows)
        calendar = self._calendars[-1]
        if calendar.first < self._needed.start or calendar.last >= self._needed.end or calendar.future:
            rows = rows.filter(pl.col("time").is_between(*self._needed, closed="left"))
        self._buffer.add(rows)

    def between(self, span: Span) -> pl.DataFrame:
        rows = self._buffer.between(span)
        return rows.drop("author") if "author" in rows.columns and "author" not in self.reading.columns else rows

    def stamp(self, span: Span) -> Hashable:
        return self._identity
