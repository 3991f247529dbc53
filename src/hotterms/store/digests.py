"""Recognises a file that was added before, whatever its name, and how much of it is new.

Only digests of whole earlier files count, of their bytes or of their rows, so a row is never passed over just
because it looks like another.
"""

import hashlib
import json
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hotterms.options import READ, Options, specs
from hotterms.reading.decoding import unpacked


class Source(NamedTuple):
    """A file as it was when it was added: a row of the catalog's table `sources`."""

    bytes_digest: bytes
    bytes_size: int
    head: bytes
    """The digest of its first row."""
    rows_digest: bytes
    rows_size: int
    rows: int
    last: str | None
    """Its last row, as JSON. None once that row has proved to be cut and been replaced."""
    whole: bool = True
    """False if it grew while it was read, so that these bytes may hold more rows than were added."""


class Digest:
    """The SHA-256 of a stream, and of those of its prefixes that have the given sizes."""

    def __init__(self, sizes: Iterable[int] = (), seed: bytes = b"") -> None:
        self._hash = hashlib.sha256(seed)
        self._stops = deque(sorted(set(sizes)))
        self.size = 0
        self.prefixes: dict[int, bytes] = {}

    def update(self, chunk: bytes) -> None:
        rest = memoryview(chunk)
        while rest:
            piece = rest[: self._stops[0] - self.size] if self._stops else rest
            self._hash.update(piece)
            self.size += len(piece)
            rest = rest[len(piece) :]
            if self._stops and self._stops[0] == self.size:
                self.prefixes[self._stops.popleft()] = self.value()

    def value(self) -> bytes:
        return self._hash.digest()


def encode(rows: pl.DataFrame) -> bytes:
    """Rows as the bytes that are digested. They are file of the format, and blind to how rows are batched."""
    cells = pl.all().to_physical().cast(pl.String).fill_null("")
    lines = rows.select((pl.concat_str(cells, separator="\x1f") + "\x1e").str.join().cast(pl.Binary))
    return bytes(lines.item())


def head_of(rows: pl.DataFrame) -> bytes:
    return hashlib.sha256(encode(rows.head(1))).digest()


def last_of(rows: pl.DataFrame) -> str:
    return json.dumps(rows.tail(1).select(pl.all().to_physical()).row(0), ensure_ascii=False)


def row_from(last: str, schema: pl.Schema) -> pl.DataFrame:
    return pl.DataFrame([json.loads(last)], schema=schema, orient="row")


def digest_bytes(path: Path, options: Options, sizes: Iterable[int]) -> Digest:
    """Digest the options that a file is read with, and its bytes, unpacked if it is gzip."""
    given = {name: getattr(options, name) for name in specs(READ) if name != "allow_skipped"}
    seed = json.dumps({name: value for name, value in given.items() if value}, sort_keys=True)
    digest = Digest(sizes, seed.encode())
    for chunk in unpacked(path):
        digest.update(chunk)
    return digest


def byte_sizes(db: sqlite3.Connection) -> list[int]:
    return [size for (size,) in db.execute("SELECT DISTINCT bytes_size FROM sources")]


def by_bytes(db: sqlite3.Connection, digest: Digest) -> Source | None:
    """The longest earlier file with whose bytes this one begins."""
    for value in reversed(digest.prefixes.values()):
        if found := db.execute("SELECT * FROM sources WHERE bytes_digest = ?", (value,)).fetchone():
            return Source(*found)
    return None


def with_same_head(db: sqlite3.Connection, first: pl.DataFrame, longer_than: int) -> list[Source]:
    """The earlier files that have the same first row."""
    query = "SELECT * FROM sources WHERE head = ? AND rows > ? AND last IS NOT NULL"
    return [Source(*row) for row in db.execute(query, (head_of(first), longer_than))]


def by_rows(candidates: list[Source], batches: Iterator[pl.DataFrame]) -> Source | None:
    """The longest candidate with whose rows these begin: a workbook grows by being rewritten."""
    digest = Digest(each.rows_size for each in candidates)
    longest = max(each.rows_size for each in candidates)
    for batch in batches:
        digest.update(encode(batch))
        if digest.size >= longest:
            break
    found = [each for each in candidates if digest.prefixes.get(each.rows_size) == each.rows_digest]
    return max(found, key=lambda each: each.rows, default=None)


def remember(db: sqlite3.Connection, source: Source) -> None:
    db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?)", source)
