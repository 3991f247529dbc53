"""Counting in a term log."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Protocol, cast, runtime_checkable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hotterms.model.findings import Baseline, Group, Span
from hotterms.reading.words import Words
from hotterms.support.arrays import Ints
from hotterms.support.cache import Cache
from hotterms.support.threads import in_threads
from hotterms.tables.plans import Plan
from hotterms.tables.table import Table, earliest, identity, in_order

_FEW = 1_000
"""Python goes through so many terms in the time that Polars takes to start a query."""


class Sums(NamedTuple):
    """The window's terms, with their counts there and in each baseline."""

    terms: pl.Series
    window: Ints
    baselines: dict[Baseline, Ints]
    absent: tuple[Ints, Ints]
    """Of the terms that only the history has: each count that occurs, and how many have it."""


class LogCounts(Protocol):
    """One group's counts in some spans."""

    voices: Ints

    def series(self, terms: list[str]) -> Ints:
        """Their counts, with a row for each span."""

    def sums(self, plan: Plan) -> Sums:
        """The spans must be the plan's."""


class Log(Protocol):
    def prepare(self, spans: Sequence[Span], *, often: bool) -> None:
        """These spans are asked for next: once, or `often`, which makes their counts worth keeping."""

    def count(self, spans: Sequence[Span]) -> Mapping[Group, LogCounts]:
        """The groups that have rows in any of the spans."""

    def first_seen(self, terms: list[str], span: Span) -> Mapping[Group, Mapping[str, datetime]]:
        """The time of each term's first row in the span."""


@runtime_checkable
class Counting(Protocol):
    """A table that may have a quicker way to a span's counts than through its rows."""

    def counted(self, span: Span) -> list[pl.DataFrame] | None:
        """Results of `count_terms` that add up to that of the span's rows."""


def with_merges(rows: pl.DataFrame, words: Words) -> pl.DataFrame:
    if not words.merge:
        return rows
    names = {spelling: group[0] for group in words.merge for spelling in group}
    return rows.with_columns(pl.col("term").cast(pl.String).replace(names))


def count_terms(rows: pl.DataFrame) -> pl.DataFrame:
    """Each term's `count` in each span and group. An author counts once; each row without one counts."""
    keys = [name for name in ("group", "span", "term") if name in rows.columns]
    if _are_bare_numbers(rows):
        return _count_numbers(rows["term"].to_numpy())
    weight = pl.col("count") if "count" in rows.columns else pl.lit(1)
    count = weight.sum() if "count" in rows.columns else pl.len()
    if "author" in rows.columns:
        author = pl.col("author")
        count = author.drop_nulls().n_unique() + (author.is_null() * weight).sum()
    return rows.group_by(keys).agg(count=count.cast(pl.Int64))


def _are_bare_numbers(rows: pl.DataFrame) -> bool:
    return rows["term"].dtype == pl.UInt32 and {*rows.columns} <= {"time", "term"}


def _count_numbers(terms: Any) -> pl.DataFrame:
    """NumPy sorts them several times faster than Polars groups them."""
    numbers, counts = np.unique(terms, return_counts=True)
    return pl.DataFrame({"term": numbers, "count": counts.astype(np.int64, copy=False)})


def first_rows(rows: pl.DataFrame, terms: list[str]) -> pl.DataFrame:
    """The earliest `time` of each `group` and term, which is the `key`."""
    group = pl.col("group") if "group" in rows else pl.lit(None, pl.String)
    found = rows.filter(pl.col("term").is_in(terms)).with_columns(group=group, key=pl.col("term").cast(pl.String))
    return found.group_by("group", "key").agg(pl.col("time").min())


class LocalLog:
    def __init__(self, table: Table, words: Words, cache: Cache | None) -> None:
        self._table, self._words, self._cache = table, words, cache
        self._kept: Cache | None = None
        """Unlike the shared cache, it holds terms by their numbers in this run."""
        self._terms = pl.Series(dtype=pl.Categorical(pl.Categories.random()))

    def prepare(self, spans: Sequence[Span], *, often: bool) -> None:
        if often and self._kept is None:
            self._kept = Cache()

    def count(self, spans: Sequence[Span]) -> dict[Group, LogCounts]:
        frames = in_threads(self._numbered, spans)
        counts = pl.concat(frames)
        entries = _Entries(
            np.repeat(np.arange(len(spans), dtype=np.int32), list(map(len, frames))),
            counts["term"].to_physical().to_numpy(),
            counts["count"].to_numpy(),
        )
        if "group" not in counts:
            return {None: _LocalCounts(len(spans), counts["term"], entries)} if len(counts) else {}
        groups = counts.select("group").with_row_index().group_by("group").agg("index")
        order, ends = groups["index"].explode(empty_as_null=False), groups["index"].list.len().cum_sum()
        names, entries = counts["term"].gather(order).cast(pl.String), entries.at(order.to_numpy())
        return {
            group: _LocalCounts(len(spans), names.slice(start, end - start), entries.at(slice(start, end)).renumbered())
            for group, start, end in zip(groups["group"], [0, *ends], ends, strict=False)
        }

    def first_seen(self, terms: list[str], span: Span) -> dict[Group, dict[Any, datetime]]:
        found = (first_rows(with_merges(rows, self._words), terms) for rows in in_order(self._table, span))
        return earliest(found, None if "by" in self._table.reading.columns else len(set(terms)))

    def _numbered(self, span: Span) -> pl.DataFrame:
        """The span's counts, with categorical terms."""
        if self._kept and (known := self._kept.get(span)) is not None:
            return cast(pl.DataFrame, known)
        parts = self._cached(span)
        counts = pl.concat(parts)
        if not isinstance(counts["term"].dtype, pl.Categorical):
            counts = counts.with_columns(counts["term"].cast(self._terms.dtype))
        counts = count_terms(counts) if len(parts) > 1 else counts
        if self._kept:
            self._kept.put(span, counts, _size([counts]))
        return counts

    def _cached(self, span: Span) -> list[pl.DataFrame]:
        if self._cache is None:
            return self._parts(span)
        key = identity(self._table, span), self._words.merge
        parts: list[pl.DataFrame] | None = self._cache.get(key)
        if parts is None:
            self._cache.put(key, parts := self._parts(span), _size(parts))
        return parts

    def _parts(self, span: Span) -> list[pl.DataFrame]:
        """Counts that add up to the span's. Those of merged terms don't, if one author may have used both."""
        table, words = self._table, self._words
        adds_up = not (words.merge and "author" in table.reading.columns)
        if adds_up and isinstance(table, Counting) and (parts := table.counted(span)):
            return [count_terms(with_merges(pl.concat(parts), words))] if words.merge else parts
        return [count_terms(with_merges(table.between(span), words))]


def _size(frames: list[pl.DataFrame]) -> int:
    return sum(500 + int(frame.estimated_size()) for frame in frames)


class _Entries(NamedTuple):
    """One for each span and each term that it has, in the order of the spans."""

    spans: NDArray[np.int32]
    terms: NDArray[Any]
    """Their numbers."""
    counts: Ints

    def at(self, places: slice | NDArray[Any]) -> "_Entries":
        return _Entries(self.spans[places], self.terms[places], self.counts[places])

    def renumbered(self) -> "_Entries":
        """With numbers from 0, so that the work for a group follows its own size and not that of the vocabulary."""
        return self._replace(terms=np.unique(self.terms, return_inverse=True)[1])


class _LocalCounts:
    def __init__(self, spans: int, names: pl.Series, entries: _Entries) -> None:
        self._names, self._entries = names, entries
        self._bounds = np.searchsorted(entries.spans, np.arange(spans + 1, dtype=np.int32))
        filled = np.flatnonzero(np.diff(self._bounds))
        self.voices = np.zeros(spans, np.int64)
        self.voices[filled] = np.add.reduceat(entries.counts, self._bounds[filled])

    def sums(self, plan: Plan) -> Sums:
        start, end = self._bounds[len(plan.periods) :][:2].tolist()
        current = self._entries.terms[start:end]
        sums = {name: self._sum(indices) for name, indices in plan.baseline_indices.items()}
        baselines = {name: counts[current] for name, counts in sums.items()}
        sums["history"][current] = 0
        absent = np.unique(sums["history"][sums["history"] > 0], return_counts=True)
        return Sums(self._names.slice(start, end - start), self._entries.counts[start:end], baselines, absent)

    def series(self, terms: list[str]) -> Ints:
        column = {term: i for i, term in enumerate(terms)}
        if len(self._names) < _FEW:
            columns = np.array([column.get(name, -1) for name in self._names.to_list()])
            wanted = np.flatnonzero(columns >= 0)
            columns = columns[wanted]
        else:
            wanted = np.flatnonzero(self._names.is_in(terms).to_numpy())
            columns = np.array([column[name] for name in self._names[wanted].to_list()], np.int64)
        series = np.zeros((len(self.voices), len(terms)), np.int64)
        series[self._entries.spans[wanted], columns] = self._entries.counts[wanted]
        return series

    def _sum(self, indices: list[int]) -> Ints:
        _, terms, counts = self._entries
        sums = np.zeros(int(terms.max()) + 1, np.int64)
        are_consecutive = indices and indices == list(range(indices[0], indices[-1] + 1))
        for first, last in [(indices[0], indices[-1])] if are_consecutive else zip(indices, indices, strict=True):
            part = slice(self._bounds[first], self._bounds[last + 1])
            np.add.at(sums, terms[part], counts[part])
        return sums
