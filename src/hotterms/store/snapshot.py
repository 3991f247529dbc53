"""One revision of a store, as a table to rank."""

import json
import weakref
from collections.abc import Hashable
from dataclasses import replace
from datetime import datetime, tzinfo
from functools import partial
from itertools import takewhile
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.model.findings import ALWAYS, Reading, Span
from hotterms.options import READ, Options, specs
from hotterms.reading import find_header
from hotterms.store import catalog, columns, counts, datafiles, decisions
from hotterms.store.recent import SortedRows, recent
from hotterms.store.repairs import loss_notes
from hotterms.support.cache import Cache
from hotterms.tables import zones
from hotterms.tables.authors import Authors, without_placeholders
from hotterms.tables.logs import count_terms
from hotterms.tables.selection import CELL
from hotterms.tables.table import Calendar, calendar_of

_ZONES_KEPT = 8


class Overtaken(catalog.StoreError):
    """A forget could not wait for this reader, and has deleted files that it needed."""


class Localized(NamedTuple):
    """A snapshot on one zone's wall clock: its calendar, and the first and last time of each file."""

    calendar: Calendar
    firsts: list[datetime]
    lasts: list[datetime]


class Snapshot:
    """What the catalog said at one moment. It serves many tables, and reads no rows where it can help it."""

    def __init__(self, folder: Path, db: Connection) -> None:
        self.folder = folder
        self.version = catalog.version(db)
        self.metadata = catalog.load_metadata(db)
        self.blocked = decisions.blocked_authors(self.version[0], decisions.select(db))
        self.files = datafiles.select(db)
        if not self.files:
            raise NoData("store.no_rows", folder=folder)
        self._slots = datafiles.slots_of(self.files)
        self.offsets = zones.count_offsets(self._slots)
        self._authors: dict[str | None, Authors] = {}
        self._localized: dict[tzinfo | None, Localized] = {}

    def authors(self, header: str | None, cells: pl.Expr) -> Authors:
        """The catalog knows those that were read as authors. A column that is named later has to be read."""
        if header not in self._authors:
            authors = Authors()
            for file in takewhile(lambda _: not authors.many, reversed(self.files)):
                if cells.meta.root_names() == ["author"]:
                    authors.add(file.day, json.loads(file.authors))
                else:
                    authors.add_rows(datafiles.read(self.folder, [file]).select("time", author=cells).collect())
            self._authors[header] = authors
        return self._authors[header]

    def in_zone(self, zone: tzinfo | None) -> Localized:
        known = self._localized.get(zone)
        if known is None or known.calendar.future:  # The future comes nearer.
            known = self._localize(zone)
            self._localized = dict([*self._localized.items(), (zone, known)][-_ZONES_KEPT:])
        return known

    def _localize(self, zone: tzinfo | None) -> Localized:
        """A slot's first and last time stand for all its rows.

        Where midnight, a change of clocks or the present falls inside a slot, its file is read instead.
        """
        first, last = (
            zones.localize(self._slots.select("offset", time=end), zone)["time"] for end in ("first", "last")
        )
        length, horizon = self._slots["last"] - self._slots["first"], zones.horizon(zone)
        split = (first.dt.date() != last.dt.date()) | (last - first != length)
        inexact = self._slots["file"].filter(split | (first <= horizon) & (last > horizon)).unique()
        slots = self._slots.select("file", "count")
        ends = pl.concat([slots.with_columns(first), slots.with_columns(last, pl.col("count") * 0)])
        times = [ends.filter(~pl.col("file").is_in(inexact.implode()))]
        for index in inexact:
            rows = datafiles.read(self.folder, [self.files[index]]).select("count", "time", "offset").collect()
            times.append(zones.localize(rows, zone).with_columns(file=index))
        rows = pl.concat(times, how="diagonal_relaxed")
        extents = rows.group_by("file").agg(first=pl.col("time").min(), last=pl.col("time").max()).sort("file")
        return Localized(calendar_of(rows, zone), extents["first"].to_list(), extents["last"].to_list())


class StoreTable:
    """A snapshot under one run's options. Writers keep its files for as long as it lives."""

    def __init__(
        self, snapshot: Snapshot, options: Options, lease: Connection, cache: Cache | None, *, edited: bool
    ) -> None:
        weakref.finalize(self, lease.close)
        self._snapshot, metadata = snapshot, snapshot.metadata
        assert metadata.kind
        headers, self._columns = choose_columns(metadata, options)
        self._zone = zones.choose_zone(options.tz, snapshot.offsets)
        self.calendar, self._firsts, self._lasts = snapshot.in_zone(self._zone)
        self.reading = Reading(
            metadata.kind,
            headers,
            sum(file.rows for file in snapshot.files),
            zone=str(self._zone) if self._zone else None,
            notes=loss_notes(metadata),
            files=[str(snapshot.folder)],
        )
        if "author" in headers:
            named = bool(options.author or metadata.author_named)
            authors = snapshot.authors(str(headers["author"]) if named else None, self._columns["author"])
            self.reading = self.reading if named else authors.decide(self.reading)
            if "author" in self.reading.columns:
                self.calendar = replace(self.calendar, authors=authors.count())
            else:
                del self._columns["author"]
        self._blocked = snapshot.blocked if edited else decisions.BlockedAuthors()
        self._once_by_id = options.id is not None
        self._options_key = (
            str(self._zone),
            self._once_by_id,
            str(self.reading.columns),
            tuple(self._columns),
            repr(metadata.headers),
            metadata.author_named,
            self._blocked,
        )
        self._cache = cache
        self._recent = recent(snapshot.files, str(self.calendar.last.date())) if cache else set()

    def between(self, span: Span) -> pl.DataFrame:
        found = self._files(span)
        parts = [self._sorted(file).between(span) for file in found if file.name in self._recent]
        if (others := [file for file in found if file.name not in self._recent]) or not parts:
            parts.append(self._read(others, span))
        local = pl.concat(parts)
        if self._once_by_id:
            local = local.sort("time").filter(pl.col("id").is_null() | pl.col("id").is_first_distinct())
        return local if self.reading.kind == "text" else local.drop("id", strict=False)

    def counted(self, span: Span) -> list[pl.DataFrame] | None:
        """From the saved counts of the large files that lie wholly in the span."""
        found, snapshot = self._files(span), self._snapshot
        extents = zip(snapshot.files, self._firsts, self._lasts, strict=True)
        inside = (file for file, first, last in extents if span.start <= first and last < span.end)
        saved = [file for file in inside if file.rows >= counts.FEWEST_ROWS]
        adds_up = len(found) == 1 or "author" not in self._columns
        has_all_rows = not (self._once_by_id or self._blocked.names)
        can_use_counts = saved and adds_up and has_all_rows
        if not can_use_counts:
            return None
        roles = self.reading.columns, snapshot.metadata.headers, snapshot.metadata.author_named
        variant = "" if self._columns.keys() <= {"time", "term", "count"} else repr(roles)
        parts = [counts.of(snapshot.folder, file, variant, partial(self._read, [file], ALWAYS)) for file in saved]
        rest = [file for file in found if file not in saved]
        return [*parts, count_terms(self._read(rest, span))] if rest else parts

    def stamp(self, span: Span) -> Hashable:
        """The newest files go by their rows, since every few adds merge them under a new name."""
        found = self._files(span)
        checksum = sum(self._sorted(file).checksum(span) for file in found if file.name in self._recent) % 2**64
        return span, self._options_key, checksum, tuple(file.name for file in found if file.name not in self._recent)

    def _read(self, files: list[datafiles.DataFile], span: Span) -> pl.DataFrame:
        snapshot = self._snapshot
        try:
            rows = datafiles.read(snapshot.folder, files) if files else columns.empty(self.reading.kind).lazy()
        except datafiles.Damaged:
            with catalog.reading(snapshot.folder) as db:
                if catalog.load_metadata(db).forgets != snapshot.metadata.forgets:
                    raise Overtaken("store.forgot_meanwhile") from None
            raise
        if self._blocked.names:
            authors = columns.authors(snapshot.metadata).map_batches(self._blocked.among, pl.Boolean)
            rows = rows.filter(~authors)
        local = zones.localize(rows.select("offset", **self._columns).collect(), self._zone)
        return without_placeholders(local.filter(pl.col("time").is_between(*span, closed="left")))

    def _sorted(self, file: datafiles.DataFile) -> SortedRows:
        assert self._cache
        rows: SortedRows | None = self._cache.get(key := (file.name, self._options_key))
        if rows is None:
            rows = SortedRows.of(self._read([file], ALWAYS))
            self._cache.put(key, rows, file.size)
        return rows

    def _files(self, span: Span) -> list[datafiles.DataFile]:
        extents = zip(self._snapshot.files, self._firsts, self._lasts, strict=True)
        return [file for file, first, last in extents if first < span.end and last >= span.start]


def choose_columns(
    metadata: catalog.Metadata, options: Options
) -> tuple[dict[str, str | list[str]], dict[str, pl.Expr]]:
    """The header of each role, and how a table's columns are made from the stored ones."""
    _check(options, metadata)
    headers = {
        role: metadata.headers[role][0] for role in ("time", str(metadata.kind), "count") if role in metadata.headers
    }
    cells = {role: pl.col(role) for role in headers}
    unwanted = options.author is False or metadata.no_author
    if options.author:
        headers["author"] = header = columns.require(metadata, options.author, "author")
        cells["author"] = columns.cells(metadata, header)
    elif "author" in metadata.headers and not unwanted:
        headers["author"] = header = str(metadata.headers["author"][0])
        cells["author"] = columns.cells(metadata, header) if metadata.author_named else pl.col("author")
    if options.by:
        headers["by"] = header = columns.require(metadata, options.by, "by")
        cells["group"] = columns.cells(metadata, header).fill_null("")
    ids = [columns.require(metadata, options.id, "id")] if options.id else columns.id_headers(metadata)
    if ids and (options.id or metadata.kind == "text"):
        headers["id"], cells["id"] = ids[0], columns.cells(metadata, *ids)
    for name, option in options.tested_columns().items():
        if not columns.has_role(metadata, name, "time"):
            cells[CELL + name] = columns.tested(metadata, name, option)
    return headers, cells


def _check(options: Options, metadata: catalog.Metadata) -> None:
    """Options for reading had their say at the add. Naming the same column again is harmless."""
    for name in specs(READ):
        value = getattr(options, name)
        if not value or name in ("author", "id"):
            continue
        chosen = [header for each in metadata.headers.get(name, []) for header in _as_list(each)]
        if not (chosen and all(find_header(header, chosen) for header in _as_list(value))):
            raise Error("store.read_already", name=name)


def _as_list(headers: str | list[str]) -> list[str]:
    return [headers] if isinstance(headers, str) else list(headers)
