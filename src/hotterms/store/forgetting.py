"""Removes the rows of an author, or those that meet conditions, and leaves none of their bytes in the store.

One commit replaces the files that held them. `transaction.erase` then deletes whatever else may hold them.
"""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from hotterms.errors import Error
from hotterms.options import Options
from hotterms.store import catalog, columns, datafiles, decisions
from hotterms.store.ids import Ids
from hotterms.store.mentions import held_by
from hotterms.store.tombstones import Key, Tombstones
from hotterms.store.transaction import Transaction, begin, erase
from hotterms.support.conditions import Conditions
from hotterms.tables import conditions, zones


@dataclass(frozen=True)
class Forgotten:
    rows: int
    """Those that were taken or, in a dry run, would be."""
    total: int
    """Those that the store had."""
    dry_run: bool


def forget(folder: Path, author: str | None, where: Conditions | None, *, dry_run: bool, force: bool) -> Forgotten:
    options = Options(where=where or None)
    author = author and author.strip()
    if not (author or where):
        raise Error("store.forget_what")
    catalog.check(folder)  # Only an add may create a store.
    with begin(folder) as transaction:
        files = datafiles.select(transaction.db)
        choice = _Choice(transaction.metadata, files, author, options)
        counts = {file: int(choice.mask(datafiles.read(folder, [file]).collect()).sum()) for file in files}
        done = Forgotten(sum(counts.values()), sum(file.rows for file in files), dry_run)
        if dry_run:
            return done
        if 0 < done.rows == done.total and not force:
            raise Error("store.forgets_all", rows=done.rows)
        touched = [file for file in files if counts[file]]
        decisions.hide_words(transaction.db, _words_that_go(transaction, touched, files, choice))
        _remove(transaction, touched, choice)
        # Even without a row: a pruned one may linger in a retired file or an unsent alert.
        transaction.metadata.forgets += 1
        transaction.metadata.erasing = transaction.changed = True
        transaction.commit()
        erase(folder, transaction.db)
    return done


class _Choice:
    """The rows that are meant."""

    def __init__(
        self, metadata: catalog.Metadata, files: list[datafiles.DataFile], author: str | None, options: Options
    ) -> None:
        if author and "author" not in metadata.headers:
            raise Error("store.no_authors")
        self.author = author
        self._zone = zones.choose_zone(None, zones.count_offsets(datafiles.slots_of(files))) if files else None
        self._tests = [columns.by_author(metadata, author)] if author else []
        headers = []
        for condition in options.conditions("where"):
            if columns.has_role(metadata, condition.column, "time"):
                self._tests.append(conditions.on_times(condition, pl.col("time"), options, self._zone))
                continue
            self._tests.append(conditions.on_cells(condition, columns.tested(metadata, condition.column, "where")))
            if not columns.has_role(metadata, condition.column, "count"):
                headers.append(columns.require(metadata, condition.column, "where"))
        self.keys = [Key(True, bool(author), headers), *(Key(False, False, [each]) for each in metadata.indexed)]

    def mask(self, rows: pl.DataFrame) -> pl.Series:
        return zones.localize(rows, self._zone).select(pl.all_horizontal(self._tests)).to_series()


def _words_that_go(
    transaction: Transaction, touched: list[datafiles.DataFile], files: list[datafiles.DataFile], choice: _Choice
) -> set[str]:
    """Those of editors' terms and labels that only the chosen rows hold."""

    def held(file: datafiles.DataFile, words: set[str], *, chosen: bool) -> set[str]:
        if not words:
            return set()
        rows = datafiles.read(transaction.folder, [file]).collect()
        return held_by(rows.filter(choice.mask(rows).fill_null(False) == chosen).lazy(), words)

    typed = {word for each in decisions.select(transaction.db) for word in (each.term, each.label) if word}
    going = {word for file in touched for word in held(file, typed, chosen=True)}
    for file in files:
        going -= held(file, going, chosen=False)
    return going


def _remove(transaction: Transaction, files: list[datafiles.DataFile], choice: _Choice) -> None:
    ids, tombstones, authors = Ids(transaction), Tombstones(transaction), {choice.author or ""}
    for file in files:
        rows = datafiles.read(transaction.folder, [file]).collect()
        gone = rows.filter(mask := choice.mask(rows))
        transaction.retire(file)
        transaction.append(rows.filter(~mask))
        ids.forget(gone)
        authors.update(gone.select(columns.authors(transaction.metadata).drop_nulls().unique()).to_series())
        for key in choice.keys:
            tombstones.record(gone, key)
    decisions.hide_authors(transaction.db, authors)
