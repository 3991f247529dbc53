"""One change to a store: all or nothing, and on the disk once it is committed.

New files are written out of sight, one commit of the catalog makes them count, and only then are they moved
into the days' folders, after the files that they replace have left. So other programs never meet a row that
is uncommitted or there twice, and whatever a killed writer left undone, the next one finishes or deletes.
"""

import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from hotterms.store import catalog, counts, datafiles, digests, states
from hotterms.store.datafiles import DataFile

BUFFER = 128 * 2**20
"""The size in memory of the rows that an add gathers before it writes, and the most that compaction merges."""
MOST_FILES = 4
"""A day with more files than this has its small ones merged."""
RETENTION = 3600
"""Seconds for which retired files outlive their retirement while somebody is reading."""
PATIENCE = 10
"""Seconds for which a forget waits for readers, before it deletes the files that they may need."""


class Transaction:
    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder, self.db = folder, db
        self.metadata = catalog.load_metadata(db)
        self.revision = catalog.version(db)[1] + 1
        self.changed = False
        """Whether rankings may differ afterwards."""
        self.damaged: dict[str, DataFile] = {}
        """By name, the files that are known to be beyond reading."""
        self.written: dict[str, DataFile] = {}
        """By name, the new files."""
        self._buffer: list[pl.DataFrame] = []
        self._size = 0
        self._retired: dict[str, DataFile] = {}

    def sound_files(self, where: str, *values: object) -> list[DataFile]:
        """Of the files that the last commit left."""
        return [file for file in datafiles.select(self.db, where, *values) if file.name not in self.damaged]

    def append(self, rows: pl.DataFrame) -> None:
        if rows.height:
            self._buffer.append(rows)
            self._size += datafiles.memory_size(rows)
        if self._size >= BUFFER:
            self._flush()

    def retire(self, file: DataFile) -> None:
        if self.written.pop(file.name, None):
            datafiles.paths(self.folder, file.name, file.day).new.unlink()
        else:
            self._retired[file.name] = file

    def remove(self, last: str) -> pl.DataFrame | None:
        """Take out and return one row of which this is the `digests.last_of`, if there is one."""
        self._flush()
        moment = digests.time_in(last)
        day = moment.date().isoformat()
        for file in self._files_by_day({day})[day]:
            rows = datafiles.read(self.folder, [file]).collect()
            for index in reversed((rows["time"] == moment).arg_true().to_list()):
                if digests.last_of(rows[index]) == last:
                    self.retire(file)
                    self.append(rows.filter(pl.row_index() != index))
                    return rows.slice(index, 1)
        return None

    def commit(self) -> None:
        self._flush()
        for day in self._files_by_day({file.day for file in self.written.values()}).values():
            self._compact(day)
        if self.written:
            new = [datafiles.paths(self.folder, file.name, file.day).new for file in self.written.values()]
            with ThreadPoolExecutor(8) as pool:
                list(pool.map(catalog.sync, [*new, new[0].parent]))
        now = time.time()
        insert = f"INSERT INTO files ({datafiles.COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self.db.executemany(insert, self.written.values())
        for file in self._retired.values():
            self.db.execute("DELETE FROM files WHERE name = ?", (file.name,))
            self.db.execute("INSERT INTO retired VALUES (?, ?, ?, ?)", (file.name, file.day, self.revision, now))
        files_changed = self.written or self._retired
        if self.changed or files_changed:
            self.db.execute("UPDATE state SET revision = ?", (self.revision,))
        catalog.save_metadata(self.db, self.metadata)
        self.db.execute("COMMIT")

    def _flush(self) -> None:
        if self._buffer:
            self._write(pl.concat(self._buffer))
            self._buffer, self._size = [], 0

    def _write(self, rows: pl.DataFrame) -> None:
        self.written |= {file.name: file for file in datafiles.write(self.folder, rows, self.revision)}

    def _files_by_day(self, days: set[str]) -> dict[str, list[DataFile]]:
        found = {
            day: [file for file in self.sound_files("day = ?", day) if file.name not in self._retired] for day in days
        }
        for file in self.written.values():
            found.get(file.day, []).append(file)
        return found

    def _compact(self, day: list[DataFile]) -> None:
        """Merge files with others of their own order of size, so that a row is rewritten only a few times."""
        if len(day) <= MOST_FILES:
            return
        runs: list[list[DataFile]] = [[]]
        total = 0
        for file in sorted(day, key=lambda file: file.size):
            if total + file.size > BUFFER or file.size > max(2 * total, 2**18):
                runs.append([])
                total = 0
            runs[-1].append(file)
            total += file.size
        for run in runs:
            if len(run) > 1:
                self._write(datafiles.read(self.folder, run).collect())
                for file in run:
                    self.retire(file)


@contextmanager
def begin(folder: Path) -> Iterator[Transaction]:
    """Nothing changes unless the block calls `commit`."""
    with catalog.writing(folder) as db:
        _reconcile(folder, db)
        if catalog.load_metadata(db).erasing:
            with suppress(OSError, sqlite3.OperationalError, catalog.StoreError):  # This write may be the remedy.
                erase(folder, db)
        db.execute("BEGIN")
        transaction = Transaction(folder, db)
        try:
            yield transaction
        finally:
            # The outcome is decided; if tidying fails, the next writer tidies or reports why it can't.
            with suppress(OSError, sqlite3.Error):
                db.rollback()
                _reconcile(folder, db)
                counts.prepare(folder, transaction.metadata, transaction.written.values())


def erase(folder: Path, db: sqlite3.Connection) -> None:
    """After a forget's commit, delete every copy of its rows. It is safe to stop at any point and to repeat."""
    deadline = time.monotonic() + PATIENCE
    _reconcile(folder, db)
    while _has_retired(db) and catalog.has_readers(folder) and time.monotonic() < deadline:
        time.sleep(0.01)
    _delete_retired(folder, db, float("inf"))
    counts.sweep(folder, db)
    for each in (folder / catalog.HOME, folder / catalog.HOME / "old", *folder.glob("day=*")):
        catalog.sync(each)
    db.execute("VACUUM")
    states.follow_forget(folder)
    catalog.save_metadata(db, replace(catalog.load_metadata(db), erasing=False))


def _reconcile(folder: Path, db: sqlite3.Connection) -> None:
    """Make the folders agree with the catalog. It is safe to stop at any point and to repeat."""
    new, old = folder / catalog.HOME / "new", folder / catalog.HOME / "old"
    new.mkdir(exist_ok=True)
    old.mkdir(exist_ok=True)
    last = "SELECT name, day FROM retired WHERE revision = (SELECT revision FROM state)"
    for name, day in db.execute(last).fetchall():
        where = datafiles.paths(folder, name, day)
        with suppress(FileNotFoundError):
            _move(where.live, where.old)
        with suppress(OSError):
            where.live.parent.rmdir()  # Only if it is empty.
    for path in list(new.iterdir()):
        if found := datafiles.select(db, "name = ?", path.name):
            _move(path, datafiles.paths(folder, path.name, found[0].day).live)
        else:
            path.unlink()
    with suppress(PermissionError):  # Windows deletes no file that a reader has open.
        counts.sweep(folder, db)
    if _has_retired(db):
        _delete_retired(folder, db, time.time() - RETENTION if catalog.has_readers(folder) else float("inf"))


def _has_retired(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM retired").fetchone() is not None


def _delete_retired(folder: Path, db: sqlite3.Connection, before: float) -> None:
    for name, day in db.execute("SELECT name, day FROM retired WHERE since < ?", (before,)).fetchall():
        for path in datafiles.paths(folder, name, day):
            path.unlink(missing_ok=True)
    db.execute("DELETE FROM retired WHERE since < ?", (before,))


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    for _ in range(50):
        with suppress(PermissionError):  # Windows moves no file that a reader has open.
            source.replace(target)
            return
        time.sleep(0.02)
    source.replace(target)
