"""Recognises a file that was added before, whatever its name, and how much of it is new.

It goes by digests of whole earlier files, of their bytes or of their rows. What those leave is for `tables.overlaps`.
"""

import hashlib
import json
import sqlite3
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hotterms.options import READ, Options, specs
from hotterms.reading.decoding import unpacked
from hotterms.tables.zones import from_microseconds, microseconds

_CELLS = 6
_NOT_DIGESTED = ("allow_skipped", "author", "id", "overlap")
"""Options with which a file has the same rows."""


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
    """The `last_of` its rows. None once that row has proved to be cut and been replaced."""
    whole: bool = True
    """False if it grew while it was read, so that these bytes may hold more rows than were added."""
    first_day: str | None = None
    last_day: str | None = None
    """Both are None for a file that was added in format 1."""
    pruned: bool = False
    """Whether a prune may have taken rows of it, and it has not been restored since."""
    damaged: bool = False
    """Whether a damaged file may have held rows of it, and it has not been added since."""

    def covers(self, content: "Digest") -> bool:
        """Whether a file that begins with its bytes has no row beyond those that were added."""
        return self.whole and self.bytes_size == content.size

    def was_cut(self, rows: pl.DataFrame) -> bool:
        """Whether its last row, with which these end, now reads differently."""
        return self.last not in (None, last_of(rows))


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


class Summary:
    """What the catalog keeps of a file's rows, gathered batch by batch."""

    def __init__(self) -> None:
        self.rows = 0
        self._digest, self._head, self._last = Digest(), b"", ""
        self._days: list[str] = []

    def update(self, rows: pl.DataFrame) -> None:
        self.rows += rows.height
        self._digest.update(encode(rows))
        self._head, self._last = self._head or head_of(rows), last_of(rows)
        self._days += [str(moment)[:10] for moment in (rows["time"].min(), rows["time"].max())]

    def source(self, content: Digest) -> Source:
        rows, days = (self._digest.value(), self._digest.size, self.rows), (min(self._days), max(self._days))
        return Source(content.value(), content.size, self._head, *rows, self._last, True, *days)


def encode(rows: pl.DataFrame) -> bytes:
    """Rows as the bytes that are digested. They are part of the format, and blind to how rows are batched."""
    cells = pl.nth(range(_CELLS)).to_physical().cast(pl.String).fill_null("")
    lines = rows.select((pl.concat_str(cells, separator="\x1f") + "\x1e").str.join().cast(pl.Binary))
    return bytes(lines.item())


def head_of(rows: pl.DataFrame) -> bytes:
    return hashlib.sha256(encode(rows.head(1))).digest()


def last_of(rows: pl.DataFrame) -> str:
    """The last row's time and digest: enough to find it again, and none of its text."""
    return f"{microseconds(rows['time'][-1])} {hashlib.sha256(encode(rows.tail(1))).hexdigest()}"


def time_in(last: str) -> datetime:
    return from_microseconds(int(last.partition(" ")[0]))


def digest_bytes(path: Path, options: Options, sizes: Iterable[int]) -> Digest:
    """Digest the options that a file is read with, and its bytes, unpacked if it is gzip."""
    given = {name: getattr(options, name) for name in specs(READ) if name not in _NOT_DIGESTED}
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
    db.execute(f"INSERT OR REPLACE INTO sources VALUES ({', '.join('?' * len(source))})", source)
