"""A folder of Parquet files that grows by adds, and that every command takes as a source."""

import os
import sqlite3
from collections.abc import Hashable
from datetime import date
from pathlib import Path
from typing import Any

from hotterms.errors import Error
from hotterms.options import READ, Options
from hotterms.reading import parse_moment
from hotterms.store import adding, catalog, datafiles, decisions, forgetting, pruning
from hotterms.store.adding import KeyReused
from hotterms.store.appending import Added
from hotterms.store.catalog import StoreError, is_store
from hotterms.store.decisions import Action, Decision
from hotterms.store.forgetting import Forgotten
from hotterms.store.snapshot import Overtaken, Snapshot, StoreTable
from hotterms.store.transaction import begin
from hotterms.support.cache import Cache
from hotterms.support.conditions import Conditions
from hotterms.tables.loading import selected
from hotterms.tables.table import Table

__all__ = ["Added", "Decision", "Forgotten", "KeyReused", "Overtaken", "Store", "StoreError", "is_store"]


class Store:
    """The store in `folder`, which the first add creates. Any threads and processes may use it at once."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if "://" in os.fspath(folder):  # It may hold a password, which must not become a folder's name.
            raise Error("databases.url_as_store")
        self.folder = Path(folder).expanduser().absolute()
        self._snapshot: Snapshot | None = None

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Store({str(self.folder)!r})"

    def add(self, source: Any, *, key: str | None = None, restore: bool = False, **options: Any) -> Added:
        """Add a source's new rows: all of them or none, and on the disk once this returns.

        Rows that an earlier file had count once; frames and standard input append, but for rows with a known id.
        An add whose `key` the store has seen changes nothing, so it can be retried safely. `restore` brings back
        the source's pruned or lost rows. The other options are those for reading, as in `rank`.
        """
        return adding.add(self.folder, source, Options.of(options, READ), key, restore)

    def prune(self, before: str | date, *, force: bool = False) -> int:
        """Remove the days before this date, as the times were written. Returns how many rows they had.

        A date that is in the future, or leaves next to nothing, is taken for a typo unless `force` is set.
        """
        moment, _, bare = parse_moment(before, Options())
        if not bare:
            raise Error("store.not_a_day", value=before)
        return pruning.prune(self.folder, moment.date(), force)

    def forget(
        self,
        *,
        author: str | int | None = None,
        where: Conditions | None = None,
        dry_run: bool = False,
        force: bool = False,
    ) -> Forgotten:
        """Remove for good the rows that have this author and meet these conditions: all of them or none.

        Once this returns, no file of the store holds their bytes. To take every row needs `force`.
        """
        name = None if author is None else str(author)
        return forgetting.forget(self.folder, name, where, dry_run=dry_run, force=force)

    def decide(
        self, action: Action, term: str | None = None, label: str | None = None, *, author: str | int | None = None
    ) -> Decision:
        """For the board: block, pin or approve a term, rename it to `label`, or block an `author`."""
        return decisions.decide(self.folder, action, term, None if author is None else str(author), label)

    def undo(self, which: int | str | None = None) -> Decision:
        """Undo the decision of this number, or the latest about this term or author, or the latest of all."""
        return decisions.undo(self.folder, which)

    def decisions(self) -> list[Decision]:
        """All that was decided, the oldest first."""
        if not is_store(self.folder):
            return []
        with catalog.reading(self.folder) as db:
            return decisions.select(db)

    def files(self) -> list[Path]:
        """The Parquet files that hold the rows now, each row once. A later add or prune may remove them."""
        with catalog.reading(self.folder) as db:
            found = self._paths(db)
        if all(path.exists() for path in found):
            return found
        with begin(self.folder) as transaction:  # Waits for a writer, or finishes a killed one's moves.
            return self._paths(transaction.db)

    def _paths(self, db: sqlite3.Connection) -> list[Path]:
        return sorted(datafiles.paths(self.folder, file.name, file.day).live for file in datafiles.select(db))

    def version(self) -> Hashable:
        """A value that changes whenever the rows or the decisions do."""
        if not is_store(self.folder):
            return None
        with catalog.reading(self.folder) as db:
            return catalog.version(db)

    def table(self, options: Options, cache: Cache | None = None, *, edited: bool = False) -> Table:
        """The rows as they are now, whatever is added, compacted or pruned later. Drop it after use.

        If `edited`, it lacks the rows of blocked authors.
        """
        lease, snapshot = catalog.lease(self.folder), self._snapshot
        try:
            with catalog.reading(self.folder) as db:
                if snapshot is None or snapshot.version != catalog.version(db):
                    snapshot = self._snapshot = Snapshot(self.folder, db)
            return selected(StoreTable(snapshot, options, lease, cache, edited=edited), options)
        except BaseException:
            lease.close()
            raise
