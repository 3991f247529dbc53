"""The catalog's schema: that of format 1, and one numbered step for each later format.

A new store runs the same steps as an old one, so the two can't differ. Only a writer migrates. Readers take a
catalog as they find it, so that ranking needs no right to write: a step may add to what they read (`state`, and
the columns of `files`), and must leave the rest of that as it is. A released step never changes.
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable

_FORMAT_1 = """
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


def _to_format_2(db: sqlite3.Connection) -> None:
    """A source's last row becomes a digest, since it outlived a prune. Sources learn what they may have lost.

    The tables for editors' decisions and for forgotten rows begin empty.
    """
    db.execute(
        "CREATE TABLE decisions (id INTEGER PRIMARY KEY, at TEXT NOT NULL, action TEXT NOT NULL,"
        " term TEXT, author TEXT, label TEXT, undone TEXT)"
    )
    db.execute(
        "CREATE TABLE forgotten (key TEXT, time INTEGER, digest BLOB, PRIMARY KEY (key, time, digest)) WITHOUT ROWID"
    )
    for column in (
        "first_day TEXT",
        "last_day TEXT",
        "pruned INTEGER NOT NULL DEFAULT 0",
        "damaged INTEGER NOT NULL DEFAULT 0",
    ):
        db.execute(f"ALTER TABLE sources ADD COLUMN {column}")
    db.execute("UPDATE sources SET pruned = (SELECT json_extract(facts, '$.pruned_before') IS NOT NULL FROM state)")
    for source, last in db.execute("SELECT rowid, last FROM sources WHERE last IS NOT NULL").fetchall():
        cells = json.loads(last)
        line = "\x1f".join("" if cell is None else str(cell) for cell in cells) + "\x1e"
        digest = f"{cells[0]} {hashlib.sha256(line.encode()).hexdigest()}"
        db.execute("UPDATE sources SET last = ? WHERE rowid = ?", (digest, source))


STEPS: dict[int, Callable[[sqlite3.Connection], None]] = {2: _to_format_2}
"""By the format that each leads to. A step runs inside a transaction, which `executescript` would commit."""


def latest() -> int:
    return max(STEPS, default=1)


def format_of(db: sqlite3.Connection) -> int:
    """Format 1 left SQLite's version number at 0."""
    return int(db.execute("PRAGMA user_version").fetchone()[0]) or 1


def create(db: sqlite3.Connection) -> None:
    db.executescript(f"BEGIN; {_FORMAT_1} COMMIT;")
    upgrade(db)


def upgrade(db: sqlite3.Connection) -> None:
    """All the steps that are due, and the new number, in one commit. Readers see the catalog before it or after."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        for number in range(format_of(db) + 1, latest() + 1):
            STEPS[number](db)
            db.execute(f"PRAGMA user_version = {number}")
