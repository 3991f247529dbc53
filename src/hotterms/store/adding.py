"""Adds sources to a store: all their new rows, or none."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.reading import Reader, open_source
from hotterms.reading.paths import as_paths, find_files, split_source
from hotterms.store import columns, digests
from hotterms.store.catalog import Metadata, is_store
from hotterms.store.digests import Digest, Source
from hotterms.store.ids import Ids
from hotterms.store.transaction import Transaction, begin
from hotterms.support import progress


class KeyReused(Error):
    """An idempotency key comes a second time with other rows."""


@dataclass
class Added:
    """What an add did, in rows."""

    added: int = 0
    already_there: int = 0
    """Passed over, because of an earlier file, their id or the key."""
    skipped: int = 0
    """Without a usable time or text."""
    columns: dict[str, str | list[str]] = field(default_factory=dict)
    """The column chosen for each role, in the last source that was read."""
    notes: list[Note] = field(default_factory=list)


def add(folder: Path, source: Any, options: Options, id: str | None, key: str | None) -> Added:
    if store := next(filter(is_store, as_paths(source) or ()), None):
        raise Error("store.store_as_source", store=store)
    sources = split_source(source)
    # Shortest first, so that a file's earlier state is known when its grown state comes.
    files = sorted(filter(_is_file, sources), key=lambda file: file.stat().st_size)
    if inside := [file for file in files if folder.resolve() in file.resolve().parents]:
        raise Error("store.source_inside", path=inside[0])
    with ExitStack() as stack:
        left_out = find_files([path for path in as_paths(source) or () if Path(path).is_dir()], stack)[1]
        # Opened before the lock is taken: a pipe may be slow to end.
        streams = [
            stack.enter_context(open_source(each, options, others=True)) for each in sources if not _is_file(each)
        ]
        transaction = stack.enter_context(begin(folder))
        adding = _Adding(transaction, options, id, Added(notes=left_out))
        digests = [*map(adding.add_file, files), *map(adding.add_stream, streams)]
        done = adding.finish()
        if key is not None and _is_repeat(transaction, key, b"".join(digests)):
            return Added(0, done.added + done.already_there, done.skipped, done.columns)
        transaction.commit()
        return done


def _is_file(source: object) -> bool:
    """Only a regular file can be recognised again. A pipe, like a frame, always appends."""
    return isinstance(source, Path) and source.is_file()


def _file_state(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _is_repeat(transaction: Transaction, key: str, content: bytes) -> bool:
    name, digest = (hashlib.sha256(each).digest() for each in (key.encode(errors="surrogatepass"), content))
    if transaction.db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (name, digest)).rowcount:
        return False
    if transaction.db.execute("SELECT digest FROM keys WHERE key = ?", (name,)).fetchone() != (digest,):
        raise KeyReused("store.key_reused", value=key)
    return True


class _Adding:
    """One add. Its methods for sources return the digest of the source's rows."""

    def __init__(self, transaction: Transaction, options: Options, id: str | None, done: Added) -> None:
        self._transaction, self._options, self._id, self._done = transaction, options, id, done
        self._ids, self._id_header = Ids(transaction), ""
        self._empty: NoData | None = None

    def finish(self) -> Added:
        transaction, done = self._transaction, self._done
        if self._empty and not done.added + done.already_there:
            raise self._empty
        if self._options.author and not transaction.metadata.author_named:
            transaction.metadata.author_named = transaction.changed = True
        if not done.added and transaction.metadata.pruned_before:
            done.notes.append(Note("store.pruned", day=transaction.metadata.pruned_before))
        self._ids.save()
        return done

    def add_stream(self, reader: Reader) -> bytes:
        digest = Digest()
        for rows in self._batches(reader):
            digest.update(digests.encode(rows))
            self._append(rows)
        self._report(reader)
        return digest.value()

    def add_file(self, path: Path) -> bytes:
        db, before = self._transaction.db, _file_state(path)
        progress.say(Message("store.adding", source=path.name))
        content = digests.digest_bytes(path, self._options, digests.byte_sizes(db))
        earlier = digests.by_bytes(db, content)
        if earlier and earlier.whole and earlier.bytes_size == content.size:
            self._done.already_there += earlier.rows
            return earlier.rows_digest
        try:
            with open_source(path, self._options, others=True) as reader:
                source = self._add_rest(path, reader, content, earlier)
                self._report(reader)
        except NoData as error:  # A log that has just been rotated must not hold up the other files.
            self._empty = error
            self._done.notes.append(Note("store.empty", source=path.name))
            return b""
        if _file_state(path) != before:
            # Which bytes the rows came from is unknown, but they are among those that the file has now.
            now = digests.digest_bytes(path, self._options, [content.size])
            if now.prefixes.get(content.size) != content.value():
                raise Error("store.changed_while_read", path=path)
            source = source._replace(bytes_digest=now.value(), bytes_size=now.size, whole=False)
        digests.remember(db, source)
        return source.rows_digest

    def _add_rest(self, path: Path, reader: Reader, content: Digest, earlier: Source | None) -> Source:
        """Add the rows that come after those of the longest earlier file with which this one begins."""
        batches = self._batches(reader)
        first = next(batches)
        batches = chain([first], batches)
        if candidates := digests.with_same_head(self._transaction.db, first, earlier.rows if earlier else 0):
            earlier = digests.by_rows(candidates, batches) or earlier
            batches = self._batches(reader)
            if not earlier:
                self._done.notes.append(Note("store.rewritten", source=path.name))
        digest, position = Digest(), 0
        for rows in batches:
            digest.update(digests.encode(rows))
            known = max(earlier.rows - position, 0) if earlier else 0
            if earlier and 0 < known <= rows.height and self._replace_cut_row(path, earlier, rows.head(known)):
                known -= 1
            self._done.already_there += min(known, rows.height)
            self._append(rows.slice(known))
            position += rows.height
        head, last = digests.head_of(first), digests.last_of(rows)
        return Source(content.value(), content.size, head, digest.value(), digest.size, position, last)

    def _replace_cut_row(self, path: Path, earlier: Source, rows: pl.DataFrame) -> bool:
        """If the earlier file's last row now reads differently, it was caught mid-write: take it out."""
        if earlier.last in (None, digests.last_of(rows)):
            return False
        cut = digests.row_from(str(earlier.last), rows.schema)
        if self._transaction.remove(cut):
            self._ids.forget(cut)
            self._done.notes.append(Note("store.completed", source=path.name))
        digests.remember(self._transaction.db, earlier._replace(rows=earlier.rows - 1, last=None))
        return True

    def _batches(self, reader: Reader) -> Iterator[pl.DataFrame]:
        for batch in reader.batches():
            if self._id is not None:
                own = columns.record_headers(Metadata(), reader, batch)
                self._id_header = columns.require(own, self._id, "id").casefold()
            columns.record_headers(self._transaction.metadata, reader, batch)
            if batch.height:
                yield columns.to_stored(batch, reader.kind)

    def _append(self, rows: pl.DataFrame) -> None:
        given = rows.height
        if self._id is not None:
            rows = self._ids.unseen(rows, self._id_header)
        self._transaction.append(rows)
        self._done.added += rows.height
        self._done.already_there += given - rows.height

    def _report(self, reader: Reader) -> None:
        reading = reader.reading()
        self._done.skipped += reading.skipped
        self._done.columns = reading.columns
        self._done.notes += [note for note in reading.notes if note not in self._done.notes]
