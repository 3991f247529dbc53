"""Adds sources to a store: all their new rows, or none."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.model.messages import Note, listed
from hotterms.options import Options
from hotterms.reading import Reader, is_database
from hotterms.reading.columns import Remembered, named_columns
from hotterms.reading.paths import as_paths, find_files, split_source
from hotterms.reading.raw import by_program
from hotterms.store import catalog, columns, digests
from hotterms.store.appending import Added, Appender, open_to_add
from hotterms.store.catalog import is_store
from hotterms.store.digests import Digest
from hotterms.store.sourcefiles import SourceFiles
from hotterms.store.transaction import Transaction, begin


class KeyReused(Error):
    """An idempotency key comes a second time with other rows."""


def add(folder: Path, source: Any, options: Options, key: str | None, restore: bool) -> Added:
    if folder.is_file():  # Before the sources are looked at, since the two may have been swapped.
        raise Error("store.is_a_file", folder=folder)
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
            streams = [stack.enter_context(open_to_add(each, options, remembered)) for each in others]
        except NoData:
            is_lone_query = len(sources) == 1 and _is_database(source)
            if is_lone_query and is_store(folder):  # A query for new rows may find none.
                return Added()
            raise
        transaction = stack.enter_context(begin(folder))
        appender = Appender(transaction, options, len(sources), Added(notes=left_out))
        if restore:
            appender.repairs.damaged_days(None, None)
        source_files = SourceFiles(appender, remembered, restore)
        contents = list(map(source_files.add, files))
        for reader, each in zip(streams, others, strict=True):
            contents.append(_add_stream(appender, reader, is_database=_is_database(each), restore=restore))
        done = _finish(appender, source_files)
        if key is not None and _is_repeat(transaction, key, b"".join(contents)):
            return Added(0, done.added + done.already_there, done.skipped, done.columns)
        transaction.commit()
        return done


def _remembered(folder: Path) -> Remembered:
    if not is_store(folder):
        return {}
    with catalog.reading(folder) as db:
        return catalog.load_metadata(db).headers


def _is_file(source: object) -> bool:
    """Only a regular file can be recognised again. A pipe is like a frame."""
    return isinstance(source, Path) and source.is_file() and not is_database(source)


def _is_database(source: object) -> bool:
    return any(map(is_database, as_paths(source) or ()))


def _is_repeat(transaction: Transaction, key: str, content: bytes) -> bool:
    name, digest = (hashlib.sha256(each).digest() for each in (key.encode(errors="surrogatepass"), content))
    if transaction.db.execute("INSERT OR IGNORE INTO keys VALUES (?, ?)", (name, digest)).rowcount:
        return False
    if transaction.db.execute("SELECT digest FROM keys WHERE key = ?", (name,)).fetchone() != (digest,):
        raise KeyReused("store.key_reused", value=key)
    return True


def _add_stream(appender: Appender, reader: Reader, *, is_database: bool, restore: bool) -> bytes:
    """Returns the digest of its rows. A database gives its old rows again, as a later export of the same data does."""
    appender.begin_source()
    digest = Digest()

    def digested() -> Iterator[pl.DataFrame]:
        for rows in appender.batches(reader):
            digest.update(digests.encode(rows))
            yield rows

    appender.append(reader, digested(), is_stream=not (restore or is_database), again=restore)
    appender.report(reader)
    return digest.value()


def _finish(appender: Appender, files: SourceFiles) -> Added:
    transaction, done = appender.transaction, appender.done
    if files.empty and not done.added + done.already_there:
        raise files.empty
    if empty := files.empty_files:  # A Slack export has one for each day on which someone only joined.
        done.notes.append(Note("store.empty", source=empty[0] if len(empty) == 1 else listed(empty, 3)))
    _remember_choices(transaction, appender.options, done)
    done.notes += appender.repairs.finish()
    for source in files.sources:  # They have given what they had.
        digests.remember(transaction.db, source)
    if files.left_pruned and not done.added:
        done.notes.append(Note("store.pruned", day=transaction.metadata.pruned_before))
    done.notes = by_program(done.notes)
    if appender.forgotten:
        done.notes.append(Note("store.stay_forgotten", rows=appender.forgotten))
    appender.ids.save()
    return done


def _remember_choices(transaction: Transaction, options: Options, done: Added) -> None:
    """The columns that this add named are those of later adds, and its choice of authors that of rankings."""
    metadata, author = transaction.metadata, options.author
    before = repr(metadata)
    for role, names in named_columns(options).items():
        if names and role in ("author", "id"):  # These may be new for a file that is not read again.
            columns.prefer(metadata, role, columns.require(metadata, names[0], role))
        elif names and role in done.columns:
            columns.prefer(metadata, role, done.columns[role])
    if author is not None:
        metadata.author_named, metadata.no_author = bool(author), not author
    if metadata.no_author:
        done.columns.pop("author", None)
    transaction.changed |= repr(metadata) != before
