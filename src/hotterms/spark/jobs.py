"""How work on Polars frames runs on the executors, in pieces of a bounded size."""

import functools
import math
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime, timedelta
from typing import Any, TypeVar

import polars as pl
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import BinaryType, LongType, StringType, StructField, StructType

from hotterms.model.findings import Group, Span
from hotterms.tables.table import Calendar, earliest

T = TypeVar("T")
Frames = Iterator[pl.DataFrame]

PIECE_BYTES = 8 << 20
TASK_ROWS = 100_000
FAN_IN = 16
"""The most parts that one task, or the driver, merges."""

CELL = ["group", "span"]
"""Rows are counted within these. `group` is null without `by`, and `span` indexes the spans asked for."""

_TYPES = dict.fromkeys(("group", "text", "term", "author", "id"), pa.string()) | {"part": pa.binary()}
"""Every other column holds 64-bit integers."""
_SPARK_TYPES = {pa.string(): StringType(), pa.binary(): BinaryType(), pa.int64(): LongType()}


class Run(ExitStack):
    """Sizes one ranking's stages, and frees what they persist when it ends."""

    def __init__(self, frame: DataFrame, calendar: Calendar) -> None:
        super().__init__()
        self._calendar = calendar
        most = str(frame.sparkSession.conf.get("spark.sql.shuffle.partitions")).strip()
        self._most = int(most) if most.isdecimal() else sys.maxsize  # Databricks takes "auto".

    def tasks(self, spans: Sequence[Span]) -> int:
        """How many partitions the rows of these spans are worth."""
        between = self._calendar.rows_between
        rows = sum(between(start.date(), (end - timedelta.resolution).date()) for start, end in spans)
        return max(1, min(self._most, math.ceil(rows / TASK_ROWS)))

    def keep(self, frame: DataFrame) -> DataFrame:
        self.callback(frame.unpersist)
        return frame.persist()


def by_voice(rows: DataFrame, tasks: int) -> DataFrame:
    """Bring each author's rows of a cell together, and spread the anonymous ones evenly."""
    content = F.xxhash64("time", "text" if "text" in rows.columns else "term")
    voice = F.when(F.col("author").isNull(), content)
    return rows.repartition(tasks, *CELL, "author", voice).sortWithinPartitions(*CELL, "author")


def mapped(
    frame: DataFrame, columns: Sequence[str], work: Callable[[Frames], Iterable[pl.DataFrame]], *, voices: bool = False
) -> DataFrame:
    """The `columns` of what `work` makes from each partition's pieces. With `voices`, these cut no voice."""
    schema, size = pa.schema({name: _TYPES.get(name, pa.int64()) for name in columns}), PIECE_BYTES

    def run(batches: Iterable[Any]) -> Iterator[Any]:
        for made in work(_pieces(map(to_polars, batches), size, voices)):
            for piece in made.select(schema.names).iter_slices(_rows_in(made, size)):
                yield from piece.to_arrow().cast(schema).to_batches()

    return frame.mapInArrow(run, StructType([StructField(each.name, _SPARK_TYPES[each.type]) for each in schema]))


def each_partition(frame: DataFrame, work: Callable[[Frames], T]) -> list[T]:
    """What `work` makes of each partition, in their order."""
    parts = mapped(frame, ["partition", "part"], lambda pieces: [_packed(work(pieces))])
    return list(map(pickle.loads, fetch(parts).sort("partition")["part"]))


def gather(frame: DataFrame, tasks: int, step: Callable[[Frames], Iterable[T]], merge: Callable[[T, T], T]) -> T:
    """Merge all the parts that `step` makes from a frame in `tasks` partitions, which keep their voices whole."""

    def merged(parts: Iterable[T]) -> Frames:
        parts = iter(parts)
        if (first := next(parts, None)) is not None:
            yield _packed(functools.reduce(merge, parts, first))

    def unpacked(pieces: Iterable[pl.DataFrame]) -> Iterator[T]:
        return (pickle.loads(part) for piece in pieces for part in piece["part"])

    parts = mapped(frame, ["part"], lambda pieces: merged(step(pieces)), voices=True)
    while tasks > FAN_IN:
        tasks = math.ceil(tasks / FAN_IN)
        parts = mapped(parts.repartition(tasks), ["part"], lambda pieces: merged(unpacked(pieces)))
    return functools.reduce(merge, unpacked([fetch(parts)]))


def first_times(rows: DataFrame, step: Callable[[pl.DataFrame], pl.DataFrame]) -> dict[Group, dict[Any, datetime]]:
    """The earliest `time` of each `group` and `key` that `step` finds in any piece."""
    found = [frame for frames in each_partition(rows, lambda pieces: list(map(step, pieces))) for frame in frames]
    return earliest([pl.concat(found).cast({"time": pl.Datetime("us")}).sort("time")] if found else [])


def fetch(frame: DataFrame) -> pl.DataFrame:
    return to_polars(frame.toArrow())


def to_polars(rows: Any) -> pl.DataFrame:
    """Spark labels instants with the session's zone, which says nothing about them. They become UTC."""
    fields = [
        field.with_type(pa.timestamp("us", "UTC")) if getattr(field.type, "tz", None) else field
        for field in rows.schema
    ]
    return pl.DataFrame(pa.table(rows).cast(pa.schema(fields)))


def partition() -> int:
    context = TaskContext.get()
    assert context
    return context.partitionId()


def _packed(part: object) -> pl.DataFrame:
    return pl.DataFrame({"partition": [partition()], "part": [pickle.dumps(part)]})


def _rows_in(frame: pl.DataFrame, size: int) -> int:
    """About how many of these rows take `size` bytes."""
    return size * len(frame) // (int(frame.estimated_size()) + 1) + 1


def _pieces(batches: Iterable[pl.DataFrame], size: int, voices: bool) -> Frames:
    """Arrow's batches, joined or cut to about `size` bytes."""
    held: list[pl.DataFrame] = []
    room = size
    for batch in batches:
        for rows in batch.iter_slices(_rows_in(batch, size)):
            if room <= 0:
                same = _same_voice(rows, held[-1]) if voices else 0
                if same < len(rows):
                    yield pl.concat([*held, rows[:same]], rechunk=True)
                    held, room, rows = [], size, rows[same:]
            held.append(rows)
            room -= int(rows.estimated_size())
    if held:
        yield pl.concat(held, rechunk=True)


def _same_voice(rows: pl.DataFrame, before: pl.DataFrame) -> int:
    """How many of the rows go on with the voice that `before` ends in. Both are in the order of `by_voice`."""
    last = before.select(*CELL, "author").row(-1, named=True)
    if last["author"] is None:
        return 0
    return len(rows.filter(pl.col(name).eq_missing(value) for name, value in last.items()))
