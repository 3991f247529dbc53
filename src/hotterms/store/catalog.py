"""A store's folder, its format version, and the SQLite catalog that says which files count."""

import json
import os
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from hotterms.errors import Error, NoData
from hotterms.model.findings import Kind
from hotterms.model.messages import Message
from hotterms.store import migrations
from hotterms.support import progress

HOME = "_hotterms"
"""Everything but the rows. Spark, Hive and Arrow pass over names that start with an underscore."""

_WRITING = "PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"
_IGNORED = (HOME, ".DS_Store", "Thumbs.db", "desktop.ini", "lost+found")


class StoreError(Error):
    """The store itself can't be read or written: it is damaged, too new, or on a full disk."""


@dataclass
class Metadata:
    """What holds for the whole store: the JSON in the catalog's `state.facts`. A key that is absent has its default."""

    kind: Kind | None = None
    headers: dict[str, list[str | list[str]]] = field(default_factory=dict)
    """For each role, and for "other", the headers that the adds had, in order of appearance.

    One that an add named comes first. Later adds take the first that they have.
    """
    author_named: bool = False
    no_author: bool = False
    pruned_before: str | None = None
    indexed: dict[str, int] = field(default_factory=dict)
    """For each column used as `id`, the revision up to which `ids` holds its values."""
    lost: dict[str, int] = field(default_factory=dict)
    """By day, how many rows of damaged files have not been added again."""
    forgets: int = 0
    """How many there have been."""
    erasing: bool = False
    """Whether the last forget is committed, and copies of its rows may be left."""


def is_store(path: Any) -> bool:
    return isinstance(path, str | os.PathLike) and os.path.isdir(Path(path, HOME))  # noqa: PTH112 (never raises)


def damaged(path: Path, cause: Message | str) -> StoreError:
    return StoreError("store.damaged", path=path, cause=cause)


def sync(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk. Windows has no such call for folders."""
    folder = path.is_dir()
    if folder and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if folder else os.O_RDWR)
    try:
        _flush(descriptor)
    finally:
        os.close(descriptor)


def _flush(descriptor: int) -> None:
    """On macOS, fsync leaves the bytes in the drive's cache. Some of its file systems can do no better."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


@contextmanager
def locked(path: Path, waiting_for: Message) -> Iterator[None]:
    """Exclude other processes and threads. The system frees the lock if its holder dies."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=2, poll_interval=0.005)
    except Timeout:
        progress.say(Message("store.waiting", other=waiting_for), important=True)
        lock.acquire(poll_interval=0.005)
    try:
        yield
    finally:
        lock.release()


@contextmanager
def reading(folder: Path) -> Iterator[sqlite3.Connection]:
    """The catalog, in a transaction that sees one revision. It may be of any earlier format."""
    with _failures(folder, "store.unreadable"), closing(_open_catalog(folder)) as db:
        db.execute("BEGIN")
        yield db


@contextmanager
def writing(folder: Path) -> Iterator[sqlite3.Connection]:
    """The catalog, for the only writer. A missing or empty folder becomes a store, and an older one is migrated."""
    with _failures(folder, "store.unwritable"):
        if not is_store(folder):
            _prepare(folder)
        with locked(folder / f"{HOME}.lock", Message("store.another_writer", folder=folder)):
            if not is_store(folder):
                _create(folder)
            with closing(_open_catalog(folder)) as db:
                db.executescript(_WRITING)
                _migrate(folder, db)
                yield db


def version(db: sqlite3.Connection) -> tuple[str, int]:
    identity, revision = db.execute("SELECT id, revision FROM state").fetchone()
    return identity, revision


def load_metadata(db: sqlite3.Connection) -> Metadata:
    return Metadata(**json.loads(db.execute("SELECT facts FROM state").fetchone()[0]))


def save_metadata(db: sqlite3.Connection, metadata: Metadata) -> None:
    db.execute("UPDATE state SET facts = ?", (json.dumps(asdict(metadata)),))


def lease(folder: Path) -> sqlite3.Connection:
    """Until this is closed, writers keep the files that they replace or prune.

    It is SQLite's shared lock on an empty database, which needs no right to write and dies with its process.
    """
    with _failures(folder, "store.unreadable"):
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
    folder.mkdir(parents=True, exist_ok=True)
    foreign = [path.name for path in folder.iterdir() if not path.name.startswith(_IGNORED)]
    if foreign and not is_store(folder):  # Another writer may have made it one meanwhile.
        raise Error("store.foreign_folder", folder=folder, name=foreign[0])


def _create(folder: Path) -> None:
    draft = folder / f"{HOME}.draft"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    with closing(sqlite3.connect(draft / "readers.sqlite")) as db:
        db.execute("PRAGMA user_version = 1")
    with closing(sqlite3.connect(draft / "catalog.sqlite", isolation_level=None)) as db:
        db.executescript(_WRITING)
        migrations.create(db)
    _write_format(draft)
    draft.rename(folder / HOME)
    sync(folder)
    sync(folder.parent)


def _migrate(folder: Path, db: sqlite3.Connection) -> None:
    """Earlier releases go by format.json, so it shuts them out before the catalog changes."""
    if migrations.format_of(db) < migrations.latest():
        _write_format(folder / HOME)
        migrations.upgrade(db)
        scrub(db)


def scrub(db: sqlite3.Connection) -> None:
    """Rewrite the catalog. `secure_delete` zeroes what is deleted, but not copies left where SQLite once moved it."""
    with suppress(sqlite3.OperationalError):  # A prune must work on a full disk.
        db.execute("VACUUM")


def _write_format(home: Path) -> None:
    draft = home / "format.json.draft"
    draft.write_text(json.dumps({"format": migrations.latest()}) + "\n")
    sync(draft)
    draft.replace(home / "format.json")
    sync(home)


def check(folder: Path) -> None:
    if not is_store(folder):
        raise NoData("store.no_store", folder=folder)
    path = folder / HOME / "format.json"
    try:
        found = int(json.loads(path.read_bytes())["format"])
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        raise damaged(path, Message("store.no_format")) from None
    if found > migrations.latest():
        raise StoreError("store.too_new", path=path, found=found, known=migrations.latest())


def _open_catalog(folder: Path) -> sqlite3.Connection:
    check(folder)
    return _connect(folder / HOME / "catalog.sqlite")


def _connect(path: Path, timeout: float = 600) -> sqlite3.Connection:
    if not path.stat().st_size:  # SQLite would take it for a new database.
        raise damaged(path, Message("store.no_bytes"))
    return sqlite3.connect(path, timeout=timeout, isolation_level=None, check_same_thread=False)


@contextmanager
def _failures(folder: Path, key: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise StoreError(key, folder=folder, cause=str(error)) from None
    except sqlite3.DatabaseError as error:
        raise damaged(folder / HOME / "catalog.sqlite", str(error)) from None
