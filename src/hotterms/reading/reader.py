"""A source's rows in batches, with an account of those that can't be used."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.model.findings import Kind, Reading
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.reading.cells import counts_of, times_of, word_for, words_of
from hotterms.reading.columns import Remembered, choose_identity, choose_roles
from hotterms.reading.filenames import FILE
from hotterms.reading.headers import find_header
from hotterms.reading.layout import is_row
from hotterms.reading.raw import Chunk, Name, RawTable, Roles, as_text, notes_of, reading_errors
from hotterms.reading.times import Proof, Times, find_proof, why_unusable
from hotterms.support import progress
from hotterms.support.threads import ahead

MOST_SKIPPED = 0.05


@dataclass
class Tally:
    rows: int = 0
    skipped: int = 0
    kept: int = 0
    example: tuple[Name, Message, Message] | None = None
    """The first skipped row's source, location and fault."""

    def merge(self, later: "Tally") -> "Tally":
        example = self.example or later.example
        return Tally(self.rows + later.rows, self.skipped + later.skipped, self.kept + later.kept, example)


class Input(NamedTuple):
    """The rows of one file or frame."""

    name: Name
    batches: Iterator[pl.DataFrame]
    numbered: bool = False
    """Whether its ids may be mere row numbers."""


class Reader:
    """Batches have `time`, `text` or `term`, and where used `offset`, `count`, `author`, `group` and `id`.

    Those that may be compared with other files' (there are several, or `others` is set) can also have `origin`.
    Each column that a condition tests, but for that of the times, is there as text, named "cell:<its name>".
    """

    def __init__(
        self,
        name: Name,
        tables: list[RawTable],
        options: Options,
        others: bool,
        notes: list[Note] | None = None,
        remembered: Remembered | None = None,
    ) -> None:
        self.name, self._options, self._notes, self._tally = name, options, notes or [], Tally()
        self._tables = [
            (table, choose_roles(table, options, remembered)) for table in tables if not table.sample.is_empty()
        ]
        if not self._tables:
            raise self._no_rows()
        first, roles = self._tables[0]
        self.kind: Kind = roles.kind
        self.columns = roles.by_role()
        self.files: list[str] = []
        self.by_file = False
        """Whether each file is a source of its own, with its name in the column `file`."""
        self._others: dict[str, None] = {}
        for table, roles in self._tables:
            if roles.kind != self.kind:
                raise Error(
                    "columns.mixed_kinds",
                    first=first.name,
                    first_kind=Message(f"store.{self.kind}_rows"),
                    other=table.name,
                    other_kind=Message(f"store.{roles.kind}_rows"),
                )
            self.columns |= {role: name for role, name in roles.by_role().items() if role not in self.columns}
            if others:
                self._others |= {name: None for name in table.sample.columns if name not in roles.headers()}
        for table, roles in self._tables:
            if roles.by_role() != self.columns:
                self._notes.append(Note("columns.differ", source=table.name, headers=roles.headers()))
                break
        self._tested = [_tested(table, roles, options) for table, roles in self._tables]
        self._identities = [choose_identity(table, options, roles, remembered) for table, roles in self._tables]
        compared, shows_ids = others or len(self._tables) > 1, self.kind == "text" or options.id is not None
        ids = [each.id for each in self._identities if each.id]
        self._has_ids = bool(ids) and (compared or shows_ids)
        self._has_origins = compared and any(each.origin for each in self._identities)
        self.id = next(iter(ids), None)
        """The header of the ids, also where a term log has no use for them but to compare files."""
        if self.id and shows_ids:
            self.columns["id"] = self.id

    def __len__(self) -> int:
        """How many files have rows."""
        return len(self._tables)

    @property
    def is_slow(self) -> bool:
        return any(table.is_slow for table, _ in self._tables)

    def some_words(self) -> pl.Series:
        table, roles = self._tables[0]
        return as_text(table.sample[roles.words[0]])

    @property
    def numbered(self) -> bool:
        return any(each.numbered for each in self._identities)

    def batches(self) -> Iterator[pl.DataFrame]:
        """One pass over the rows. Too many unusable ones, or none at all, are an error at its end."""
        for each in self.inputs():
            yield from each.batches

    def inputs(self) -> Iterator[Input]:
        """The same pass, file by file."""
        tally = Tally()
        own_proof = cache(self.proof_in)
        for index, (table, _) in enumerate(self._tables):
            batches = self.batches_in(index, partial(self._proof_for, index, own_proof), tally)
            yield Input(table.name, batches, self._identities[index].numbered)
        self.conclude(tally)

    def headers_in(self, index: int) -> list[str]:
        """The columns of one table that a pass reads."""
        table, roles = self._tables[index]
        others = [name for name in table.sample.columns if name in self._others] + [*self._tested[index].values()]
        return list(dict.fromkeys(filter(None, [*roles.headers(), *self._identifying(index).values(), *others])))

    def _identifying(self, index: int) -> dict[str, str | None]:
        id, origin, _ = self._identities[index]
        return ({"id": id} if self._has_ids else {}) | ({"origin": origin} if self._has_origins else {})

    def batches_in(self, index: int, prove: Callable[[], Proof | None], tally: Tally) -> Iterator[pl.DataFrame]:
        """One table's share of a pass."""
        table, roles = self._tables[index]
        progress.say(Message("files.reading", source=table.name))
        times = Times(self._options, table.name, prove)
        with reading_errors(table.name):
            overlapped: Callable[[Any], Iterator[Any]] = ahead if table.is_slow else iter
            chunks = overlapped(table.chunks(roles, self.headers_in(index)))
            filled = (chunk for chunk in chunks if not chunk.cells.is_empty())
            for batch in overlapped(self._batch(index, chunk, times, tally) for chunk in filled):
                tally.kept += batch.height
                if not batch.is_empty():
                    yield batch

    def conclude(self, tally: Tally) -> None:
        """End a pass."""
        self._tally = tally
        if tally.skipped > MOST_SKIPPED * tally.rows and not (self._options.allow_skipped and tally.kept):
            roles = self._tables[0][1]
            key = "columns.many_skipped" if tally.kept else "columns.all_skipped"
            raise Error(key, skipped=self._skipped(), headers=roles.time + roles.words, kind=self.kind)
        if not tally.kept:
            raise self._no_rows()

    def reading(self) -> Reading:
        """What the last full pass read."""
        notes = self._notes + notes_of(table for table, _ in self._tables)
        if self._tally.skipped:
            notes.append(self._skipped())
        return Reading(self.kind, self.columns, self._tally.rows, self._tally.skipped, None, notes, self.files)

    def _batch(self, index: int, chunk: Chunk, times: Times, tally: Tally) -> pl.DataFrame:
        (table, roles), cells = self._tables[index], chunk.cells
        rows = times.parse(times_of(cells, roles)).to_dict()
        rows[self.kind] = words = words_of(table, chunk, roles)
        usable = words != ""
        if words.has_nulls() or rows["time"].has_nulls():
            usable = usable.fill_null(False) & rows["time"].is_not_null()
        tally.rows += cells.height
        if not usable.all():
            self._count_unusable(table, roles, chunk, ~usable, rows, tally)

        def text(header: str | None) -> pl.Series:
            if header is None or header not in cells:
                return words.clear(cells.height)
            return as_text(cells[header]).str.strip_chars()

        if "count" in self.columns:
            rows["count"] = counts_of(table, chunk, roles.count, usable, is_named=bool(self._options.count))
            usable &= rows["count"] > 0
        labels = ({"author": roles.author} if "author" in self.columns else {}) | self._identifying(index)
        for name, header in labels.items():
            values = text(header)
            rows[name] = values.set(values == "", None)
        if "by" in self.columns:
            rows["group"] = text(roles.by).fill_null("")
        rows |= {f"other:{name}": text(None if name in roles.headers() else name) for name in self._others}
        rows |= {f"cell:{name}": text(header) for name, header in self._tested[index].items()}
        batch = pl.DataFrame(rows)
        if not usable.all():
            batch = batch.filter(usable)
        return batch.drop("offset") if "offset" in rows and batch["offset"].count() == 0 else batch

    def _count_unusable(
        self,
        table: RawTable,
        roles: Roles,
        chunk: Chunk,
        unusable: pl.Series,
        rows: Mapping[str, pl.Series],
        tally: Tally,
    ) -> None:
        """Blank rows, comments, totals and a repeated header are no rows. The rest are skipped."""
        skipped = unusable.arg_true()
        cells = chunk.cells[skipped].drop([FILE] * self.by_file, strict=False)
        if table.has_blank_rows:
            texts = {each.name: as_text(each).str.strip_chars(" \t\r\n\0\x1a\xa0\u3000\ufeff") for each in cells}
            filled = pl.DataFrame(texts).select(is_row(list(texts), roles)).to_series()
            skipped = skipped.filter(filled & texts[roles.time[0]].ne_missing(roles.time[0]))
        tally.rows -= cells.height - len(skipped)
        if len(skipped) and not tally.skipped:
            row = skipped[0]
            value = (as_text(times_of(chunk.cells[row], roles)).item() or "").strip()
            if rows["time"].is_not_null()[row]:
                fault = Message("columns.no_words", kind=word_for(self.kind))
            else:
                fault = why_unusable(value) if value else Message("columns.no_time")
            tally.example = (table.name, chunk.locate(row), fault)
        tally.skipped += len(skipped)

    def _skipped(self) -> Note:
        assert self._tally.example
        skipped, rows, (source, location, fault) = self._tally.skipped, self._tally.rows, self._tally.example
        return Note(
            "columns.skipped",
            skipped=skipped,
            rows=rows,
            share=skipped / rows,
            kind=word_for(self.kind),
            source=source,
            location=location,
            fault=fault,
        )

    def _no_rows(self) -> Error:
        return NoData("columns.no_rows", source=self.name)

    def proof_in(self, index: int) -> Proof | None:
        table, roles = self._tables[index]
        return find_proof(times_of(chunk.cells, roles) for chunk in table.chunks(roles, roles.time))

    def _proof_for(self, index: int, own_proof: Callable[[int], Proof | None]) -> Proof | None:
        """A file's own dates settle its order of day and month; else the other files', if they agree."""
        proof = own_proof(index)
        orders = dict([proof] if proof else filter(None, map(own_proof, range(len(self._tables)))))
        return orders.popitem() if len(orders) == 1 else None


def _tested(table: RawTable, roles: Roles, options: Options) -> dict[str, str]:
    """The header of each column that a condition names."""
    found, headers = {}, table.sample.columns
    for name, option in options.tested_columns().items():
        if (header := find_header(name, headers)) is None:
            raise Error("columns.missing", source=table.name, name=name, headers=headers, role=option)
        if header != roles.time[0]:
            found[name] = header
    return found
