"""A store's folder, its format version, and the SQLite catalog that says which files count."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hotterms.errors import Error, NoData
from hotterms.model.findings import Kind
from hotterms.support import progress

FORMAT = 1
HOME = "_hotterms"
"""Everything but the rows. Spark, Hive and Arrow pass over names that start with an underscore."""

_LITTER = (HOME, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")
_SCHEMA = """
CREATE TABLE state (id TEXT NOT NULL, revision INTEGER NOT NULL, facts TEXT NOT NULL);
CREATE TABLE files (
    name TEXT PRIMARY KEY, day TEXT NOT NULL, revision INTEGER NOT NULL, crc INTEGER NOT NULL,
    rows INTEGER NOT NULL, weight INTEGER NOT NULL, authors TEXT NOT NULL, slots BLOB NOT NULL
);
CREATE INDEX files_by_day ON files (day);
CREATE INDEX files_by_revision ON files (revision);
CREATE TABLE retired (
    name TEXT PRIMARY KEY, day TEXT NOT NULL, revision INTEGER NOT NULL, since REAL NOT NULL
);
CREATE INDEX retired_by_revision ON retired (revision);
CREATE INDEX retired_by_time ON retired (since);
CREATE TABLE sources (
    bytes_digest BLOB PRIMARY KEY, bytes_size INTEGER NOT NULL, head BLOB NOT NULL,
    rows_digest BLOB NOT NULL, rows_size INTEGER NOT NULL, rows INTEGER NOT NULL, last TEXT,
    whole INTEGER NOT NULL
);
CREATE INDEX sources_by_size ON sources (bytes_size);
CREATE INDEX sources_by_head ON sources (head, rows);
CREATE TABLE ids (header TEXT, id TEXT, day TEXT NOT NULL, PRIMARY KEY (header, id)) WITHOUT ROWID;
CREATE TABLE keys (key BLOB PRIMARY KEY, digest BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO state VALUES (lower(hex(randomblob(16))), 0, '{}');
"""


class StoreError(Error):
    """The store itself can't be read or written: it is damaged, too new, or on a full disk."""


@dataclass
class Facts:
    """What holds for the whole store."""

    kind: Kind | None = None
    headers: dict[str, list[str | list[str]]] = field(default_factory=dict)
    """For each role, and for "other", the headers that the adds had, in order of appearance."""
    author_named: bool = False
    pruned_before: str | None = None
    indexed: dict[str, int] = field(default_factory=dict)
    """For each column used as `id`, the revision up to which `ids` holds its values."""


def is_store(path: Any) -> bool:
    return isinstance(path, str | os.PathLike) and os.path.isdir(Path(path, HOME))  # noqa: PTH112 (never raises)


def damaged(path: Path, cause: object) -> StoreError:
    return StoreError(f"{path} is damaged ({cause}). Restore the store from a backup, or add its data anew.")


def sync(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk. Windows has no such call for folders."""
    folder = path.is_dir()
    if folder and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if folder else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path, waiting_for: str) -> Iterator[None]:
    """Exclude other processes and threads. The system frees the lock if its holder dies."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=2, poll_interval=0.005)
    except Timeout:
        progress.say(f"Waiting for {waiting_for}", important=True)
        lock.acquire(poll_interval=0.005)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """The catalog, in a transaction that sees one revision."""
    with _failures(folder, "read"), closing(_open_catalog(folder)) as db:
        db.execute("BEGIN")
        yield db


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """The catalog, for the only writer. A missing or empty folder becomes a store."""
    with _failures(folder, "write to"):
        if not is_store(folder):
            _prepare(folder)
        with locked(folder / f"{HOME}.lock", f"another writer of {folder}"):
            if not is_store(folder):
                _create(folder)
            with closing(_open_catalog(folder)) as db:
                db.execute("PRAGMA synchronous = EXTRA")
                yield db


def version(db: sqlite3.Connection) -> tuple[str, int]:
    identity, revision = db.execute("SELECT id, revision FROM state").fetchone()
    return identity, revision


def load_facts(db: sqlite3.Connection) -> Facts:
    return Facts(**json.loads(db.execute("SELECT facts FROM state").fetchone()[0]))


def save_facts(db: sqlite3.Connection, facts: Facts) -> None:
    db.execute("UPDATE state SET facts = ?", (json.dumps(asdict(facts)),))


def lease(folder: Path) -> sqlite3.Connection:
    """Until this is closed, writers keep the files that they replace or prune.

    It is SQLite's shared lock on an empty database, which needs no right to write and dies with its process.
    """
    with _failures(folder, "read"):
        check(folder)
        db = _connect(folder / HOME / "readers.sqlite")
        db.executescript("BEGIN; SELECT * FROM sqlite_master;")
        return db


def has_readers(folder: Path) -> bool:
    with closing(_connect(folder / HOME / "readers.sqlite", timeout=0)) as db:
        try:
            db.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            return True
        return False


def _prepare(folder: Path) -> None:
    if folder.is_file():
        raise Error(f"{folder} is a file. Name the store's folder first, and then the sources.")
    folder.mkdir(parents=True, exist_ok=True)
    foreign = [path.name for path in folder.iterdir() if not path.name.startswith(_LITTER)]
    if foreign and not is_store(folder):  # Another writer may have made it one meanwhile.
        raise Error(f"{folder} is not a store, and holds {foreign[0]}. Name a new or empty folder.")


def _create(folder: Path) -> None:
    draft = folder / f"{HOME}.draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    (draft / "format.json").write_text(json.dumps({"format": FORMAT}) + "\n")
    for name, script in (("catalog.sqlite", _SCHEMA), ("readers.sqlite", "PRAGMA user_version = 1;")):
        with closing(sqlite3.connect(draft / name)) as db:
            db.executescript(f"BEGIN; {script} COMMIT;")
    sync(draft / "format.json")
    sync(draft)
    draft.rename(folder / HOME)
    sync(folder)
    sync(folder.parent)


def check(folder: Path) -> None:
    if not is_store(folder):
        raise NoData(f"{folder} is not a store yet. Add rows with: hotterms add STORE SOURCE")
    path = folder / HOME / "format.json"
    try:
        found = int(json.loads(path.read_bytes())["format"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        raise damaged(path, "it gives no format") from None
    if found > FORMAT:
        raise StoreError(f"{path} says format {found}; this release knows {FORMAT}. Upgrade hotterms.")


def _open_catalog(folder: Path) -> sqlite3.Connection:
    check(folder)
    return _connect(folder / HOME / "catalog.sqlite")


def _connect(path: Path, timeout: float = 600) -> sqlite3.Connection:
    if not path.stat().st_size:  # SQLite would take it for a new database.
        raise damaged(path, "it is empty")
    return sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)


@contextmanager
def _failures(folder: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(
            f"Can't {verb} the store {folder}: {error}. Check its disk's free space and its permissions."
        ) from None
    except sqlite3.DatabaseError as error:
        raise damaged(folder / HOME / "catalog.sqlite", error) from None
