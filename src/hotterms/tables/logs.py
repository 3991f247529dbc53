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
from hotterms.tables.numbering import Numbering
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
        """Results of `count_terms` that add up to that of the span's rows; with a `number` if each term has one."""


def with_merges(rows: pl.DataFrame, words: Words) -> pl.DataFrame:
    if not words.merge:
        return rows
    names = {spelling: group[0] for group in words.merge for spelling in group}
    return rows.drop("number", strict=False).with_columns(pl.col("term").cast(pl.String).replace(names))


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
        self._numbering = Numbering()

    def prepare(self, spans: Sequence[Span], *, often: bool) -> None:
        if often and self._kept is None:
            self._kept = Cache()

    def count(self, spans: Sequence[Span]) -> dict[Group, LogCounts]:
        frames = in_threads(self._numbered, spans)
        counts, bounds = pl.concat(frames), np.cumsum([0, *map(len, frames)])
        names, numbers, sizes = counts["term"], counts["number"].to_numpy(), counts["count"].to_numpy()
        if "group" not in counts:
            return {None: _LocalCounts(names, numbers, sizes, bounds)} if len(counts) else {}
        groups = counts.select("group").with_row_index().group_by("group").agg("index")
        order, ends = groups["index"].explode(empty_as_null=False), groups["index"].list.len().cum_sum()
        names, places = names.gather(order).cast(pl.String), order.to_numpy().astype(np.int64)

        def of_group(start: int, end: int) -> _LocalCounts:
            """With numbers of its own, so that the work follows its size and not that of the vocabulary."""
            own = places[start:end]
            renumbered = np.unique(numbers[own], return_inverse=True)[1]
            return _LocalCounts(names.slice(start, end - start), renumbered, sizes[own], np.searchsorted(own, bounds))

        return dict(zip(groups["group"], map(of_group, [0, *ends], ends), strict=True))

    def first_seen(self, terms: list[str], span: Span) -> dict[Group, dict[Any, datetime]]:
        found = (first_rows(with_merges(rows, self._words), terms) for rows in in_order(self._table, span))
        return earliest(found, None if "by" in self._table.reading.columns else len(set(terms)))

    def _numbered(self, span: Span) -> pl.DataFrame:
        """Counts that add up to the span's, with each term's `number`."""
        if self._kept and (known := self._kept.get(span)) is not None:
            return cast(pl.DataFrame, known)
        counts = self._cached(span)
        if "number" not in counts.columns:
            counts = counts.hstack([pl.Series("number", self._numbering.of(counts["term"]))])
        if self._kept:
            self._kept.put(span, counts, _size(counts))
        return counts

    def _cached(self, span: Span) -> pl.DataFrame:
        if self._cache is None:
            return self._counts(span)
        key = identity(self._table, span), self._words.merge
        counts: pl.DataFrame | None = self._cache.get(key)
        if counts is None:
            self._cache.put(key, counts := self._counts(span), _size(counts))
        return counts

    def _counts(self, span: Span) -> pl.DataFrame:
        """A term may have several. Those of merged terms don't add up, if one author may have used both."""
        table, words = self._table, self._words
        adds_up = not (words.merge and "author" in table.reading.columns)
        if adds_up and isinstance(table, Counting) and (parts := table.counted(span)):
            return with_merges(pl.concat(parts), words)
        return count_terms(with_merges(table.between(span), words))


def _size(counts: pl.DataFrame) -> int:
    return 500 + int(counts.estimated_size())


class _LocalCounts:
    """Entries, each with a term's name, its number and a count. Those of span i begin at `bounds[i]`."""

    def __init__(self, names: pl.Series, numbers: NDArray[Any], counts: Ints, bounds: Ints) -> None:
        self._names, self._numbers, self._counts, self._bounds = names, numbers, counts, bounds
        self._vocabulary = int(numbers.max()) + 1
        filled = np.flatnonzero(bounds[1:] > bounds[:-1])
        self.voices = np.zeros(len(bounds) - 1, np.int64)
        self.voices[filled] = np.add.reduceat(counts, bounds[filled])

    def sums(self, plan: Plan) -> Sums:
        window = len(plan.periods)
        start, end = self._bounds[window : window + 2].tolist()
        names, current = self._names.slice(start, end - start), self._numbers[start:end]
        counts = self._sum([window])[current]
        if counts.sum() > self.voices[window]:  # Some terms have several entries.
            places = np.empty(self._vocabulary, np.int64)
            places[current] = np.arange(len(current))
            once = np.flatnonzero(places[current] == np.arange(len(current)))
            names, current, counts = names[once], current[once], counts[once]
        sums = {name: self._sum(indices) for name, indices in plan.baseline_indices.items()}
        baselines = {name: each[current] for name, each in sums.items()}
        sums["history"][current] = 0
        absent = np.unique(sums["history"][sums["history"] > 0], return_counts=True)
        return Sums(names, counts, baselines, absent)

    def series(self, terms: list[str]) -> Ints:
        column = {term: i for i, term in enumerate(terms)}
        if len(self._names) < _FEW:
            columns = np.array([column.get(name, -1) for name in self._names.to_list()])
            wanted = np.flatnonzero(columns >= 0)
            columns = columns[wanted]
        else:
            wanted = self._names.is_in(terms).arg_true().to_numpy()
            columns = np.array([column[name] for name in self._names[wanted].to_list()], np.int64)
        series = np.zeros((len(self.voices), len(terms)), np.int64)
        np.add.at(series, (np.searchsorted(self._bounds, wanted, side="right") - 1, columns), self._counts[wanted])
        return series

    def _sum(self, indices: list[int]) -> Ints:
        sums = np.zeros(self._vocabulary, np.int64)
        are_consecutive = indices and indices == list(range(indices[0], indices[-1] + 1))
        for first, last in [(indices[0], indices[-1])] if are_consecutive else zip(indices, indices, strict=True):
            part = slice(self._bounds[first], self._bounds[last + 1])
            np.add.at(sums, self._numbers[part], self._counts[part])
        return sums
