"""Files and frames become a `Table`."""

import functools
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import tzinfo
from typing import Any, TypeVar

import polars as pl

from hotterms.model.findings import ALWAYS, Reading, Span
from hotterms.options import Options
from hotterms.reading import Reader, open_source
from hotterms.tables import zones
from hotterms.tables.authors import Authors, without_placeholders
from hotterms.tables.distinct import DistinctRows
from hotterms.tables.logs import count_terms
from hotterms.tables.selection import Selection
from hotterms.tables.spill import RowBuffer
from hotterms.tables.table import Calendar, Table, calendar_of, in_order

C = TypeVar("C", bound="Profile")


def read(source: Any, options: Options, start: Callable[[Options], C], meanwhile: Callable[[Reader], object] = id) -> C:
    """Pass files or a frame through a profile; twice, if the zone turns out to be another than it seemed.

    `meanwhile` runs on another core while large files are read.
    """
    with open_source(source, options) as reader, ThreadPoolExecutor(1) as pool:
        if reader.is_slow:
            pool.submit(meanwhile, reader)
        rows, profile = DistinctRows(reader, options), start(options)
        profile.load(rows)
        if profile.zone != (zone := profile.best_zone()):
            profile = start(options)
            profile.fix_zone(zone)
            profile.load(rows)
        profile.finish(rows.reading())
    return profile


class Profile:
    """What one pass over the rows settles: their zone, their calendar, and whether their authors are used."""

    reading: Reading
    calendar: Calendar

    def __init__(self, options: Options) -> None:
        self._tz = options.tz
        self._offsets: Counter[int | None] = Counter()
        self.zone = self.best_zone()
        """That on whose clock the rows are loaded."""
        self._zone_fixed = options.tz is not None
        self._authors = Authors()
        self._authors_named = bool(options.author)
        self._selection = Selection(options)
        self._calendars: list[Calendar] = []

    def best_zone(self) -> tzinfo | None:
        """The zone that all the rows so far speak for."""
        return zones.choose_zone(self._tz, self._offsets)

    def fix_zone(self, zone: tzinfo | None) -> None:
        self.zone, self._zone_fixed = zone, True

    def load(self, batches: Iterable[pl.DataFrame]) -> None:
        """Unless the zone is fixed, the first rows choose it."""
        for batch in filter(len, batches):
            self._offsets += zones.count_offsets(batch)
            if not self._zone_fixed:
                self.fix_zone(self.best_zone())
            if len(rows := self._selection.survey(zones.localize(batch, self.zone), self.zone)):
                self._authors.add_rows(batch if len(rows) == len(batch) else rows)
                self._add(rows)

    def _add(self, rows: pl.DataFrame) -> None:
        self._calendars.append(calendar_of(rows, self.zone))

    def absorb(self, other: "Profile") -> None:
        """Take in the profile of other rows. The calendar is sound only if each was taken in the final `zone`."""
        self._offsets += other._offsets
        self._authors.absorb(other._authors)
        self._selection.absorb(other._selection)
        self._calendars += other._calendars
        self.zone = self.best_zone()

    def finish(self, reading: Reading) -> None:
        reading = self._selection.finish(reading)
        reading = reading if self._authors_named else self._authors.decide(reading)
        self.reading = replace(reading, zone=str(self.zone) if self.zone else None)
        authors = self._authors.count() if "author" in reading.columns else None
        self.calendar = replace(functools.reduce(Calendar.merge, self._calendars), authors=authors)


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
        return self._buffer.between(span, self._with_authors)

    def counted(self, span: Span) -> list[pl.DataFrame]:
        def count(rows: pl.DataFrame) -> pl.DataFrame:
            return count_terms(self._with_authors(rows)).with_columns(number="term")

        return [self._buffer.between(span, count)]

    def _with_authors(self, rows: pl.DataFrame) -> pl.DataFrame:
        return without_placeholders(rows) if "author" in self.reading.columns else rows.drop("author", strict=False)

    def stamp(self, span: Span) -> Hashable:
        return self._identity


class SelectedTable(Profile):
    """The rows of another table that meet the conditions. They are read once for their calendar, and not held."""

    def __init__(self, table: Table, options: Options) -> None:
        super().__init__(options)
        self._table, self._key = table, repr((options.where, options.this, options.against))
        self.fix_zone(table.calendar.zone)
        self.load(in_order(table, ALWAYS))
        # A store has settled whether its authors are used. Only conditions that leave fewer can reopen that.
        self._authors_named |= "count" in table.reading.columns or self._authors.count() == table.calendar.authors
        self.finish(table.reading)

    def between(self, span: Span) -> pl.DataFrame:
        rows = self._selection.apply(self._table.between(span), self.zone)
        return rows if "author" in self.reading.columns else rows.drop("author", strict=False)

    def stamp(self, span: Span) -> Hashable:
        return self._table.stamp(span), self._key


def selected(table: Table, options: Options) -> Table:
    return SelectedTable(table, options) if options.tested_columns() else table
