"""A term log's counts. Only the window's terms reach the driver; the history's others come as a histogram."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
import polars as pl
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from hotterms.model.findings import Group, Span
from hotterms.reading.words import Words
from hotterms.spark.jobs import CELL, Frames, Run, by_voice, fetch, first_times, mapped
from hotterms.spark.table import SparkTable
from hotterms.support.arrays import Ints
from hotterms.tables.logs import LogCounts, Sums, count_terms, first_rows, with_merges
from hotterms.tables.plans import Plan


class SparkLog:
    def __init__(self, run: Run, table: SparkTable, words: Words) -> None:
        self._run, self._table, self._words = run, table, words
        self._index: dict[Span, int] = {}

    def prepare(self, spans: Sequence[Span], *, often: bool = False) -> None:
        """One pass counts every term in these spans."""
        if self._index.keys() >= set(spans):
            return
        self._index = {span: i for i, span in enumerate(spans)}
        words, rows, tasks = self._words, self._table.in_spans(spans), self._run.tasks(spans)

        def count(pieces: Frames) -> Frames:
            return (count_terms(with_merges(piece, words)) for piece in pieces)

        if "author" in self._table.reading.columns:
            rows = by_voice(rows, tasks)
        by_term = mapped(rows, [*CELL, "term", "count"], count, voices=True).repartition(tasks, "group", "term")
        self._counts = self._run.keep(by_term.groupBy(*CELL, "term").agg(F.sum("count").alias("count")))

    def count(self, spans: Sequence[Span]) -> dict[Group, LogCounts]:
        self.prepare(spans)
        places = {span: i for i, span in enumerate(spans)}
        place = F.array(*(F.lit(places.get(span, -1)) for span in self._index))[F.col("span").cast("int")]
        counts = _Counts(self._counts.withColumn("span", place).filter("span >= 0"))
        voices = fetch(counts.rows.groupBy(*CELL).agg(F.sum("count").alias("count"))).partition_by(
            "group", as_dict=True
        )
        return {group: _GroupCounts(counts, group, len(spans), each) for (group,), each in voices.items()}

    def first_seen(self, terms: list[str], span: Span) -> dict[Group, dict[str, datetime]]:
        words = self._words
        return first_times(self._table.in_spans([span]), lambda piece: first_rows(with_merges(piece, words), terms))


class _Counts:
    """Each term's count in each group and span. All groups are summed in one go."""

    def __init__(self, rows: DataFrame) -> None:
        self.rows = rows
        self._sums: tuple[pl.DataFrame, pl.DataFrame] | None = None

    def sums(self, plan: Plan) -> tuple[pl.DataFrame, pl.DataFrame]:
        if self._sums is None:
            sums = [_sum(indices).alias(name) for name, indices in plan.baseline_indices.items()]
            totals = self.rows.groupBy("group", "term").agg(_sum([len(plan.periods)]).alias("window"), *sums)
            absent = totals.filter("window = 0 AND history > 0").groupBy("group", "history").count()
            self._sums = fetch(totals.filter("window > 0")), fetch(absent)
        return self._sums


def _sum(spans: list[int]) -> Column:
    return F.sum(F.when(F.col("span").isin(spans), F.col("count")).otherwise(0))


class _GroupCounts:
    def __init__(self, counts: _Counts, group: Group, spans: int, voices: pl.DataFrame) -> None:
        self._counts, self._group = counts, group
        self.voices: Ints = np.zeros(spans, np.int64)
        self.voices[voices["span"].to_numpy()] = voices["count"].to_numpy()

    def sums(self, plan: Plan) -> Sums:
        terms, absent = (frame.filter(pl.col("group").eq_missing(self._group)) for frame in self._counts.sums(plan))
        baselines = {name: terms[name].to_numpy() for name in plan.baseline_indices}
        histogram = absent["history"].to_numpy(), absent["count"].to_numpy()
        return Sums(terms["term"], terms["window"].to_numpy(), baselines, histogram)

    def series(self, terms: list[str]) -> Ints:
        found = fetch(
            self._counts.rows.filter(F.col("group").eqNullSafe(F.lit(self._group)) & F.col("term").isin(terms))
        )
        column = {term: i for i, term in enumerate(terms)}
        series = np.zeros((len(self.voices), len(terms)), np.int64)
        series[found["span"].to_numpy(), [column[term] for term in found["term"]]] = found["count"].to_numpy()
        return series
