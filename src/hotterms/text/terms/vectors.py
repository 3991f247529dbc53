"""What terms' documents are about, as tf-idf vectors over their words, or pairs of characters."""

from typing import NamedTuple

import numpy as np

from hotterms.support.arrays import Floats, Ints
from hotterms.text.kernels import similarity
from hotterms.text.kernels.hashing import EMPTY, factorize, mix
from hotterms.text.kernels.similarity import Lists
from hotterms.text.kernels.symbols import fold_terms, word_list
from hotterms.text.terms.sampling import SAMPLE_SIZE, Sample

_EXACT, _HASHED = 640, 512
"""Terms are compared on vectors of so many dimensions, which makes that one product of small matrices. The heaviest
tokens have a dimension each: were two names hashed to one, their stories would look alike."""


class Vocabulary(NamedTuple):
    """The counted phrases' hashes, each with its inverse document frequency and the logarithm of its lift."""

    hashes: Ints
    idf: Floats
    rise: Floats
    rare: float
    """The idf of a token that too few voices use for it to be counted."""


class Vectors:
    def __init__(self, sample: Sample, names: list[str], vocabulary: Vocabulary) -> None:
        phrases = fold_terms(names)
        symbols = np.array([symbol for phrase in phrases for symbol in phrase], np.int64)
        documents, hashes = similarity.tokens(sample.openings)
        owners, own = similarity.tokens(Lists.of(symbols, np.array(list(map(len, phrases)), np.int64)))
        function = mix(EMPTY, word_list("function_words"))
        known = len(vocabulary.hashes)
        numbers, firsts = factorize(everything := np.concatenate([vocabulary.hashes, function, own, hashes]))
        _, function, own, tokens = np.split(numbers.astype(np.int64), np.cumsum([known, len(function), len(own)]))
        self.idf, self.rise = np.full(len(firsts), vocabulary.rare), np.zeros(len(firsts))
        self.idf[numbers[:known]], self.rise[numbers[:known]] = vocabulary.idf, vocabulary.rise
        self.idf[function] = 0
        self._hashes = everything[firsts]

        documents, tokens = documents[self.idf[tokens] > 0], tokens[self.idf[tokens] > 0]
        distinct = factorize(documents << 32 | tokens)[1]
        self.documents = Lists.of(tokens[distinct], np.bincount(documents[distinct], minlength=len(sample.documents)))
        self.own = Lists.of(own, np.bincount(owners, minlength=len(names)))
        drawn = np.searchsorted(sample.documents, sample.fingerprints)
        self.samples = Lists.of(drawn, np.bincount(sample.terms, minlength=len(names)))
        """Each term's documents."""

    def within(self, weights: Floats) -> Floats:
        """For each term, the cosine of each two of its documents apart from the term; 0 for one with itself."""
        return similarity.cosines(self.samples, self.documents, self.own, weights, SAMPLE_SIZE) * (
            1 - np.eye(SAMPLE_SIZE)
        )

    def between(self, weights: Floats) -> Floats:
        """The cosine of each two terms' summed documents."""
        values = weights[self.documents.values]
        norms = np.sqrt(np.bincount(self.documents.owners, values * values, len(self.documents.sizes))).clip(min=1e-9)
        entries, terms = self.documents.take(self.samples.values), len(self.samples.sizes)
        hashes, drawn = self._hashes[entries.values], entries.owners
        signed = np.copysign(weights[entries.values], hashes) / norms[self.samples.values[drawn]]
        owners, width = self.samples.owners[drawn], _EXACT + _HASHED
        mass = np.bincount(entries.values, np.abs(signed) / self.samples.sizes[owners], len(weights)).round(9)
        heaviest = np.flatnonzero(mass > np.partition(mass, -_EXACT)[-_EXACT] if len(mass) > _EXACT else mass)
        dimensions = _EXACT + self._hashes % _HASHED
        dimensions[heaviest[np.argsort(self._hashes[heaviest])]] = np.arange(len(heaviest))
        sums = np.bincount(owners * width + dimensions[entries.values], signed, terms * width).reshape(terms, width)
        sums = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(min=1e-9)
        return (sums @ sums.T).round(6)
