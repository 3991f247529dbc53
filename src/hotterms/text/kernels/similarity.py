"""Documents as sparse vectors, and how alike those of one term are."""

from typing import NamedTuple

import numpy as np

from hotterms.support.arrays import Floats, Ints
from hotterms.text.kernels.hashing import EMPTY, mix
from hotterms.text.kernels.jit import kernel
from hotterms.text.kernels.symbols import NUMBER, WORD


class Lists(NamedTuple):
    """List i is `values[bounds[i]:bounds[i + 1]]`."""

    values: Ints
    bounds: Ints

    @classmethod
    def of(cls, values: Ints, sizes: Ints) -> "Lists":
        return cls(values, np.append(0, np.cumsum(sizes, dtype=np.int64)))

    @classmethod
    def cut(cls, values: Ints, starts: Ints, sizes: Ints) -> "Lists":
        """These slices of `values`, end to end."""
        ends = np.cumsum(sizes, dtype=np.int64)
        return cls.of(values[np.arange(sizes.sum()) + np.repeat(starts + sizes - ends, sizes)], sizes)

    @property
    def sizes(self) -> Ints:
        return np.diff(self.bounds)

    @property
    def owners(self) -> Ints:
        """The list of each value."""
        return np.repeat(np.arange(len(self.bounds) - 1), self.sizes)

    def take(self, lists: Ints) -> "Lists":
        return self.cut(self.values, self.bounds[lists], self.sizes[lists])


def tokens(symbols: Lists) -> tuple[Ints, Ints]:
    """Each word, and each pair of characters where there are no words: its list, and its hash as a phrase."""
    values, owners = symbols.values, symbols.owners
    is_character = (values > 0) & (values < WORD)
    is_pair = np.append(is_character[:-1] & is_character[1:] & (owners[:-1] == owners[1:]), False)[: len(values)]
    at = np.flatnonzero(is_pair | ((values >= WORD) & (values & NUMBER == 0)))
    hashes = mix(EMPTY, values[at])
    return owners[at], np.where(is_pair[at], mix(hashes, values.take(at + 1, mode="clip")), hashes)


def cosines(samples: Lists, documents: Lists, own: Lists, weights: Floats, most: int) -> Floats:
    """For each term, the cosine of each two of its sampled documents, leaving out the term's `own` tokens."""
    found = np.zeros((len(samples.bounds) - 1, most, most))
    _products(*samples, *documents, *own, weights * weights, np.zeros(len(weights)), np.ones(len(weights)), found)
    norms = np.sqrt(np.einsum("tii->ti", found)).clip(min=1e-9)
    return found / norms[:, :, None] / norms[:, None, :]


@kernel
def _products(
    sampled: Ints,
    sample_bounds: Ints,
    tokens: Ints,
    bounds: Ints,
    own: Ints,
    own_bounds: Ints,
    squares: Floats,
    dense: Floats,
    counted: Floats,
    found: Floats,
) -> None:
    for term in range(len(sample_bounds) - 1):
        first, size = sample_bounds[term], sample_bounds[term + 1] - sample_bounds[term]
        for at in range(own_bounds[term], own_bounds[term + 1]):
            counted[own[at]] = 0
        for i in range(size):
            start, end = bounds[sampled[first + i]], bounds[sampled[first + i] + 1]
            for at in range(start, end):
                dense[tokens[at]] = squares[tokens[at]] * counted[tokens[at]]
            for j in range(i + 1):
                product = 0.0
                for at in range(bounds[sampled[first + j]], bounds[sampled[first + j] + 1]):
                    product += dense[np.uint64(tokens[np.uint64(at)])]
                found[term, i, j] = found[term, j, i] = product
            for at in range(start, end):
                dense[tokens[at]] = 0
        for at in range(own_bounds[term], own_bounds[term + 1]):
            counted[own[at]] = 1
