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
from hotterms.model.messages import Note
from hotterms.options import Options
from hotterms.reading import Reader, open_source, parts
from hotterms.reading.paths import as_paths, find_files
from hotterms.store import columns, repeats
from hotterms.store.catalog import Facts, is_store
from hotterms.store.ids import Ids
from hotterms.store.repeats import Digest, Source
from hotterms.store.transaction import Transaction, begin
from hotterms.support import progress

_NOTES = {
    "empty": ("{} has no rows.", "{} 没有任何行。"),
    "rewritten": (
        "{} starts like an earlier file but does not continue it, so all its rows count as new. "
        "For files that overlap, use --id.",
        "{} 的开头与先前的文件相同，但不是它的延续，因此所有行都算新行。文件有重叠时请用 --id。",
    ),
    "completed": (
        "The last line of {} was incomplete at the earlier add; the whole row has replaced it.",
        "上次添加时 {} 的最后一行不完整，现已换成完整的行。",
    ),
    "pruned": (
        "Rows before {} have been pruned. Adding their files again does not bring them back.",
        "{} 之前的行已被清除，再次添加原文件不会恢复它们。",
    ),
}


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
        raise Error(f"{store} is a store, and can't be added to one. Add the files that it came from.")
    sources = parts(source)
    # Shortest first, so that a file's earlier state is known when its grown state comes.
    files = sorted(filter(_is_file, sources), key=lambda file: file.stat().st_size)
    if inside := [file for file in files if folder.resolve() in file.resolve().parents]:
        raise Error(f"{inside[0]} is inside the store. Keep the sources and the store in separate folders.")
    with ExitStack() as stack:
        left_out = find_files([path for path in as_paths(source) or () if Path(path).is_dir()], stack)[1]
        # Opened before the lock is taken: a pipe may be slow to end.
        streams = [
            stack.enter_context(open_source(each, options, others=True)) for each in sources if not _is_file(each)
        ]
        change = stack.enter_context(begin(folder))
        adding = _Adding(change, options, id, Added(notes=left_out))
        digests = [*map(adding.add_file, files), *map(adding.add_stream, streams)]
        done = adding.finish()
        if key is not None and _is_repeat(change, key, b"".join(digests)):
            return Added(0, done.added + done.already_there, done.skipped, done.columns)
        change.commit()
        return done


def _is_file(source: object) -> bool:
    """Only a regular file can be recognised again. A pipe, like a frame, always appends."""
    return isinstance(source, Path) and source.is_file()


def _fingerprint(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _is_repeat(change: Transaction, key: str, content: bytes) -> bool:
    name, digest = (hashlib.sha256(each).digest() for each in (key.encode(errors="surrogatepass"), content))
    if change.db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (name, digest)).rowcount:
        return False
    if change.db.execute("SELECT digest FROM keys WHERE key = ?", (name,)).fetchone() != (digest,):
        raise KeyReused(f"The key {key!r} was used before, for other rows. Give each batch a key of its own.")
    return True


class _Adding:
    """One add. Its methods for sources return the digest of the source's rows."""

    def __init__(self, change: Transaction, options: Options, id: str | None, done: Added) -> None:
        self._change, self._options, self._id, self._done = change, options, id, done
        self._ids, self._id_header = Ids(change), ""
        self._empty: NoData | None = None

    def finish(self) -> Added:
        change, done = self._change, self._done
        if self._empty and not done.added + done.already_there:
            raise self._empty
        if self._options.author and not change.facts.author_named:
            change.facts.author_named = change.changed = True
        if not done.added and change.facts.pruned_before:
            self._note("pruned", change.facts.pruned_before)
        self._ids.save()
        return done

    def add_stream(self, reader: Reader) -> bytes:
        digest = Digest()
        for rows in self._batches(reader):
            digest.update(repeats.encode(rows))
            self._append(rows)
        self._report(reader)
        return digest.value()

    def add_file(self, path: Path) -> bytes:
        db, before = self._change.db, _fingerprint(path)
        progress.say(f"Adding {path.name}")
        content = repeats.digest_bytes(path, self._options, repeats.byte_sizes(db))
        earlier = repeats.by_bytes(db, content)
        if earlier and earlier.whole and earlier.bytes_size == content.size:
            self._done.already_there += earlier.rows
            return earlier.rows_digest
        try:
            with open_source(path, self._options, others=True) as reader:
                source = self._add_rest(path, reader, content, earlier)
                self._report(reader)
        except NoData as error:  # A log that has just been rotated must not hold up the other files.
            self._empty = error
            self._note("empty", path.name)
            return b""
        if _fingerprint(path) != before:
            # Which bytes the rows came from is unknown, but they are among those that the file has now.
            now = repeats.digest_bytes(path, self._options, [content.size])
            if now.beginnings.get(content.size) != content.value():
                raise Error(f"{path} was rewritten while it was being read. Nothing was added; add it again.")
            source = source._replace(bytes_digest=now.value(), bytes_size=now.size, whole=False)
        repeats.remember(db, source)
        return source.rows_digest

    def _add_rest(self, path: Path, reader: Reader, content: Digest, earlier: Source | None) -> Source:
        """Add the rows that come after those of the longest earlier file with which this one begins."""
        batches = self._batches(reader)
        first = next(batches)
        batches = chain([first], batches)
        if candidates := repeats.alike(self._change.db, first, earlier.rows if earlier else 0):
            earlier = repeats.by_rows(candidates, batches) or earlier
            batches = self._batches(reader)
            if not earlier:
                self._note("rewritten", path.name)
        digest, position = Digest(), 0
        for rows in batches:
            digest.update(repeats.encode(rows))
            known = max(earlier.rows - position, 0) if earlier else 0
            if earlier and 0 < known <= rows.height and self._uncut(path, earlier, rows.head(known)):
                known -= 1
            self._done.already_there += min(known, rows.height)
            self._append(rows.slice(known))
            position += rows.height
        head, last = repeats.head_of(first), repeats.last_of(rows)
        return Source(content.value(), content.size, head, digest.value(), digest.size, position, last)

    def _uncut(self, path: Path, earlier: Source, rows: pl.DataFrame) -> bool:
        """If the earlier file's last row now reads differently, it was caught mid-write: take it out."""
        if earlier.last in (None, repeats.last_of(rows)):
            return False
        cut = repeats.row_from(str(earlier.last), rows.schema)
        if self._change.remove(cut):
            self._ids.forget(cut)
            self._note("completed", path.name)
        repeats.remember(self._change.db, earlier._replace(rows=earlier.rows - 1, last=None))
        return True

    def _batches(self, reader: Reader) -> Iterator[pl.DataFrame]:
        for batch in reader.batches():
            if self._id is not None:
                own = columns.admit(Facts(), reader, batch)
                self._id_header = columns.require(own, self._id, "id").casefold()
            columns.admit(self._change.facts, reader, batch)
            if batch.height:
                yield columns.to_stored(batch, reader.kind)

    def _append(self, rows: pl.DataFrame) -> None:
        given = rows.height
        if self._id is not None:
            rows = self._ids.unseen(rows, self._id_header)
        self._change.append(rows)
        self._done.added += rows.height
        self._done.already_there += given - rows.height

    def _note(self, kind: str, subject: str) -> None:
        self._done.notes.append(Note(kind, *(text.format(subject) for text in _NOTES[kind])))

    def _report(self, reader: Reader) -> None:
        reading = reader.reading()
        self._done.skipped += reading.skipped
        self._done.columns = reading.columns
        self._done.notes += [note for note in reading.notes if note not in self._done.notes]
