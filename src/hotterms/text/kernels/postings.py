"""An inverted index of documents, by how phrases can begin: with a word, or with two characters."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hotterms.support.arrays import Flags, Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels.hashing import EMPTY, mix
from hotterms.text.kernels.jit import helper, kernel
from hotterms.text.kernels.symbols import BREAK, WORD

_MOST_BUCKETS = 1 << 16


class Postings(NamedTuple):
    """Bucket b of the heads' hashes has `documents[bounds[b]:bounds[b + 1]]`."""

    bounds: Ints
    documents: NDArray[np.int32]

    @classmethod
    def of(cls, documents: Documents) -> "Postings":
        symbols = documents.folded.symbols
        buckets = min(_MOST_BUCKETS, 1 << (len(documents.rows) * 2).bit_length())
        ends = np.zeros(buckets + 1, np.int64)
        _post(symbols.values, symbols.bounds, documents.rows, ends, np.empty(0, np.int32))
        ends = ends.cumsum()
        found = np.empty(ends[-1], np.int32)
        _post(symbols.values, symbols.bounds, documents.rows, ends, found)
        return cls(ends, found)

    def holding(self, heads: Ints, documents: int) -> Ints:
        """In order, the documents that have any of these heads, and a few that don't."""
        marks = np.zeros(documents, bool)
        _mark(self.bounds, self.documents, heads, marks)
        return np.flatnonzero(marks)


def heads_of(first: Ints, second: Ints) -> Ints:
    """From the first two symbols of phrases. A lone character has no head."""
    heads: Ints = _head(np.abs(first), np.abs(second))
    return heads


@helper
def _head(first: Any, second: Any) -> Any:
    return mix(mix(EMPTY, first), second * (first < WORD))


@kernel
def _post(values: Ints, bounds: Ints, rows: Ints, ends: Ints, found: NDArray[np.int32]) -> None:
    """A counting sort. Without room in `found` it counts; with it, it fills each bucket from its end."""
    mask = len(ends) - 2
    for document in range(len(rows)):
        for at in range(bounds[rows[document]], bounds[rows[document] + 1] - 1):
            first, second = abs(values[at]), abs(values[at + 1])
            if first != BREAK:
                bucket = _head(first, second) & mask
                if len(found):
                    ends[bucket] -= 1
                    found[ends[bucket]] = document
                else:
                    ends[bucket] += 1


@kernel
def _mark(bounds: Ints, documents: NDArray[np.int32], heads: Ints, marks: Flags) -> None:
    for head in heads:
        bucket = head & (len(bounds) - 2)
        for at in range(bounds[bucket], bounds[bucket + 1]):
            marks[documents[at]] = True
