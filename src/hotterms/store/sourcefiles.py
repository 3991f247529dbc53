"""Adds files that may have been added before: grown since, caught mid-write then, or with rows that the store lost."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.model.messages import Message, Note
from hotterms.reading import Reader
from hotterms.reading.columns import Remembered
from hotterms.store import columns, digests
from hotterms.store.appending import Appender, open_to_add
from hotterms.store.digests import Digest, Source
from hotterms.store.repairs import DAY
from hotterms.support import progress
from hotterms.tables.overlaps import KNOWN


class SourceFiles:
    """The files of one add."""

    def __init__(self, appender: Appender, remembered: Remembered, restore: bool) -> None:
        self._appender, self._remembered, self._restore = appender, remembered, restore
        self._transaction, self._options, self._done = appender.transaction, appender.options, appender.done
        self.sources: list[Source] = []
        """Those that were read."""
        self.left_pruned = False
        """Whether any has rows that a prune took, and that stay out."""
        self.empty_files: list[str] = []
        self.empty: NoData | None = None
        """What the last of those raised."""

    def add(self, path: Path) -> bytes:
        """Returns the digest of the file's rows."""
        self._appender.begin_source()
        db, before = self._transaction.db, _file_state(path)
        progress.say(Message("store.adding", source=path.name))
        content = digests.digest_bytes(path, self._options, digests.byte_sizes(db))
        earlier = digests.by_bytes(db, content)
        unchanged = earlier if earlier and earlier.covers(content) else None
        if unchanged and self._lacking(unchanged) is None:
            self._done.already_there += unchanged.rows
            return unchanged.rows_digest
        try:
            with open_to_add(path, self._options, self._remembered) as reader:
                source = self._add_rest(reader, content, earlier)
                self._appender.report(reader)
        except NoData as error:  # A log that has just been rotated must not hold up the other files.
            self.empty = error
            self.empty_files.append(path.name)
            return b""
        if _file_state(path) != before:
            # Which bytes the rows came from is unknown, but they are among those that the file has now.
            now = digests.digest_bytes(path, self._options, [content.size])
            if now.prefixes.get(content.size) != content.value():
                raise Error("store.changed_while_read", path=path)
            source = source._replace(bytes_digest=now.value(), bytes_size=now.size, whole=False)
        digests.remember(db, source)
        self.sources.append(source)
        return source.rows_digest

    def _add_rest(self, reader: Reader, content: Digest, earlier: Source | None) -> Source:
        """Add what comes after the rows of the longest earlier file with which this one begins, and what those lost."""
        db, batches = self._transaction.db, self._appender.batches(reader)
        first = next(batches)
        batches = chain([first], batches)
        if candidates := digests.with_same_head(db, first, earlier.rows if earlier else 0):
            earlier = digests.by_rows(candidates, batches) or earlier
            batches = self._appender.batches(reader)
        if earlier and (lacking := self._lacking(earlier)) is not None:
            self._add_again(reader, earlier, lacking)
            earlier = earlier._replace(damaged=False, pruned=earlier.pruned and not self._restore)
            digests.remember(db, earlier)
            batches = self._appender.batches(reader)
        summary = digests.Summary()

        def marked() -> Iterator[pl.DataFrame]:
            for rows in batches:
                known = max(earlier.rows - summary.rows, 0) if earlier else 0
                summary.update(rows)
                ending = earlier if earlier and 0 < known <= rows.height else None
                if ending and ending.was_cut(rows.head(known)):
                    yield self._remove_cut_row(reader, ending).with_columns(pl.lit(True).alias(KNOWN))
                    known -= 1
                self._done.already_there += min(known, rows.height)
                yield rows.head(known).with_columns(pl.lit(True).alias(KNOWN))
                yield rows.slice(known)

        self._appender.append(reader, marked(), again=self._restore and not earlier)
        return summary.source(content)._replace(pruned=bool(earlier and earlier.pruned))

    def _lacking(self, earlier: Source) -> pl.Expr | None:
        """Which of an earlier file's rows the store may have lost and wants back, if any."""
        metadata = self._transaction.metadata
        days = self._appender.repairs.damaged_days(earlier.first_day, earlier.last_day)
        days |= set(metadata.lost if earlier.damaged else ())
        self.left_pruned |= bool(earlier.pruned) and not self._restore
        if self._restore and earlier.pruned:
            return DAY.is_in(list(days)) | (pl.lit(metadata.pruned_before) > DAY)
        return DAY.is_in(list(days)) if days else None

    def _add_again(self, reader: Reader, earlier: Source, lacking: pl.Expr) -> None:
        def wanted() -> Iterator[pl.DataFrame]:
            left = earlier.rows
            for rows in self._appender.batches(reader):
                known = rows.head(left)
                left -= known.height
                # A last row that was cut, and now reads differently, is added with the rest.
                is_cut = known.height and not left and earlier.was_cut(known)
                known = (known.head(-1) if is_cut else known).filter(lacking)
                self._done.already_there -= known.height  # They are counted again with the rest.
                yield known

        self._appender.append(reader, wanted(), again=True)

    def _remove_cut_row(self, reader: Reader, earlier: Source) -> pl.DataFrame:
        """The earlier file's last row now reads differently, so it was caught mid-write. Returns it, if it was kept."""
        transaction = self._transaction
        digests.remember(transaction.db, shortened := earlier._replace(rows=earlier.rows - 1, last=None))
        self.sources = [shortened if each.bytes_digest == earlier.bytes_digest else each for each in self.sources]
        if (cut := transaction.remove(str(earlier.last))) is None:
            return columns.empty(reader.kind)
        self._appender.ids.forget(cut)
        self._done.notes.append(Note("store.completed", source=reader.name))
        return columns.with_identity(cut, transaction.metadata)


def _file_state(path: Path) -> tuple[int, int, int]:
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
