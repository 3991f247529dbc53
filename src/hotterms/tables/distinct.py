"""The rows of files or a frame, each once."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from hotterms.model.findings import Reading
from hotterms.model.messages import Note
from hotterms.options import Options
from hotterms.reading import Reader
from hotterms.tables.fingerprints import among
from hotterms.tables.overlaps import Overlaps

_JOB_FILE = re.compile(r"(?:/[^/=]+=[^/]*)*/part-(?:[mr]-)?\d{5}")
"""What differs between the paths of one job's files. The job's own id follows it."""


class DistinctRows:
    """A reader's batches without the rows that came before. Each iteration is one pass."""

    def __init__(self, reader: Reader, options: Options) -> None:
        self._reader, self._options, self._repeats = reader, options, 0

    def __iter__(self) -> Iterator[pl.DataFrame]:
        reader, self._repeats = self._reader, 0
        unused = ["origin"] + ["id"] * (reader.kind == "term")
        if self._options.id is not None:
            batches = self._first_of_each_id()
        else:
            batches = self._without_overlaps() if self._may_overlap() else reader.batches()
        return (batch.drop(unused, strict=False) for batch in batches)

    def reading(self) -> Reading:
        return without_repeats(self._reader.reading(), self._repeats, named=self._options.id is not None)

    def _may_overlap(self) -> bool:
        """The files that one job of Spark or Hadoop wrote are one table, and those that are told apart are several."""
        reader = self._reader
        jobs = {_JOB_FILE.sub("", Path(file).as_posix()) for file in reader.files}
        one_job = len(jobs) == 1 and len(reader.files) >= len(reader) and self._options.overlap is None
        apart = reader.by_file and self._options.overlap is None
        return len(reader) > 1 and not (one_job or apart)

    def _without_overlaps(self) -> Iterator[pl.DataFrame]:
        overlaps = Overlaps(self._options.overlap)
        for number, each in enumerate(self._reader.inputs(), 1):
            yield from overlaps.new_rows(each, last=number == len(self._reader))
        self._repeats = overlaps.repeats

    def _first_of_each_id(self) -> Iterator[pl.DataFrame]:
        seen = pl.DataFrame(schema={"id": pl.UInt64})
        for batch in self._reader.batches():
            ids = batch.select(pl.col("id").hash())
            new = batch["id"].is_null() | ids["id"].is_first_distinct() & ~among(ids, seen, "id")
            seen = pl.concat([seen, ids.filter(new)])
            self._repeats += len(batch) - int(new.sum())
            yield batch.filter(new)


def without_repeats(reading: Reading, rows: int, *, named: bool) -> Reading:
    """The reading once so many rows are left out, by a `named` id or as an overlap."""
    if not rows:
        return reading
    note = Note("tables.overlap", rows=rows)
    if named:
        note = Note("tables.repeated_ids", rows=rows, header=reading.columns["id"])
    return replace(reading, rows=reading.rows - rows, notes=[*reading.notes, note])
