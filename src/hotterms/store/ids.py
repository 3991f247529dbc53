"""Rows are kept once by a column. The catalog indexes its values, so that an add reads no earlier rows."""

import sqlite3

import polars as pl

from hotterms.store import columns, datafiles
from hotterms.store.transaction import Transaction

# Ids go to SQLite as sorted JSON objects of id and day, so that it does the looping, in its index's order.
_SEEN = """
SELECT json_group_array(key) FROM json_each(:days)
WHERE EXISTS (SELECT 1 FROM ids WHERE header = :header AND ids.id = key)
   OR EXISTS (SELECT 1 FROM fresh WHERE header = :header AND fresh.id = key)
"""
_KEEP_LATEST = "WHERE true ON CONFLICT DO UPDATE SET day = max(day, excluded.day)"
_NOTE = f"INSERT INTO fresh SELECT :header, key, value FROM json_each(:days) {_KEEP_LATEST}"
_SAVE = f"INSERT INTO ids SELECT * FROM fresh {_KEEP_LATEST}"


class Ids:
    """The ids in the store and in the add so far."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction = transaction
        self._headers: set[str] = set()
        # New ids wait in a table of their own: a long write to the catalog would keep its readers waiting.
        transaction.db.execute("CREATE TEMP TABLE fresh (header, id, day, PRIMARY KEY (header, id)) WITHOUT ROWID")
        transaction.db.execute("PRAGMA temp.cache_size = -100000")  # In KiB; the rest goes to a temporary file.

    def unseen(self, rows: pl.DataFrame, header: str) -> pl.DataFrame:
        """The first row of each new id, and all rows without one."""
        self._catch_up(header)
        pairs = self._pairs(rows, header)
        (found,) = self._run(_SEEN, pairs, header).fetchone()
        seen = pl.Series([found]).str.json_decode(pl.List(pl.String))
        id = pl.col("id")
        new = pairs.select(id.is_null() | id.is_first_distinct() & ~id.is_in(seen[0].implode())).to_series()
        self._run(_NOTE, pairs.filter(new), header)
        return rows.filter(new)

    def forget(self, rows: pl.DataFrame) -> None:
        for header in {*self._headers, *self._transaction.metadata.indexed}:
            for table in ("ids", "fresh"):
                query = f"DELETE FROM {table} WHERE header = :header AND id IN (SELECT key FROM json_each(:days))"
                self._run(query, self._pairs(rows, header), header)

    def reindex(self, day: str) -> None:
        """Forget the ids that only a day's damaged files held."""
        transaction = self._transaction
        transaction.db.execute("DELETE FROM ids WHERE day = ?", (day,))
        for header in transaction.metadata.indexed:
            self._index(transaction.sound_files("day = ?", day), header)

    def save(self) -> None:
        if self._transaction.db.execute(_SAVE).rowcount:
            self._transaction.changed = True
            self._transaction.metadata.indexed |= dict.fromkeys(self._headers, self._transaction.revision)

    def _catch_up(self, header: str) -> None:
        """Index the rows that came without the option."""
        if header not in self._headers:
            self._headers.add(header)
            indexed = self._transaction.metadata.indexed.get(header, 0)
            self._index(self._transaction.sound_files("revision > ?", indexed), header)

    def _index(self, files: list[datafiles.DataFile], header: str) -> None:
        for file in files:
            self._run(_NOTE, self._pairs(datafiles.read(self._transaction.folder, [file]).collect(), header), header)

    def _pairs(self, rows: pl.DataFrame, header: str) -> pl.DataFrame:
        # SQLite's JSON functions end a string at a NUL.
        id = columns.cells(self._transaction.metadata, header).str.replace_many({"\\": "\\\\", "\0": "\\0"})
        return rows.select(id=id, day=pl.col("time").dt.date())

    def _run(self, query: str, pairs: pl.DataFrame, header: str) -> sqlite3.Cursor:
        quoted = pl.struct("id").struct.json_encode().str.slice(len('{"id":')).str.head(-1)
        members = pairs.drop_nulls().sort("id").select(pl.format('{}:"{}"', quoted, "day").str.join(","))
        return self._transaction.db.execute(query, {"header": header, "days": "{" + members.item() + "}"})
