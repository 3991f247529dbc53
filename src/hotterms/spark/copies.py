"""Copies, found across partitions: each run's owner is a minimum over the documents that have it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from hotterms.model.findings import Copies, Span
from hotterms.spark.folding import Folder
from hotterms.spark.jobs import CELL, Frames, Run, by_voice, fetch, mapped
from hotterms.support.arrays import Ints
from hotterms.text.cleaning import cleaned
from hotterms.text.documents import Folded, largest_first, merged_counts, quote
from hotterms.text.kernels import copies
from hotterms.text.kernels.hashing import Strings
from hotterms.text.kernels.matching import Trie
from hotterms.text.terms.mentions import holding


def mark(run: Run, rows: DataFrame, folder: Folder, tasks: int) -> DataFrame:
    """The rows by voice, each with its `number`, its `original`'s, and how many rows it stands for are `merged`."""
    order = ["span", "time", "hash", "count"]
    ordered = mapped(rows, [*rows.columns, "hash"], _with_precedence).repartitionByRange(tasks, *order)
    # Numbers rise with precedence, so that the first document is a plain minimum.
    # They also tell identical rows apart.
    numbered = ordered.sortWithinPartitions(*order).select(
        *rows.columns, F.monotonically_increasing_id().alias("number")
    )
    numbered = run.keep(numbered)
    cells = numbered.withColumn("cell", F.xxhash64(*CELL))
    runs = mapped(
        cells.select(*CELL, "cell", "number", "time", "text"), ["run", "cell", "number"], partial(_runs, folder)
    )
    owned = runs.withColumn("owner", F.min("number").over(Window.partitionBy("run", "cell")))
    foreign = owned.filter("owner != number").groupBy("number").agg(F.collect_list("owner").alias("owners"))
    joined = by_voice(numbered.join(foreign, "number", "left"), tasks)
    return run.keep(mapped(joined, [*numbered.columns, "original", "merged"], partial(_mark, folder)))


def largest(marked: DataFrame, spans: Sequence[Span]) -> dict[str | None, list[Copies]]:
    """Each group's largest groups of copies in each span."""
    copied = marked.filter("merged > 0").select(F.col("original").alias("number"), "author", "merged")
    sizes = copied.groupBy("number").agg(F.sum("merged").alias("rows"))
    originals = marked.select(*CELL, "number", "text", "author").join(sizes, "number")
    members = copied.select("number", "author").union(originals.select("number", "author"))
    authors = members.groupBy("number").agg(F.count_distinct("author").alias("authors"))
    groups, columns = originals.join(authors, "number"), [*CELL, "text", "rows", "authors"]
    groups = mapped(groups.select(*columns), columns, lambda pieces: _largest(map(_as_counted, pieces))).repartition(
        *CELL
    )
    found = defaultdict(list)
    for group, span, text, rows, count in fetch(mapped(groups, columns, _largest)).iter_rows():
        found[group].append(Copies(quote(text), rows, count, spans[span]))
    return found


def only_holding(marked: DataFrame, folder: Folder, trie: Trie) -> DataFrame:
    """The same rows, as if none had been merged but those that hold a term."""

    def work(pieces: Frames) -> Frames:
        for piece in pieces:
            yield piece.with_columns(
                pl.col("merged") * pl.Series(holding(folder.fold(piece), np.arange(len(piece)), trie))
            )

    return mapped(marked, marked.columns, work)


def _suspects(folded: Folded) -> Ints:
    return np.flatnonzero(folded.may_be_copy(np.arange(len(folded.times))))


def _with_precedence(pieces: Frames) -> Frames:
    for piece in pieces:
        yield piece.with_columns(hash=Folded(piece).precedence(np.arange(len(piece)))[1])


def _runs(folder: Folder, pieces: Frames) -> Frames:
    for piece in pieces:
        folded = folder.fold(piece)
        suspects = _suspects(folded)
        hashes, bounds = copies.runs(folded.symbols, suspects)
        yield piece.select("cell", "number")[np.repeat(suspects, np.diff(bounds))].with_columns(run=hashes)


def _mark(folder: Folder, pieces: Frames) -> Frames:
    """`owners` lists those of a document's runs that are not its own."""
    for piece in pieces:
        folded, numbers = folder.fold(piece), piece["number"].to_numpy()
        suspects, original, merged = _suspects(folded), numbers.copy(), np.zeros(len(piece), np.int64)
        _, bounds = copies.runs(folded.symbols, suspects)
        sizes, foreign = np.diff(bounds), piece["owners"].gather(suspects)
        owners = np.repeat(numbers[suspects], sizes)
        nth = np.arange(len(owners)) - np.repeat(bounds[:-1], sizes)
        owners[nth < np.repeat(foreign.list.len().fill_null(0).to_numpy(), sizes)] = foreign.explode().drop_nulls()
        everyone, dense = np.unique(np.append(numbers[suspects], owners), return_inverse=True)
        documents, dense_owners = np.split(dense, [len(suspects)])
        original[suspects] = everyone[copies.originals(dense_owners, bounds, documents, len(everyone))]
        merged[suspects] = merged_counts(folded, suspects, original[suspects] == numbers[suspects])
        yield piece.with_columns(original=original, merged=merged).drop("owners")


def _as_counted(piece: pl.DataFrame) -> pl.DataFrame:
    return piece.with_columns(cleaned(piece["text"]))


def _largest(pieces: Frames) -> Frames:
    best: list[pl.DataFrame] = []
    for piece in pieces:
        cells = pl.concat([*best, piece]).partition_by(CELL)
        best = [cell[largest_first(cell["rows"].to_numpy(), Strings.of(cell["text"]).fingerprints())] for cell in cells]
    yield from best
