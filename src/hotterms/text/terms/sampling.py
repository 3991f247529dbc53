"""What the judge sees of terms' documents: exact counts of their pairs, and the openings of a few for each."""

from dataclasses import dataclass

import numpy as np

from hotterms.support.arrays import Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels import matching
from hotterms.text.kernels.hashing import add_up, factorize
from hotterms.text.kernels.matching import Trie
from hotterms.text.kernels.pairs import count_pairs
from hotterms.text.kernels.similarity import Lists

SAMPLE_SIZE = 16
_OPENING = 200
"""In symbols."""


@dataclass
class Sample:
    """Each term's different documents with the lowest hashes, so that the draw is the same however rows are cut.

    The first four arrays have an entry for each term and document, in that order.
    """

    terms: Ints
    fingerprints: Ints
    times: Ints
    """When the text was first written."""
    positions: Ints
    """How many symbols come before the term."""
    openings: Lists
    """The symbols of each of `documents`."""
    documents: Ints
    """The distinct fingerprints, sorted."""
    pairs: Ints
    """Two terms as `first << 32 | second`, for first < second."""
    both: Ints
    """How many documents of the whole window hold both."""

    def merge(self, other: "Sample") -> "Sample":
        def joined(name: str) -> Ints:
            return np.concatenate([getattr(self, name), getattr(other, name)])

        terms, keys, times, positions = _lowest(*map(joined, ("terms", "fingerprints", "times", "positions")))
        documents, known = np.unique(keys), joined("documents")
        order = np.argsort(known)
        sizes = np.append(self.openings.sizes, other.openings.sizes)
        openings = Lists.of(np.append(self.openings.values, other.openings.values), sizes)
        _, firsts, both = add_up(pairs := joined("pairs"), joined("both"))
        return Sample(
            terms,
            keys,
            times,
            positions,
            openings.take(order[np.searchsorted(known[order], documents)]),
            documents,
            pairs[firsts],
            both,
        )


def sample(documents: Documents, trie: Trie) -> Sample:
    folded, distinct = documents.folded, documents.distinct
    numbers, firsts = factorize(folded.fingerprints[documents.rows])
    times = np.full(len(firsts), np.iinfo(np.int64).max)
    np.minimum.at(times, numbers, folded.times[documents.rows])
    found, bounds = matching.find(distinct, trie), folded.symbols.bounds
    rows = distinct.rows[found.documents]
    terms, keys, times, positions, rows = _lowest(
        found.terms, folded.fingerprints[rows], times[found.documents], found.starts - bounds[rows], rows
    )
    fingerprints, at = np.unique(keys, return_index=True)
    starts = bounds[rows[at]]
    openings = Lists.cut(folded.symbols.values, starts, np.minimum(bounds[rows[at] + 1] - starts, _OPENING))
    return Sample(
        terms, keys, times, positions, openings, fingerprints, *count_pairs(found, distinct.weights, trie.terms)
    )


def _lowest(terms: Ints, fingerprints: Ints, times: Ints, *others: Ints) -> list[Ints]:
    order = np.lexsort((times, fingerprints, terms))
    order = order[(np.diff(fingerprints[order], prepend=0) != 0) | (np.diff(terms[order], prepend=-1) != 0)]
    order = order[np.arange(len(order)) - np.searchsorted(terms[order], terms[order]) < SAMPLE_SIZE]
    return [column[order] for column in (terms, fingerprints, times, *others)]
