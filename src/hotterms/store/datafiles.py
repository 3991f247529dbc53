"""The Parquet files. Each holds rows of one day, never changes, and is summarised in the catalog."""

import io
import json
import sqlite3
import uuid
import zlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from hotterms.store.catalog import HOME, StoreError
from hotterms.tables import authors

COLUMNS = "name, day, revision, crc, rows, weight, authors, slots"
"""Those of `DataFile`, by their names in the catalog."""
_SLOT = ["offset", "first", "last", "count"]
_NO_OFFSET = -(2**63)
_ROW_OVERHEAD = 64


class Damaged(StoreError):
    """A data file is missing, or fails its checksum."""


class DataFile(NamedTuple):
    """A row of the catalog's table `files`."""

    name: str
    day: str
    revision: int
    crc: int
    rows: int
    size: int
    """About how many bytes its rows take in memory."""
    authors: str
    """Its `authors.sample`, as a JSON list."""
    slots: bytes
    """See `slots_of`."""


class Paths(NamedTuple):
    """Where a file is before its commit, while it counts, and once it is replaced or pruned."""

    new: Path
    live: Path
    old: Path


def paths(folder: Path, name: str, day: str) -> Paths:
    home = folder / HOME
    return Paths(home / "new" / name, folder / f"day={day}" / f"{name}.parquet", home / "old" / name)


def select(db: sqlite3.Connection, where: str = "1", *values: object) -> list[DataFile]:
    return [DataFile(*row) for row in db.execute(f"SELECT {COLUMNS} FROM files WHERE {where}", values)]


def memory_size(rows: pl.DataFrame) -> int:
    return int(rows.select(_memory_size()).item())


def _memory_size() -> pl.Expr:
    return (pl.sum_horizontal(pl.col(pl.String).str.len_bytes()).cast(pl.Int64) + _ROW_OVERHEAD).sum()


def write(folder: Path, rows: pl.DataFrame, revision: int) -> list[DataFile]:
    """Write one new file for each day of the rows."""
    day = pl.col("time").dt.date().alias("day")
    days = rows.group_by(day).agg(_memory_size().alias("size"), authors.sample())
    summaries = {each: rest for each, *rest in days.iter_rows()}
    slots = _summarise(rows)
    frames = rows.with_columns(day).partition_by("day", as_dict=True, include_key=False)

    def write_day(key: tuple[object, ...]) -> DataFile:
        name, day, content = uuid.uuid4().hex, str(key[0]), io.BytesIO()
        frames[key].write_parquet(content, compression="zstd", compression_level=1)
        paths(folder, name, day).new.write_bytes(content.getbuffer())
        size, names = summaries[key[0]]
        crc = zlib.crc32(content.getbuffer())
        return DataFile(name, day, revision, crc, frames[key].height, size, json.dumps(names), slots[day])

    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(write_day, frames))


def read(folder: Path, files: Iterable[DataFile]) -> pl.LazyFrame:
    """The rows of one or more files, checked against their checksums."""
    return pl.scan_parquet([_content(folder, file) for file in files])


def is_sound(folder: Path, file: DataFile) -> bool:
    try:
        _content(folder, file)
    except Damaged:
        return False
    return True


def _content(folder: Path, file: DataFile) -> bytes:
    where = paths(folder, file.name, file.day)
    fault = "store.file_missing"
    for path in where:  # In the order in which a writer moves it, so that it can't slip past.
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            continue
        except OSError as error:
            raise StoreError("store.file_unreadable", path=path, cause=error.strerror) from None
        if zlib.crc32(content) == file.crc:
            return content
        fault = "store.file_damaged"
    raise Damaged(fault, path=where.live)


def _summarise(rows: pl.DataFrame) -> dict[str, bytes]:
    time = pl.col("time")
    slot = pl.when(pl.col("offset").is_null()).then(0).otherwise(time.dt.epoch("us") // 900_000_000)
    slots = (
        rows.group_by(time.dt.date().alias("day"), "offset", slot.alias("slot"))
        .agg(pl.col("count").sum(), first=time.min(), last=time.max())
        .group_by("day")
        .agg(pl.col(_SLOT).cast(pl.Int64).fill_null(_NO_OFFSET))
    )
    return {str(day): np.array(columns, "<i8").T.tobytes() for day, *columns in slots.iter_rows()}


def slots_of(files: Sequence[DataFile]) -> pl.DataFrame:
    """When the files have rows: `offset`, `first` and `last` time, summed `count`, and the `file`'s index.

    A slot is a file's rows without an offset, or those of one offset and quarter of an hour. Days begin on
    a quarter of an hour in every zone in use, so the slots give the rows per day under any `tz`.
    """
    numbers = np.frombuffer(b"".join(file.slots for file in files), "<i8").reshape(-1, len(_SLOT))
    sizes = [len(file.slots) // (8 * len(_SLOT)) for file in files]
    return pl.DataFrame(numbers, schema=_SLOT, orient="row").with_columns(
        pl.col("offset").replace(_NO_OFFSET, None).cast(pl.Int32),
        pl.col("first", "last").cast(pl.Datetime("us")),
        file=pl.Series(np.repeat(np.arange(len(files)), sizes), dtype=pl.Int64),
    )
