"""Keeps forgotten rows from coming back with a later add, by digests that hold nothing of them."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from hotterms.store import catalog, columns
from hotterms.store.transaction import Transaction
from hotterms.tables.fingerprints import instants


class Key(NamedTuple):
    """What, beside its time, a row is known again by. A later export may differ in the rest, as in its likes."""

    text: bool
    author: bool
    headers: Sequence[str]


class Tombstones:
    def __init__(self, transaction: Transaction) -> None:
        self._db, self._metadata = transaction.db, transaction.metadata
        self._salt = catalog.version(self._db)[0]
        self._keys = [key for (key,) in self._db.execute("SELECT DISTINCT key FROM forgotten")]

    def record(self, rows: pl.DataFrame, key: Key) -> None:
        name, times = json.dumps(key), instants(rows).to_physical()
        found = ((name, *each) for each in zip(times, self._digests(rows, key), strict=True) if each[1])
        self._db.executemany("INSERT OR IGNORE INTO forgotten VALUES (?, ?, ?)", found)

    def without_forgotten(self, rows: pl.DataFrame) -> pl.DataFrame:
        for name in self._keys:
            times = instants(rows).to_physical()
            query = "SELECT time, digest FROM forgotten WHERE key = ? AND time BETWEEN ? AND ?"
            if known := set(self._db.execute(query, (name, times.min(), times.max()))):
                suspects = times.is_in([time for time, _ in known]).arg_true()
                pairs = zip(times[suspects], self._digests(rows[suspects], Key(*json.loads(name))), strict=True)
                gone = suspects.filter(pl.Series([pair in known for pair in pairs], dtype=pl.Boolean))
                rows = rows.filter(~pl.row_index().is_in(gone.implode()))
        return rows

    def _digests(self, rows: pl.DataFrame, key: Key) -> list[bytes | None]:
        """None for a row that has none of the key's cells."""
        cells = [columns.cells(self._metadata, header) for header in key.headers]
        cells += [pl.col(str(self._metadata.kind))] * key.text + [columns.authors(self._metadata)] * key.author
        lines = rows.select(pl.concat_str([cell.fill_null("") for cell in cells], separator="\x1f")).to_series()
        return [hashlib.sha256((self._salt + line).encode()).digest()[:16] if line else None for line in lines]
