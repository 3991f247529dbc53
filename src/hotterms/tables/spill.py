"""Holds rows so that any span's can be fetched quickly: in memory, and past a size in a temporary file."""

import os
import tempfile
import threading
import weakref
from collections.abc import Callable
from typing import IO, NamedTuple

import numpy as np
import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Span
from hotterms.tables.numbering import Vocabulary
from hotterms.tables.zones import DAY_MICROSECONDS, microseconds

MEMORY = 256 << 20


class _Batch(NamedTuple):
    """Rows in the order of their days; those of day `first + i` begin at `starts[i]`."""

    rows: pl.DataFrame
    first: int
    starts: list[int]

    def days(self, start: int, end: int) -> pl.DataFrame | None:
        low, high = (self.starts[min(max(day - self.first, 0), len(self.starts) - 1)] for day in (start, end))
        return self.rows.slice(low, high - low) if high > low else None


class _SpillFile:
    """Rows by day in a file that has no name, so the system removes it however the process ends."""

    def __init__(self) -> None:
        self._file: IO[bytes] | None = None
        self._extents: dict[int, list[tuple[int, int]]] = {}
        self._lock = threading.Lock()

    def write(self, day: int, rows: pl.DataFrame) -> None:
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile(buffering=0, prefix="hotterms-")  # noqa: SIM115 (kept with the rows)
                weakref.finalize(self, self._file.close)
            start = self._file.seek(0, os.SEEK_END)
            # The oldest layout of text, which holds these rows' bytes alone.
            rows.write_ipc(self._file, compat_level=pl.CompatLevel.oldest())
            self._extents.setdefault(day, []).append((start, self._file.tell() - start))
        except (OSError, pl.exceptions.PolarsError) as error:
            raise Error("tables.no_room", cause=str(error)) from None

    def read(self, start: int, end: int) -> list[pl.DataFrame]:
        extents = [extent for day, extents in self._extents.items() if start <= day < end for extent in extents]
        return [pl.read_ipc(self._bytes(*extent)) for extent in extents]

    def _bytes(self, start: int, length: int) -> bytes:
        assert self._file
        with self._lock:
            self._file.seek(start)
            return self._file.read(length)


class RowBuffer:
    def __init__(self) -> None:
        self._batches: list[_Batch] = []
        self._room = MEMORY
        self._spilled = _SpillFile()
        self._terms = Vocabulary()
        self._empty = pl.DataFrame()

    def add(self, rows: pl.DataFrame) -> None:
        if "term" in rows.columns:
            rows = rows.with_columns(self._terms.encode(rows["term"]))
        self._empty = rows.clear()
        if not len(rows):
            return
        size = int(rows.estimated_size()) + 16 * len(rows) * ("text" in rows.columns)
        if size > self._room and self._batches:
            self._spill()
        days = rows["time"].to_physical().to_numpy() // DAY_MICROSECONDS
        first = int(days.min())
        days -= first
        starts = [0, *np.bincount(days).cumsum().tolist()]
        if (days[1:] < days[:-1]).any():
            # NumPy sorts narrow integers in linear time.
            order = np.argsort(days.astype(np.min_scalar_type(len(starts))), kind="stable")
            rows = rows.rechunk()[order.astype(np.uint32)]
        self._batches.append(_Batch(rows, first, starts))
        self._room -= size

    def between(self, span: Span, reduce: Callable[[pl.DataFrame], pl.DataFrame] = lambda rows: rows) -> pl.DataFrame:
        """`reduce` gets the rows while their terms are still numbers."""
        start, end = microseconds(span.start), microseconds(span.end)
        days = start // DAY_MICROSECONDS, -(-end // DAY_MICROSECONDS)
        parts = self._spilled.read(*days) + self._in_memory(*days)
        found = pl.concat(parts) if len(parts) > 1 else parts[0] if parts else self._empty
        if start % DAY_MICROSECONDS or end % DAY_MICROSECONDS:
            found = found.filter(pl.col("time").is_between(*span, closed="left"))
        found = reduce(found)
        return found.with_columns(self._terms.decode(found["term"])) if "term" in found.columns else found

    def _in_memory(self, start: int, end: int) -> list[pl.DataFrame]:
        return [rows for batch in self._batches if (rows := batch.days(start, end)) is not None]

    def _spill(self) -> None:
        days = {batch.first + day for batch in self._batches for day in np.flatnonzero(np.diff(batch.starts)).tolist()}
        for day in days:
            self._spilled.write(day, pl.concat(self._in_memory(day, day + 1)))
        # Input that did not fit is large, and its periods will need the memory.
        self._batches, self._room = [], MEMORY // 4
