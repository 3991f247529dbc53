"""Documents on the executors. No voice is in two pieces, so the counts of all pieces add up."""

import functools
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hotterms.model.findings import Copies, Group, Span
from hotterms.spark import copies as spark_copies
from hotterms.spark.folding import Folder
from hotterms.spark.jobs import CELL, Frames, Run, by_voice, fetch, first_times, gather, mapped
from hotterms.spark.table import SparkTable
from hotterms.support.arrays import Ints
from hotterms.text.corpus import Counted, P, Tries, trie_for
from hotterms.text.documents import Documents
from hotterms.text.kernels import matching, mining
from hotterms.text.kernels.matching import NO_TERM, Trie
from hotterms.text.local import LocalWindow
from hotterms.text.terms.mentions import first_mentions


class SparkCorpus:
    def __init__(self, run: Run, table: SparkTable, *, copies: bool) -> None:
        self._run, self._table, self._copies = run, table, copies
        self._index: dict[Span, int] = {}

    def prepare(self, spans: Sequence[Span], *, often: bool = False) -> None:
        if self._index.keys() >= set(spans):
            return
        self._index = {span: i for i, span in enumerate(spans)}
        rows, tasks = self._table.in_spans(spans), self._run.tasks(spans)
        self._folder = Folder.of(rows, copies=self._copies)
        if self._copies:
            self._marked = spark_copies.mark(self._run, rows, self._folder, tasks)
            self._kept = self._marked.filter("original = number").select(*rows.columns)
        else:
            self._kept = self._run.keep(by_voice(rows, tasks))

    def threads(self, window: Span) -> int:
        return 1

    def windows(self, window: Span) -> dict[Group, "SparkWindow"]:
        self.prepare([window])
        tasks = self._run.tasks([window])
        rows = self._run.keep(by_voice(self._within(self._kept, [window]), tasks))
        figures = ["voices", "documents", "symbols"]

        def measure(group: Group, documents: Documents) -> pl.DataFrame:
            piece = LocalWindow(documents)
            return pl.DataFrame({name: [getattr(piece, name)] for name in figures})

        sizes = fetch(_summed(rows, self._folder, measure, ["group"], figures))
        return {
            group: SparkWindow(rows.filter(F.col("group").eqNullSafe(group)), tasks, self._folder, *size)
            for group, *size in sizes.iter_rows()
        }

    def count(self, tries: Tries, spans: Sequence[Span]) -> dict[Group, Counted]:
        def count(group: Group, documents: Documents) -> pl.DataFrame:
            """The span's voices travel as the count of `NO_TERM`."""
            trie = trie_for(tries, group)
            counts = np.empty(0, np.int64) if trie is None else matching.count(documents, trie)
            terms = np.flatnonzero(counts)
            return pl.DataFrame({"key": np.append(terms, NO_TERM), "count": np.append(counts[terms], documents.voices)})

        self.prepare(spans)
        counted: dict[Group, Counted] = {}
        row = {self._index[span]: i for i, span in enumerate(spans)}
        sums = fetch(_summed(self._within(self._kept, spans), self._folder, count, [*CELL, "key"], ["count"]))
        for (group, span), cell in sums.partition_by(CELL, as_dict=True).items():
            if (trie := trie_for(tries, group)) is not None:
                totals = counted.get(group) or counted.setdefault(group, Counted.empty(len(spans), trie.terms))
                terms = cell.filter(pl.col("key") != NO_TERM)
                totals.counts[row[span], terms["key"].to_numpy()] = terms["count"].to_numpy()
                totals.voices[row[span]] = cell.filter(key=NO_TERM)["count"].item()
        if self._copies:
            marked = self._within(self._marked, spans)
            largest = spark_copies.largest(marked, list(self._index))
            for group, span, merged in fetch(marked.groupBy(*CELL).sum("merged")).iter_rows():
                if group in counted:
                    counted[group].merged[row[span]], counted[group].copies = merged, largest.get(group, [])
        return counted

    def copies_with(self, trie: Trie, span: Span) -> dict[Group, tuple[int, list[Copies]]]:
        if not self._copies:
            return {}
        self.prepare([span])
        marked = self._run.keep(spark_copies.only_holding(self._within(self._marked, [span]), self._folder, trie))
        largest = spark_copies.largest(marked, list(self._index))
        merged = fetch(marked.groupBy("group").sum("merged")).iter_rows()
        return {group: (rows, largest.get(group, [])) for group, rows in merged}

    def first_seen(self, trie: Trie, span: Span) -> dict[Group, dict[int, datetime]]:
        return first_times(self._table.in_spans([span]), functools.partial(first_mentions, trie=trie))

    def _within(self, rows: DataFrame, spans: Sequence[Span]) -> DataFrame:
        return rows.filter(F.col("span").isin([self._index[span] for span in spans]))


class SparkWindow:
    def __init__(self, rows: DataFrame, tasks: int, folder: Folder, voices: int, documents: int, symbols: int) -> None:
        self._rows, self._tasks, self._folder = rows, tasks, folder
        self.voices, self.documents, self.symbols = voices, documents, symbols

    def mine(self, floor: float) -> mining.Phrases:
        levels: list[Ints] = []

        def tally(_: Group, documents: Documents) -> pl.DataFrame:
            return pl.DataFrame(mining.next_tally(documents, levels), schema=["key", "voices"], orient="col")

        while len(levels) < mining.LONGEST_PHRASE:
            sums = _summed(self._rows, self._folder, tally, ["key"], ["voices"])
            frequent = fetch(sums.filter(F.col("voices") >= floor).select("key"))["key"]
            if frequent.is_empty():
                break
            levels.append(frequent.sort().to_numpy())
        return mining.assemble(levels)

    def gather(self, step: Callable[[Documents], P]) -> P:
        folder = self._folder

        def parts(pieces: Frames) -> Iterator[P]:
            return (step(documents) for _, _, documents in folder.documents(pieces))

        return gather(self._rows, self._tasks, parts, lambda a, b: a.merge(b))


def _summed(
    rows: DataFrame,
    folder: Folder,
    step: Callable[[Group, Documents], pl.DataFrame],
    keys: list[str],
    values: list[str],
) -> DataFrame:
    """Run a step on all documents, and add up its `values` by `keys`, which may name the group and the span."""

    def work(pieces: Frames) -> Frames:
        for group, span, documents in folder.documents(pieces):
            yield step(group, documents).with_columns(group=pl.lit(group, pl.String), span=span)

    found = mapped(rows, keys + values, work, voices=True)
    return found.groupBy(*keys).agg(*(F.sum(name).alias(name) for name in values))
