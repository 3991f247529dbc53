"""Counting in a term log."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Protocol

import numpy as np
import polars as pl

from hotterms.model.findings import Baseline, Group, Span
from hotterms.reading.words import Words
from hotterms.support.arrays import Ints
from hotterms.support.cache import Cache
from hotterms.support.threads import in_threads
from hotterms.tables.plans import Plan
from hotterms.tables.table import Table, earliest, identity, in_order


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


def with_merges(rows: pl.DataFrame, words: Words) -> pl.DataFrame:
    if not words.merge:
        return rows
    names = {spelling: group[0] for group in words.merge for spelling in group}
    return rows.with_columns(pl.col("term").cast(pl.String).replace(names))


def count_terms(rows: pl.DataFrame) -> pl.DataFrame:
    """Each term's `count` in each span and group. An author counts once; each row without one counts."""
    keys = [name for name in ("group", "span", "term") if name in rows.columns]
    weight = pl.col("count") if "count" in rows.columns else pl.lit(1)
    count = weight.sum() if "count" in rows.columns else pl.len()
    if "author" in rows.columns:
        author = pl.col("author")
        count = author.drop_nulls().n_unique() + (author.is_null() * weight).sum()
    return rows.group_by(keys).agg(count=count.cast(pl.Int64))


def first_rows(rows: pl.DataFrame, terms: list[str]) -> pl.DataFrame:
    """The earliest `time` of each `group` and term, which is the `key`."""
    group = pl.col("group") if "group" in rows else pl.lit(None, pl.String)
    found = rows.filter(pl.col("term").is_in(terms)).with_columns(group=group, key=pl.col("term").cast(pl.String))
    return found.group_by("group", "key").agg(pl.col("time").min())


class LocalLog:
    def __init__(self, table: Table, words: Words, cache: Cache | None) -> None:
        self._table, self._words, self._cache = table, words, cache

    def prepare(self, spans: Sequence[Span], *, often: bool) -> None:
        if often and self._cache is None:
            self._cache = Cache()

    def count(self, spans: Sequence[Span]) -> dict[Group, LogCounts]:
        frames = in_threads(self._count_span, spans)
        counts = pl.concat(frame.with_columns(span=pl.lit(i, pl.UInt16)) for i, frame in enumerate(frames))
        groups = counts.partition_by("group", as_dict=True) if "group" in counts else {(None,): counts}
        return {group: _LocalCounts(len(spans), frame) for (group,), frame in groups.items() if len(frame)}

    def first_seen(self, terms: list[str], span: Span) -> dict[Group, dict[Any, datetime]]:
        found = (first_rows(with_merges(rows, self._words), terms) for rows in in_order(self._table, span))
        return earliest(found, None if "by" in self._table.reading.columns else len(set(terms)))

    def _rows(self, span: Span) -> pl.DataFrame:
        return with_merges(self._table.between(span), self._words)

    def _count_span(self, span: Span) -> pl.DataFrame:
        if self._cache is None:
            return count_terms(self._rows(span))
        key = identity(self._table, span), self._words.merge
        if (counts := self._cache.get(key)) is None:
            counts = count_terms(self._rows(span))
            self._cache.put(key, counts, 500 + int(counts.estimated_size()))
        return counts


class _LocalCounts:
    def __init__(self, spans: int, counts: pl.DataFrame) -> None:
        """`counts` has the `count` of each `term` and `span`, in the order of the spans."""
        self._names = counts["term"]
        if not isinstance(self._names.dtype, pl.Categorical):
            self._names = self._names.cast(pl.Categorical(pl.Categories.random()))
        self._codes, self._counts = self._names.to_physical().to_numpy(), counts["count"].to_numpy()
        self._bounds = np.searchsorted(counts["span"].to_numpy(), np.arange(spans + 1))
        self.voices = np.diff(np.append(0, self._counts.cumsum())[self._bounds])

    def sums(self, plan: Plan) -> Sums:
        window = self._span(len(plan.periods))
        current = self._codes[window]
        sums = {name: self._sum(indices) for name, indices in plan.baseline_indices.items()}
        baselines = {name: counts[current] for name, counts in sums.items()}
        sums["history"][current] = 0
        absent = np.unique(sums["history"][sums["history"] > 0], return_counts=True)
        return Sums(self._names[window], self._counts[window], baselines, absent)

    def series(self, terms: list[str]) -> Ints:
        wanted = np.flatnonzero(self._names.is_in(terms).to_numpy())
        column = {term: i for i, term in enumerate(terms)}
        series = np.zeros((len(self.voices), len(terms)), np.int64)
        spans = np.searchsorted(self._bounds, wanted, side="right") - 1
        series[spans, [column[term] for term in self._names[wanted]]] = self._counts[wanted]
        return series

    def _span(self, index: int) -> slice:
        return slice(int(self._bounds[index]), int(self._bounds[index + 1]))

    def _sum(self, indices: list[int]) -> Ints:
        sums = np.zeros(int(self._codes.max(initial=0)) + 1, np.int64)
        for span in map(self._span, indices):
            np.add.at(sums, self._codes[span], self._counts[span])
        return sums
