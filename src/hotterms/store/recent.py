"""The files of a store's newest days, kept decoded for a process that ranks again after each add."""

from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hotterms.model.findings import Span
from hotterms.store.datafiles import DataFile
from hotterms.support.arrays import Ints
from hotterms.tables.zones import microseconds

_DAYS = 3
_LARGEST = 256 * 2**20


def recent(files: list[DataFile], last_day: str) -> set[str]:
    """The names of those that are worth keeping."""
    days = sorted({file.day for file in files if file.day <= last_day})[-_DAYS:]
    found = [file for file in files if file.day >= days[0]] if days else []
    return {file.name for file in found} if sum(file.size for file in found) <= _LARGEST else set()


class SortedRows(NamedTuple):
    rows: pl.DataFrame
    times: Ints
    sums: NDArray[np.uint64]
    """Of the hashes of the rows before each."""

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "SortedRows":
        rows = rows.sort("time")
        sums = np.append(np.uint64(0), rows.hash_rows().to_numpy().cumsum())
        return cls(rows, rows["time"].to_physical().to_numpy(), sums)

    def between(self, span: Span) -> pl.DataFrame:
        start, end = self._limits(span)
        return self.rows.slice(start, end - start)

    def checksum(self, span: Span) -> int:
        """Those of several files add up, modulo 2⁶⁴, to the same however the rows are spread over them."""
        start, end = self._limits(span)
        return self.sums.item(end) - self.sums.item(start)

    def _limits(self, span: Span) -> list[int]:
        limits: list[int] = np.searchsorted(self.times, [microseconds(moment) for moment in span]).tolist()
        return limits
