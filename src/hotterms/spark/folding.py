"""Executors fold their pieces anew at each step. What they can't see in one piece is each period's boilerplate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from hotterms.model.findings import Group
from hotterms.spark.jobs import CELL, Frames, fetch, mapped
from hotterms.support.arrays import Ints
from hotterms.text.documents import Documents, Folded, with_voices
from hotterms.text.kernels import boilerplate


@dataclass(frozen=True)
class Folder:
    copies: bool
    shared: dict[tuple[Group, int], boilerplate.Shared] = field(default_factory=dict)
    """By group and span."""

    @classmethod
    def of(cls, rows: DataFrame, *, copies: bool) -> "Folder":
        if not copies:
            return cls(copies)
        segments = mapped(rows, [*CELL, "hash", "context"], _segments)
        sharers = segments.groupBy(*CELL, "hash").agg(F.count_distinct("context").alias("sharers"))
        found = fetch(sharers.filter(F.col("sharers") >= boilerplate.FEWEST_SHARERS)).sort("hash")
        return cls(
            copies,
            {
                (group, span): boilerplate.Shared(cell["hash"].to_numpy(), cell["sharers"].to_numpy())
                for (group, span), cell in found.partition_by(CELL, as_dict=True).items()
            },
        )

    def fold(self, piece: pl.DataFrame) -> Folded:
        folded = Folded(piece)
        for group, span, rows in _cells(piece) if self.shared else ():
            if known := self.shared.get((group, span)):
                segments = boilerplate.segments(folded.symbols, rows)
                boilerplate.blank(folded.symbols, segments, boilerplate.boilerplate(folded.symbols, segments, known))
        return folded

    def documents(self, pieces: Iterable[pl.DataFrame]) -> Iterator[tuple[Group, int, Documents]]:
        """Each piece's documents, cell by cell."""
        for piece in pieces:
            folded = self.fold(piece)
            for group, span, rows in _cells(piece):
                yield group, span, with_voices(folded, rows, copies=self.copies)


def _cells(piece: pl.DataFrame) -> Iterator[tuple[Group, int, Ints]]:
    for group, span, rows in piece.with_row_index().group_by(CELL).agg("index").iter_rows():
        yield group, span, np.array(rows, np.int64)


def _segments(pieces: Frames) -> Frames:
    for piece in pieces:
        found = boilerplate.segments(Folded(piece).symbols, np.arange(len(piece)))
        yield piece.select(CELL)[found.rows].with_columns(hash=found.hashes, context=found.contexts).unique()
