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
from hotterms.tables.table import FEWEST_AUTHORS

_SLOT = ["offset", "first", "last", "count"]
_NO_OFFSET = -(2**63)
_ROW_OVERHEAD = 64


class Part(NamedTuple):
    """A row of the catalog's table `files`."""

    name: str
    day: str
    revision: int
    crc: int
    rows: int
    weight: int
    """About how many bytes its rows take in memory."""
    authors: str
    """A JSON list of up to FEWEST_AUTHORS distinct authors."""
    slots: bytes
    """See `slots_of`."""


class Places(NamedTuple):
    """Where a file is before its commit, while it counts, and once it is replaced or pruned."""

    new: Path
    live: Path
    old: Path


def places(folder: Path, name: str, day: str) -> Places:
    home = folder / HOME
    return Places(home / "new" / name, folder / f"day={day}" / f"{name}.parquet", home / "old" / name)


def select(db: sqlite3.Connection, where: str = "1", *values: object) -> list[Part]:
    return [Part(*row) for row in db.execute(f"SELECT * FROM files WHERE {where}", values)]


def weight(rows: pl.DataFrame) -> int:
    return int(rows.select(_weight()).item())


def _weight() -> pl.Expr:
    return (pl.sum_horizontal(pl.col(pl.String).str.len_bytes()).cast(pl.Int64) + _ROW_OVERHEAD).sum()


def write(folder: Path, rows: pl.DataFrame, revision: int) -> list[Part]:
    """Write one new file for each day of the rows."""
    day = pl.col("time").dt.date().alias("day")
    authors = pl.col("author").drop_nulls().unique().head(FEWEST_AUTHORS)
    days = rows.group_by(day).agg(_weight().alias("weight"), authors)
    facts = {each: rest for each, *rest in days.iter_rows()}
    slots = _summarise(rows)
    frames = rows.with_columns(day).partition_by("day", as_dict=True, include_key=False)

    def write_day(key: tuple[object, ...]) -> Part:
        name, day, content = uuid.uuid4().hex, str(key[0]), io.BytesIO()
        frames[key].write_parquet(content, compression="zstd", compression_level=1)
        places(folder, name, day).new.write_bytes(content.getbuffer())
        size, names = facts[key[0]]
        crc = zlib.crc32(content.getbuffer())
        return Part(name, day, revision, crc, frames[key].height, size, json.dumps(names), slots[day])

    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return list(pool.map(write_day, frames))


def read(folder: Path, parts: Iterable[Part]) -> pl.LazyFrame:
    """The rows of one or more files, checked against their checksums."""
    return pl.scan_parquet([_content(folder, part) for part in parts])


def _content(folder: Path, part: Part) -> bytes:
    where = places(folder, part.name, part.day)
    cause = "is missing"
    for path in where:  # In the order in which a writer moves it, so that it can't slip past.
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            continue
        except OSError as error:
            raise StoreError(f"Can't read {path}: {error.strerror}. Check its permissions.") from None
        if zlib.crc32(content) == part.crc:
            return content
        cause = "is damaged"
    raise StoreError(f"{where.live} {cause}. Restore that file from a backup, or prune its day.")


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


def slots_of(parts: Sequence[Part]) -> pl.DataFrame:
    """When the files have rows: `offset`, `first` and `last` time, summed `count`, and the `part`'s index.

    A slot is a file's rows without an offset, or those of one offset and quarter of an hour. Days begin on
    a quarter of an hour in every zone in use, so the slots give the rows per day under any `tz`.
    """
    numbers = np.frombuffer(b"".join(part.slots for part in parts), "<i8").reshape(-1, len(_SLOT))
    sizes = [len(part.slots) // (8 * len(_SLOT)) for part in parts]
    return pl.DataFrame(numbers, schema=_SLOT, orient="row").with_columns(
        pl.col("offset").replace(_NO_OFFSET, None).cast(pl.Int32),
        pl.col("first", "last").cast(pl.Datetime("us")),
        part=pl.Series(np.repeat(np.arange(len(parts)), sizes), dtype=pl.Int64),
    )
