"""The counts of the terms in each large data file, kept so that a ranking need not read the rows again.

They are derived: whoever finds them missing, damaged or stale counts the rows, and saves the result if it may write.
"""

import io
import sqlite3
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import polars as pl

from hotterms.store import catalog, datafiles
from hotterms.store.datafiles import DataFile
from hotterms.support.threads import in_threads
from hotterms.tables.logs import count_terms
from hotterms.tables.numbering import in_hash_order

FEWEST_ROWS = 20_000
"""A smaller file is counted about as quickly as its counts are read."""
_VERSION = 1
"""Raise it when `count_terms` or `without_placeholders` changes what it gives."""
_ENDING = ".counts"


def of(folder: Path, file: DataFile, variant: str, read: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """`count_terms` of the rows that `read` gives. `variant` describes any authors and groups among their columns."""
    live = datafiles.paths(folder, file.name, file.day).live
    path = folder / catalog.HOME / f"{file.name}.{zlib.crc32(variant.encode()):08x}{_ENDING}"
    try:
        status = live.stat()
    except OSError:
        return count_terms(read())
    # The checksum covers the data file's state too, so one that was touched is read, and so checked, again.
    seed = zlib.crc32(repr((_VERSION, variant, file.name, status.st_size, status.st_mtime_ns)).encode())
    with suppress(OSError), path.open("rb") as saved:
        checksum, content = saved.read(4), saved.read()
        if checksum == zlib.crc32(content, seed).to_bytes(4):
            return pl.read_parquet(content)
    counts = in_hash_order(count_terms(read()))
    with suppress(OSError):
        _save(path, counts, seed, live)
    return counts


def _save(path: Path, counts: pl.DataFrame, seed: int, live: Path) -> None:
    """No lock is needed: a writer retires the data file before it sweeps.

    So either the data file is seen to be gone, or the sweep is still to come and finds this one.
    """
    path.unlink(missing_ok=True)
    with path.open("xb") as saved:
        if live.exists():
            counts.write_parquet(content := io.BytesIO(), compression="lz4", statistics=False)
            saved.write(zlib.crc32(content.getbuffer(), seed).to_bytes(4) + content.getbuffer())


def prepare(folder: Path, metadata: catalog.Metadata, files: Iterable[DataFile]) -> None:
    """Count those of a writer's new files that it committed. Whether authors count, only a ranking can tell."""

    def count(file: DataFile) -> None:
        if datafiles.paths(folder, file.name, file.day).live.exists():
            of(folder, file, "", lambda: datafiles.read(folder, [file]).select("term", "count").collect())

    may_count_authors = "author" in metadata.headers and not metadata.no_author
    if metadata.kind == "term" and not may_count_authors:
        with suppress(catalog.StoreError):
            in_threads(count, [file for file in files if file.rows >= FEWEST_ROWS])


def sweep(folder: Path, db: sqlite3.Connection) -> None:
    """Delete the counts of files that the catalog no longer has, once these have left their days' folders."""
    if saved := list((folder / catalog.HOME).glob("*" + _ENDING)):
        names = {name for (name,) in db.execute("SELECT name FROM files")}
        for path in saved:
            if path.name.partition(".")[0] not in names:
                path.unlink(missing_ok=True)
