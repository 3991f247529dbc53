"""Stores those of a source's rows that are new: by their ids, by the stored rows, and by what was forgotten."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import polars as pl

from hotterms.model.findings import Span
from hotterms.model.messages import Note
from hotterms.options import Options
from hotterms.reading import Input, Reader, open_source
from hotterms.reading.columns import Remembered
from hotterms.store import columns, datafiles
from hotterms.store.ids import Ids
from hotterms.store.repairs import DAY, Repairs
from hotterms.store.tombstones import Tombstones
from hotterms.store.transaction import Transaction
from hotterms.tables.fingerprints import instants
from hotterms.tables.overlaps import KNOWN, Overlaps


@dataclass
class Added:
    """What an add did, in rows."""

    added: int = 0
    already_there: int = 0
    """Passed over, because of an earlier file, their id or the key."""
    skipped: int = 0
    """Without a usable time or text."""
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    """The column chosen for each role, in the last source that was read."""
    notes: list[Note] = field(default_factory=list)


def open_to_add(source: Any, options: Options, remembered: Remembered) -> AbstractContextManager[Reader]:
    """Authors are stored even where they are not to be used, so that a file's rows are always the same."""
    return open_source(source, replace(options, author=options.author or None), others=True, remembered=remembered)


class Appender:
    """The rows of one add. It counts them in `done`."""

    def __init__(self, transaction: Transaction, options: Options, sources: int, done: Added) -> None:
        self.transaction, self.options, self.done = transaction, options, done
        self.ids, self._id_header = Ids(transaction), ""
        self.repairs = Repairs(transaction, self.ids)
        self.forgotten = 0
        """How many rows were passed over as forgotten."""
        self._sources_left = sources
        self._overlaps = Overlaps(options.overlap, self._stored)
        self._tombstones = Tombstones(transaction)

    def begin_source(self) -> None:
        self._sources_left -= 1

    def batches(self, reader: Reader) -> Iterator[pl.DataFrame]:
        for batch in reader.batches():
            self._id_header = str(reader.id).casefold()
            columns.record_headers(self.transaction.metadata, reader, batch)
            if batch.height:
                yield columns.to_stored(batch, reader.kind)

    def append(
        self, reader: Reader, batches: Iterable[pl.DataFrame], *, is_stream: bool = False, again: bool = False
    ) -> None:
        """Store the rows that are new. With `again`, they have come before, and the store may have lost them."""

        def counted() -> Iterator[pl.DataFrame]:
            for rows in filter(len, batches):
                if KNOWN not in rows.columns:
                    self.done.already_there += rows.height
                    if again:
                        self.repairs.expect(set(rows.select(DAY.unique()).to_series()))
                    kept = self._tombstones.without_forgotten(rows)
                    self.forgotten += rows.height - kept.height
                    rows = kept
                if rows.height:
                    yield rows

        new: Iterator[pl.DataFrame]
        can_compare = reader.id or self.options.overlap
        if self.options.id is not None:
            new = (self.ids.unseen(rows, self._id_header) for rows in counted() if KNOWN not in rows.columns)
        elif is_stream and not can_compare:
            new = counted()
        else:
            source, last = Input(reader.name, counted(), reader.numbered), not (self._sources_left or again)
            new = self._overlaps.new_rows(source, last=last, by_id_only=is_stream, known=again)
        for rows in new:
            self.transaction.append(columns.without_identity(rows))
            self.done.added += rows.height
            self.done.already_there -= rows.height
            if again:
                self.repairs.regain(rows)

    def _stored(self, span: Span) -> Iterator[pl.DataFrame]:
        """The rows from before this add whose instants are in the span."""
        transaction, day = self.transaction, timedelta(days=1)
        files = transaction.sound_files(
            "day BETWEEN ? AND ?", *(str(each.date()) for each in (span.start - day, span.end + day))
        )
        slots = datafiles.slots_of(files)
        first, last = (instants(slots.select("offset", time=end)) for end in ("first", "last"))
        for index in slots["file"].filter((first < span.end) & (last >= span.start)).unique():
            rows = datafiles.read(transaction.folder, [files[index]]).collect()
            rows = rows.filter(instants(rows).is_between(*span, closed="left"))
            yield columns.with_identity(rows, transaction.metadata)

    def report(self, reader: Reader) -> None:
        reading = reader.reading()
        self.done.skipped += reading.skipped
        self.done.columns = reading.columns
        self.done.notes += reading.notes
