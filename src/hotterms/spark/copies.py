"""Copies, found across partitions: each run's owner is a minimum over the documents that have it."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from hotterms.model.findings import Copies, Span
from hotterms.spark.jobs import CELL, Frames, Run, by_voice, fetch, mapped
from hotterms.support.arrays import Ints
from hotterms.text.documents import Folded, largest_first, merged_counts, quote
from hotterms.text.kernels import copies
from hotterms.text.kernels.hashing import Strings
from hotterms.text.kernels.matching import Trie
from hotterms.text.terms.mentions import holding


def mark(run: Run, rows: DataFrame, tasks: int) -> DataFrame:
    """The rows by voice, each with its `id`, its `original`'s id, and how many rows it stands for are `merged`."""
    order = ["span", "time", "hash", "count"]
    ordered = mapped(rows, [*rows.columns, "hash"], _with_precedence).repartitionByRange(tasks, *order)
    # Ids rise with precedence, so that the first document is a minimum of plain numbers.
    # They also tell identical rows apart.
    numbered = ordered.sortWithinPartitions(*order).select(*rows.columns, F.monotonically_increasing_id().alias("id"))
    numbered = run.keep(numbered)
    cells = numbered.withColumn("cell", F.xxhash64(*CELL))
    runs = mapped(cells.select("cell", "id", "time", "text"), ["run", "cell", "id"], _runs)
    owned = runs.withColumn("owner", F.min("id").over(Window.partitionBy("run", "cell")))
    foreign = owned.filter("owner != id").groupBy("id").agg(F.collect_list("owner").alias("owners"))
    joined = by_voice(numbered.join(foreign, "id", "left"), tasks)
    return run.keep(mapped(joined, [*numbered.columns, "original", "merged"], _mark))


def largest(marked: DataFrame, spans: Sequence[Span]) -> dict[str | None, list[Copies]]:
    """Each group's largest groups of copies in each span."""
    copied = marked.filter("merged > 0").select(F.col("original").alias("id"), "author", "merged")
    sizes = copied.groupBy("id").agg(F.sum("merged").alias("rows"))
    originals = marked.select(*CELL, "id", "text", "author").join(sizes, "id")
    members = copied.select("id", "author").union(originals.select("id", "author"))
    authors = members.groupBy("id").agg(F.count_distinct("author").alias("authors"))
    groups, columns = originals.join(authors, "id"), [*CELL, "text", "rows", "authors"]
    groups = mapped(groups.select(*columns), columns, _largest).repartition(*CELL)
    found = defaultdict(list)
    for group, span, text, rows, count in fetch(mapped(groups, columns, _largest)).iter_rows():
        found[group].append(Copies(quote(text), rows, count, spans[span]))
    return found


def only_holding(marked: DataFrame, trie: Trie) -> DataFrame:
    """The same rows, as if none had been merged but those that hold a term."""

    def work(pieces: Frames) -> Frames:
        for piece in pieces:
            yield piece.with_columns(pl.col("merged") * pl.Series(holding(Folded(piece), np.arange(len(piece)), trie)))

    return mapped(marked, marked.columns, work)


def _long(folded: Folded) -> Ints:
    return np.flatnonzero(folded.is_long(np.arange(len(folded.times))))


def _with_precedence(pieces: Frames) -> Frames:
    for piece in pieces:
        yield piece.with_columns(hash=Folded(piece).precedence(np.arange(len(piece)))[1])


def _runs(pieces: Frames) -> Frames:
    for piece in pieces:
        folded = Folded(piece)
        long = _long(folded)
        hashes, bounds = copies.runs(folded.symbols, long)
        yield piece.select("cell", "id")[np.repeat(long, np.diff(bounds))].with_columns(run=hashes)


def _mark(pieces: Frames) -> Frames:
    """`owners` lists those of a document's runs that are not its own."""
    for piece in pieces:
        folded, ids = Folded(piece), piece["id"].to_numpy()
        long, original, merged = _long(folded), ids.copy(), np.zeros(len(piece), np.int64)
        _, bounds = copies.runs(folded.symbols, long)
        sizes, foreign = np.diff(bounds), piece["owners"].gather(long)
        owners = np.repeat(ids[long], sizes)
        nth = np.arange(len(owners)) - np.repeat(bounds[:-1], sizes)
        owners[nth < np.repeat(foreign.list.len().fill_null(0).to_numpy(), sizes)] = foreign.explode().drop_nulls()
        everyone, numbers = np.unique(np.append(ids[long], owners), return_inverse=True)
        original[long] = everyone[copies.originals(numbers[len(long) :], bounds, numbers[: len(long)], len(everyone))]
        merged[long] = merged_counts(folded, long, original[long] == ids[long])
        yield piece.with_columns(original=original, merged=merged).drop("owners")


def _largest(pieces: Frames) -> Frames:
    best: list[pl.DataFrame] = []
    for piece in pieces:
        cells = pl.concat([*best, piece]).partition_by(CELL)
        best = [cell[largest_first(cell["rows"].to_numpy(), Strings.of(cell["text"]).fingerprints())] for cell in cells]
    yield from best
