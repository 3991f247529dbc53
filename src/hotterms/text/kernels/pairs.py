"""Counts the documents that hold both of two terms."""

import numpy as np

from hotterms.support.arrays import Ints
from hotterms.text.kernels.jit import kernel
from hotterms.text.kernels.matching import Occurrences

_PARTNERS = 100
"""A document pairs each term with its best ones only, which keeps the work linear."""


def count_pairs(found: Occurrences, weights: Ints, terms: int) -> tuple[Ints, Ints]:
    """Each pair as `first << 32 | second`, for first < second, and the weight of its documents."""
    held = np.sort(found.documents << 32 | found.terms)
    documents, numbers = held >> 32, held & 0xFFFFFFFF
    bounds = np.append(0, np.bincount(documents).cumsum())
    room = min(_PARTNERS * len(numbers), terms**2)
    keys, counts, sums = np.empty(room, np.int64), np.empty(room, np.int64), np.zeros(terms, np.int64)
    total = _pairs(np.argsort(numbers), numbers, documents, bounds, weights, sums, keys, counts)
    return keys[:total], counts[:total]


@kernel
def _pairs(
    order: Ints, terms: Ints, documents: Ints, bounds: Ints, weights: Ints, sums: Ints, keys: Ints, counts: Ints
) -> int:
    """Goes through the occurrences term by term, summing in `sums` what shares a document with that term."""
    out, written = 0, 0
    for i in range(len(order)):
        term, document = terms[order[i]], documents[order[i]]
        for at in range(bounds[document], min(order[i], bounds[document] + _PARTNERS)):
            better = terms[at]
            if sums[better] == 0:
                keys[out] = better << 32 | term
                out += 1
            sums[better] += weights[document]
        if i + 1 == len(order) or terms[order[i + 1]] != term:
            for at in range(written, out):
                better = keys[at] >> 32
                counts[at], sums[better] = sums[better], 0
            written = out
    return out
