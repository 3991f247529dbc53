"""Damaged files are mended from their sources: an add sets them aside, and gives their days the rows that they lack."""

from collections import Counter

import polars as pl

from hotterms.model.messages import Note
from hotterms.store import datafiles
from hotterms.store.catalog import Metadata
from hotterms.store.ids import Ids
from hotterms.store.transaction import Transaction

DAY = pl.col("time").dt.date().cast(pl.String)


class Repairs:
    def __init__(self, transaction: Transaction, ids: Ids) -> None:
        self._transaction, self._ids = transaction, ids
        self._checked: set[str] = set()
        self._regained: Counter[str] = Counter()

    def damaged_days(self, first: str | None, last: str | None) -> set[str]:
        """Check the files of these days, or of all."""
        transaction = self._transaction
        files = datafiles.select(transaction.db, "day BETWEEN ? AND ?", first or "0", last or "A")
        for file in files:
            if file.name not in self._checked and not datafiles.is_sound(transaction.folder, file):
                transaction.damaged[file.name] = file
            self._checked.add(file.name)
        return {file.day for file in files if file.name in transaction.damaged}

    def expect(self, days: set[str]) -> None:
        """Rows of these days come again, and their ids must not keep them out."""
        for day in days & {file.day for file in self._transaction.damaged.values()}:
            self._ids.reindex(day)

    def regain(self, rows: pl.DataFrame) -> None:
        self._regained.update(dict(rows.group_by(DAY).len().iter_rows()))

    def finish(self) -> list[Note]:
        """A damaged file is given up only once its day has regained rows. Till then, a backup can still replace it."""
        transaction, lost = self._transaction, self._transaction.metadata.lost
        replaced = [file for file in transaction.damaged.values() if self._regained[file.day]]
        for file in replaced:
            transaction.retire(file)
            lost[file.day] = lost.get(file.day, 0) + file.rows
            covers = "coalesce(?1 BETWEEN first_day AND last_day, 1)"
            transaction.db.execute(f"UPDATE sources SET damaged = 1 WHERE {covers}", (file.day,))
        mended = {day: self._regained[day] for day in sorted(lost) if self._regained[day]}
        transaction.metadata.lost = dict(Counter(lost) - self._regained)
        notes = [Note("store.repaired", day=day, rows=rows) for day, rows in mended.items()]
        left = [file for file in transaction.damaged.values() if file not in replaced]
        paths = (datafiles.paths(transaction.folder, file.name, file.day).live for file in left)
        return [*notes, *(Note("store.still_damaged", path=path) for path in paths), *loss_notes(transaction.metadata)]


def loss_notes(metadata: Metadata) -> list[Note]:
    return [Note("store.lost", day=day, rows=rows) for day, rows in sorted(metadata.lost.items())]
