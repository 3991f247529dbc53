"""How a partition of the user's frame becomes the reader's batches. Sources travel to the executors."""

from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit
from urllib.request import url2pathname

import polars as pl
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import StructField, StructType

from hotterms.errors import NoData
from hotterms.model.findings import Kind, Reading
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.raw import RawTable, in_chunks, unique_headers
from hotterms.reading.reader import Reader, Tally
from hotterms.reading.times import Proof
from hotterms.spark.jobs import Frames, each_partition, fetch, partition
from hotterms.store import catalog, columns
from hotterms.store.repairs import loss_notes
from hotterms.store.snapshot import choose_columns
from hotterms.tables.distinct import without_repeats

_NAME = Message("files.the_frame")


class Source(Protocol):
    options: Options

    def batches(self, pieces: Frames, tally: Tally) -> Frames:
        """One partition's rows, as `Reader.batches` gives them."""

    def reading(self, tally: Tally) -> Reading:
        """Judge a whole pass."""


def open_frame(frame: DataFrame, options: Options) -> tuple[DataFrame, Source]:
    """The columns that are needed, and what reads them."""
    kinds: tuple[Kind, ...] = ("text", "term")
    for kind in kinds:
        if set(frame.columns) - {"day"} == set(columns.empty(kind).columns):
            stored = StoredRows(_metadata(frame, kind, options), options)
            return stored.select(frame), stored
    frame, headers = _flat(frame)
    plain = PlainRows(frame, headers, options)
    return plain.select(frame), plain


class PlainRows:
    """Any frame. The driver settles what one partition can't: the columns, and the order of day and month."""

    def __init__(self, frame: DataFrame, headers: list[str], options: Options) -> None:
        self.options, self._headers = options, headers
        self._sample = self._named(fetch(frame.limit(limits.SAMPLE_ROWS)))
        reader = self._reader(iter(()))  # Refuses a frame without rows.
        self._needed, self._id, self._repeats = reader.headers_in(0), reader.id, 0
        time = reader.columns["time"]
        time = [time] if isinstance(time, str) else time
        sizes = dict(fetch(frame.groupBy(F.spark_partition_id()).count()).sort(pl.first()).iter_rows())
        self._firsts = dict(zip(sizes, accumulate(sizes.values(), initial=1), strict=False))
        """The number of each partition's first row, for messages."""
        self._proof: Proof | None = None
        if not options.date_order and self._sample.schema[time[0]] == pl.String:
            times = self._select(frame, time)
            proofs = each_partition(times, lambda pieces: self._reader(pieces).proof_in(0))
            self._proof = next(filter(None, proofs), None)

    def select(self, frame: DataFrame) -> DataFrame:
        rows = self._select(frame, self._needed)
        if self.options.id is None:
            return rows
        distinct = _first_of_each(rows, F.col(str(self._headers.index(str(self._id)))), F.monotonically_increasing_id())
        self._repeats = rows.count() - distinct.count()
        return distinct

    def _select(self, frame: DataFrame, headers: list[str]) -> DataFrame:
        return frame.select(*(str(self._headers.index(header)) for header in headers))

    def batches(self, pieces: Frames, tally: Tally) -> Frames:
        return self._reader(pieces).batches_in(0, lambda: self._proof, tally)

    def reading(self, tally: Tally) -> Reading:
        reader = self._reader(iter(()))
        reader.conclude(tally)
        reading = reader.reading()
        return without_repeats(replace(reading, rows=reading.rows + self._repeats), self._repeats, named=True)

    def _named(self, piece: pl.DataFrame) -> pl.DataFrame:
        return piece.rename(lambda number: self._headers[int(number)])

    def _table(self, pieces: Frames) -> RawTable:
        named = map(self._named, pieces)
        return RawTable(_NAME, self._sample, lambda *_: in_chunks(named, self._firsts.get(partition(), 1)))

    def _reader(self, pieces: Frames) -> Reader:
        return Reader(_NAME, [self._table(pieces)], self.options, others=False)


def _first_of_each(rows: DataFrame, id: Column, order: Column) -> DataFrame:
    """The first row of each id, and all rows without one, which are spread so that no task gets them all."""
    id = F.nullif(F.regexp_replace(id.cast("string"), r"(?U)^\s+|\s+$", ""), F.lit(""))
    keyed = rows.withColumns({"_id": id, "_order": order, "_row": F.when(id.isNull(), F.monotonically_increasing_id())})
    nth = F.row_number().over(Window.partitionBy("_id", "_row").orderBy("_order"))
    return keyed.withColumn("_nth", nth).filter("_nth = 1").select(*rows.columns)


def _flat(frame: DataFrame) -> tuple[DataFrame, list[str]]:
    """The frame with a column for each field of a struct, and its headers."""
    numbered, names, cells = _numbered(frame), [], []
    for index, field in enumerate(frame.schema):
        inner = field.dataType.names if isinstance(field.dataType, StructType) else []
        names += [f"{field.name}.{name}" for name in inner] or [field.name]
        cells += [numbered[index][name] for name in inner] or [numbered[index]]
    flat = _numbered(numbered.select(*cells))
    return flat.select(*map(_for_arrow, flat.schema)), unique_headers(names, _NAME)


def _for_arrow(field: StructField) -> Column:
    """Arrow lacks some of Spark's intervals, so they go as text."""
    column = F.col(field.name)
    return column.cast("string") if "interval" in field.dataType.simpleString() else column


def _numbered(frame: DataFrame) -> DataFrame:
    """Spark finds syntax in names with dots or backticks, and can't tell apart those that differ in case."""
    return frame.toDF(*map(str, range(len(frame.columns))))


class StoredRows:
    """A frame from a store's folder, whose rows are read already."""

    def __init__(self, metadata: catalog.Metadata, options: Options) -> None:
        assert metadata.kind
        self._kind = metadata.kind
        self._headers, self._cells = choose_columns(metadata, options)
        named = metadata.author_named and "author" in self._headers
        self.options = replace(options, author=options.author or "author") if named else options
        self._notes = loss_notes(metadata)

    def select(self, frame: DataFrame) -> DataFrame:
        if self.options.id is not None:
            header = str(self._headers["id"])
            frame = _first_of_each(frame, F.from_json("other", "map<string,string>")[header], F.col("time"))
        return frame.select(*{"offset", *(name for cell in self._cells.values() for name in cell.meta.root_names())})

    def batches(self, pieces: Frames, tally: Tally) -> Frames:
        for piece in pieces:
            tally.rows += len(piece)
            yield piece.select("offset", **self._cells)

    def reading(self, tally: Tally) -> Reading:
        if not tally.rows:
            raise NoData("ranking.no_stored_rows")
        return Reading(self._kind, self._headers, tally.rows, notes=self._notes)


def _metadata(frame: DataFrame, kind: Kind, options: Options) -> catalog.Metadata:
    """The catalog's, if the store is on the driver's disks; else what the rows themselves tell."""
    file = urlsplit(next(iter(frame.inputFiles()), ""))
    if file.scheme == "file" and catalog.is_store(folder := Path(url2pathname(file.path)).parent.parent):
        with catalog.reading(folder) as db:
            return catalog.load_metadata(db)
    metadata = catalog.Metadata(kind, {role: [role] for role in ("time", kind, "count", "author")})
    if kind == "text" or any((options.by, options.author, options.id, options.where)):
        keys = frame.select(F.explode(F.json_object_keys("other"))).distinct()
        metadata.headers["other"] = fetch(keys).to_series().sort().to_list()
    return metadata
