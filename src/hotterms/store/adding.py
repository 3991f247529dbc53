"""Adds sources to a store: all their new rows, or none."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import chain
from pathlib import Path
from typing import Any

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.model.findings import Span
from hotterms.model.messages import Message, Note, listed
from hotterms.options import Options
from hotterms.reading import Input, Reader, is_database, open_source
from hotterms.reading.columns import Remembered, named_columns
from hotterms.reading.paths import as_paths, find_files, split_source
from hotterms.reading.raw import by_program
from hotterms.store import catalog, columns, datafiles, digests
from hotterms.store.catalog import is_store
from hotterms.store.digests import Digest, Source
from hotterms.store.ids import Ids
from hotterms.store.repairs import DAY, Repairs
from hotterms.store.tombstones import Tombstones
from hotterms.store.transaction import Transaction, begin
from hotterms.support import progress
from hotterms.tables.fingerprints import instants
from hotterms.tables.overlaps import KNOWN, Overlaps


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


def add(folder: Path, source: Any, options: Options, key: str | None, restore: bool) -> Added:
    if store := next(filter(is_store, as_paths(source) or ()), None):
        raise Error("store.store_as_source", store=store)
    sources = split_source(source)
    # Shortest first, so that a file's earlier state is known when its grown state comes.
    files = sorted(filter(_is_file, sources), key=lambda file: file.stat().st_size)
    if inside := [file for file in files if folder.resolve() in file.resolve().parents]:
        raise Error("store.source_inside", path=inside[0])
    with ExitStack() as stack:
        left_out = find_files([path for path in as_paths(source) or () if Path(path).is_dir()], stack)[1]
        remembered = _remembered(folder)
        # Opened before the lock is taken: a pipe may be slow to end.
        others = [each for each in sources if not _is_file(each)]
        try:
            streams = [stack.enter_context(_open(each, options, remembered)) for each in others]
        except NoData:
            if len(sources) == 1 and _is_database(source) and is_store(folder):  # A query for new rows may find none.
                return Added()
            raise
        transaction = stack.enter_context(begin(folder))
        adding = _Adding(transaction, options, remembered, restore, len(sources), Added(notes=left_out))
        digests = [*map(adding.add_file, files), *map(adding.add_stream, streams, map(_is_database, others))]
        done = adding.finish()
        if key is not None and _is_repeat(transaction, key, b"".join(digests)):
            return Added(0, done.added + done.already_there, done.skipped, done.columns)
        transaction.commit()
        return done


def _remembered(folder: Path) -> Remembered:
    if not is_store(folder):
        return {}
    with catalog.reading(folder) as db:
        return catalog.load_metadata(db).headers


def _open(source: Any, options: Options, remembered: Remembered) -> AbstractContextManager[Reader]:
    """Authors are stored even where they are not to be used, so that a file's rows are always the same."""
    return open_source(source, replace(options, author=options.author or None), others=True, remembered=remembered)


def _is_file(source: object) -> bool:
    """Only a regular file can be recognised again. A pipe is like a frame."""
    return isinstance(source, Path) and source.is_file() and not is_database(source)


def _is_database(source: object) -> bool:
    return any(map(is_database, as_paths(source) or ()))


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

    def __init__(
        self,
        transaction: Transaction,
        options: Options,
        remembered: Remembered,
        restore: bool,
        sources: int,
        done: Added,
    ) -> None:
        self._transaction, self._options, self._remembered = transaction, options, remembered
        self._restore, self._sources_left, self._done = restore, sources, done
        self._ids, self._id_header = Ids(transaction), ""
        self._overlaps = Overlaps(options.overlap, self._stored)
        self._repairs = Repairs(transaction, self._ids)
        self._tombstones, self._forgotten = Tombstones(transaction), 0
        self._read: list[Source] = []
        self._left_pruned = False
        self._empty_files: list[str] = []
        self._empty: NoData | None = None
        if restore:
            self._repairs.damaged_days(None, None)

    def finish(self) -> Added:
        transaction, done = self._transaction, self._done
        if self._empty and not done.added + done.already_there:
            raise self._empty
        if empty := self._empty_files:  # A Slack export has one for each day on which someone only joined.
            done.notes.append(Note("store.empty", source=empty[0] if len(empty) == 1 else listed(empty, 3)))
        self._remember_choices()
        done.notes += self._repairs.finish()
        for source in self._read:  # They have given what they had.
            digests.remember(transaction.db, source)
        if self._left_pruned and not done.added:
            done.notes.append(Note("store.pruned", day=transaction.metadata.pruned_before))
        done.notes = by_program(done.notes)
        if self._forgotten:
            done.notes.append(Note("store.stay_forgotten", rows=self._forgotten))
        self._ids.save()
        return done

    def add_stream(self, reader: Reader, is_database: bool) -> bytes:
        """A database gives its old rows again, as a later export of the same data does."""
        self._sources_left -= 1
        digest = Digest()

        def digested() -> Iterator[pl.DataFrame]:
            for rows in self._batches(reader):
                digest.update(digests.encode(rows))
                yield rows

        self._append(reader, digested(), is_stream=not (self._restore or is_database), again=self._restore)
        self._report(reader)
        return digest.value()

    def add_file(self, path: Path) -> bytes:
        self._sources_left -= 1
        db, before = self._transaction.db, _file_state(path)
        progress.say(Message("store.adding", source=path.name))
        content = digests.digest_bytes(path, self._options, digests.byte_sizes(db))
        earlier = digests.by_bytes(db, content)
        unchanged = earlier and earlier.whole and earlier.bytes_size == content.size
        if earlier and unchanged and self._lacking(earlier) is None:
            self._done.already_there += earlier.rows
            return earlier.rows_digest
        try:
            with _open(path, self._options, self._remembered) as reader:
                source = self._add_rest(reader, content, earlier)
                self._report(reader)
        except NoData as error:  # A log that has just been rotated must not hold up the other files.
            self._empty = error
            self._empty_files.append(path.name)
            return b""
        if _file_state(path) != before:
            # Which bytes the rows came from is unknown, but they are among those that the file has now.
            now = digests.digest_bytes(path, self._options, [content.size])
            if now.prefixes.get(content.size) != content.value():
                raise Error("store.changed_while_read", path=path)
            source = source._replace(bytes_digest=now.value(), bytes_size=now.size, whole=False)
        digests.remember(db, source)
        self._read.append(source)
        return source.rows_digest

    def _add_rest(self, reader: Reader, content: Digest, earlier: Source | None) -> Source:
        """Add what comes after the rows of the longest earlier file with which this one begins, and what those lost."""
        db, batches = self._transaction.db, self._batches(reader)
        first = next(batches)
        batches = chain([first], batches)
        if candidates := digests.with_same_head(db, first, earlier.rows if earlier else 0):
            earlier = digests.by_rows(candidates, batches) or earlier
            batches = self._batches(reader)
        if earlier and (lacking := self._lacking(earlier)) is not None:
            self._add_again(reader, earlier, lacking)
            earlier = earlier._replace(damaged=False, pruned=earlier.pruned and not self._restore)
            digests.remember(db, earlier)
            batches = self._batches(reader)
        summary = digests.Summary()

        def marked() -> Iterator[pl.DataFrame]:
            for rows in batches:
                known = max(earlier.rows - summary.rows, 0) if earlier else 0
                summary.update(rows)
                ends_here = 0 < known <= rows.height
                if earlier and ends_here and earlier.last not in (None, digests.last_of(rows.head(known))):
                    yield self._remove_cut_row(reader, earlier).with_columns(pl.lit(True).alias(KNOWN))
                    known -= 1
                self._done.already_there += min(known, rows.height)
                yield rows.head(known).with_columns(pl.lit(True).alias(KNOWN))
                yield rows.slice(known)

        self._append(reader, marked(), again=self._restore and not earlier)
        return summary.source(content)._replace(pruned=bool(earlier and earlier.pruned))

    def _lacking(self, earlier: Source) -> pl.Expr | None:
        """Which of an earlier file's rows the store may have lost and wants back, if any."""
        metadata = self._transaction.metadata
        days = self._repairs.damaged_days(earlier.first_day, earlier.last_day)
        days |= set(metadata.lost if earlier.damaged else ())
        self._left_pruned |= bool(earlier.pruned) and not self._restore
        if self._restore and earlier.pruned:
            return DAY.is_in(list(days)) | (pl.lit(metadata.pruned_before) > DAY)
        return DAY.is_in(list(days)) if days else None

    def _add_again(self, reader: Reader, earlier: Source, lacking: pl.Expr) -> None:
        def wanted() -> Iterator[pl.DataFrame]:
            left = earlier.rows
            for rows in self._batches(reader):
                known = rows.head(left)
                left -= known.height
                # A last row that was cut, and now reads differently, is added with the rest.
                is_cut = known.height and not left and earlier.last not in (None, digests.last_of(known))
                known = (known.head(-1) if is_cut else known).filter(lacking)
                self._done.already_there -= known.height  # They are counted again with the rest.
                yield known

        self._append(reader, wanted(), again=True)

    def _remove_cut_row(self, reader: Reader, earlier: Source) -> pl.DataFrame:
        """The earlier file's last row now reads differently, so it was caught mid-write. Returns it, if it was kept."""
        transaction = self._transaction
        digests.remember(transaction.db, shortened := earlier._replace(rows=earlier.rows - 1, last=None))
        self._read = [shortened if each.bytes_digest == earlier.bytes_digest else each for each in self._read]
        if (cut := transaction.remove(str(earlier.last))) is None:
            return columns.empty(reader.kind)
        self._ids.forget(cut)
        self._done.notes.append(Note("store.completed", source=reader.name))
        return columns.with_identity(cut, transaction.metadata)

    def _batches(self, reader: Reader) -> Iterator[pl.DataFrame]:
        for batch in reader.batches():
            self._id_header = str(reader.id).casefold()
            columns.record_headers(self._transaction.metadata, reader, batch)
            if batch.height:
                yield columns.to_stored(batch, reader.kind)

    def _append(
        self, reader: Reader, batches: Iterable[pl.DataFrame], *, is_stream: bool = False, again: bool = False
    ) -> None:
        """Store the rows that are new. With `again`, they have come before, and the store may have lost them."""

        def counted() -> Iterator[pl.DataFrame]:
            for rows in filter(len, batches):
                if KNOWN not in rows.columns:
                    self._done.already_there += rows.height
                    if again:
                        self._repairs.expect(set(rows.select(DAY.unique()).to_series()))
                    kept = self._tombstones.without_forgotten(rows)
                    self._forgotten += rows.height - kept.height
                    rows = kept
                if rows.height:
                    yield rows

        new: Iterator[pl.DataFrame]
        if self._options.id is not None:
            new = (self._ids.unseen(rows, self._id_header) for rows in counted() if KNOWN not in rows.columns)
        elif is_stream and not (reader.id or self._options.overlap):
            new = counted()
        else:
            source, last = Input(reader.name, counted(), reader.numbered), not (self._sources_left or again)
            new = self._overlaps.new_rows(source, last=last, by_id_only=is_stream, known=again)
        for rows in new:
            self._transaction.append(columns.without_identity(rows))
            self._done.added += rows.height
            self._done.already_there -= rows.height
            if again:
                self._repairs.regain(rows)

    def _stored(self, span: Span) -> Iterator[pl.DataFrame]:
        """The rows from before this add whose instants are in the span."""
        transaction, day = self._transaction, timedelta(days=1)
        files = transaction.sound_files(
            "day BETWEEN ? AND ?", *(str(each.date()) for each in (span.start - day, span.end + day))
        )
        slots = datafiles.slots_of(files)
        first, last = (instants(slots.select("offset", time=end)) for end in ("first", "last"))
        for index in slots["file"].filter((first < span.end) & (last >= span.start)).unique():
            rows = datafiles.read(transaction.folder, [files[index]]).collect()
            rows = rows.filter(instants(rows).is_between(*span, closed="left"))
            yield columns.with_identity(rows, transaction.metadata)

    def _report(self, reader: Reader) -> None:
        reading = reader.reading()
        self._done.skipped += reading.skipped
        self._done.columns = reading.columns
        self._done.notes += reading.notes

    def _remember_choices(self) -> None:
        """The columns that this add named are those of later adds, and its choice of authors that of rankings."""
        metadata, author = self._transaction.metadata, self._options.author
        before = repr(metadata)
        for role, names in named_columns(self._options).items():
            if names and role in ("author", "id"):  # These may be new for a file that is not read again.
                columns.prefer(metadata, role, columns.require(metadata, names[0], role))
            elif names and role in self._done.columns:
                columns.prefer(metadata, role, self._done.columns[role])
        if author is not None:
            metadata.author_named, metadata.no_author = bool(author), not author
        if metadata.no_author:
            self._done.columns.pop("author", None)
        self._transaction.changed |= repr(metadata) != before
