"""Looks at a shortlist of terms where they stand in the window.

Each step takes one piece of the window and gives a `Partial`: a few figures for each term or pair of terms.
They merge, in any order, so the result does not depend on how the window was cut.
"""

import html
from collections import Counter
from dataclasses import dataclass

import numpy as np

from hotterms.support.arrays import Flags, Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels import matching
from hotterms.text.kernels.characters import is_invisible
from hotterms.text.kernels.hashing import add_up, fingerprints, mix
from hotterms.text.kernels.matching import Occurrences, Trie
from hotterms.text.kernels.pairs import count_pairs
from hotterms.text.kernels.symbols import BREAK, fold
from hotterms.text.terms import edges

EXAMPLES = 3
_SAMPLE = 24
"""About how many of a term's documents the segmenter reads."""
_LEAD = 32
"""In symbols."""
_CONTEXT = 4
"""A good example has this many symbols besides the term."""
_BRIEF, _LONGEST_EXAMPLE = 600, 6000
"""In bytes. Brief documents are the better examples; of the longest, only a part is given."""


@dataclass
class Voices:
    counts: Ints

    def merge(self, other: "Voices") -> "Voices":
        return Voices(self.counts + other.counts)


def voices(documents: Documents, trie: Trie) -> Voices:
    return Voices(matching.count(documents, trie))


@dataclass
class Usage:
    """For each term, in how many documents it is, and in how many of those its first occurrence..."""

    documents: Ints
    opens: Ints
    """follows a break;"""
    alone: Ints
    """stands between two, as a title in quotation marks does;"""
    labels: Ints
    """comes before an amount;"""
    leads: Ints
    """is in the headline or the first line;"""
    sampled: Ints
    """was shown to the segmenter;"""
    aligned: Ints
    """and starts and ends on its word boundaries."""
    spellings: Counter[tuple[int, str]]

    def merge(self, other: "Usage") -> "Usage":
        return Usage(*(ours + vars(other)[name] for name, ours in vars(self).items()))

    def lower_case(self) -> Ints:
        """In how many documents each term is nothing but small letters."""
        documents = np.zeros_like(self.documents)
        for (term, spelling), count in self.spellings.items():
            if spelling.islower() and spelling.isalpha():
                documents[term] += count
        return documents

    def commonest_spellings(self) -> list[str]:
        best, most = [""] * len(self.documents), [0] * len(self.documents)
        for (term, spelling), count in self.spellings.items():
            if count > most[term] or (count == most[term] and spelling < best[term]):
                best[term], most[term] = spelling, count
        return best


def usage(documents: Documents, trie: Trie, voices: Ints, kept: Flags) -> Usage:
    """`voices` are the terms' in the whole window. No word boundary is seen inside a term that is `kept`."""
    documents = documents.distinct
    found, symbols = matching.find(documents, trie), documents.folded.symbols
    rows, weights = documents.rows[found.documents], documents.weights[found.documents]
    # Each document is drawn by its own hash, so the sample is the same however the rows are cut.
    lots = documents.folded.fingerprints[rows] & 0xFFFFFF
    sampled = (lots * voices[found.terms].astype(float) < _SAMPLE << 24) | kept[found.terms]
    aligned = sampled.copy()
    aligned[sampled] = edges.on_boundaries(documents, Occurrences(*(each[sampled] for each in found)), kept)

    def total(where: Flags | bool) -> Ints:
        return np.bincount(found.terms, weights * where, trie.terms).astype(np.int64)

    return Usage(
        documents=total(True),
        opens=total(symbols.values[found.starts - 1] == BREAK),
        alone=total((symbols.values[found.starts - 1] == BREAK) & (symbols.values[found.ends] == BREAK)),
        labels=total(symbols.values[found.ends] < 0),
        leads=total(found.starts - symbols.bounds[rows] < _LEAD),
        sampled=total(sampled),
        aligned=total(aligned),
        spellings=_spellings(documents, found, weights),
    )


def _byte_ranges(documents: Documents, found: Occurrences) -> tuple[Ints, Ints]:
    """The bytes at which occurrences start and end, from folding their documents again."""
    changes = np.diff(found.documents, prepend=-1) != 0
    rows, nth = documents.rows[found.documents[changes]], np.cumsum(changes) - 1
    located = fold(documents.folded.text, rows, locate=True)
    shift = (located.bounds[:-1] - documents.folded.symbols.bounds[rows])[nth]
    return located.byte_ranges[found.starts + shift, 0], located.byte_ranges[found.ends - 1 + shift, 1]


def _spellings(documents: Documents, found: Occurrences, weights: Ints) -> Counter[tuple[int, str]]:
    data = documents.folded.text.data
    starts, ends = _byte_ranges(documents, found)
    closed = ends < documents.folded.text.offsets[documents.rows[found.documents] + 1]
    # The # of a hashtag belongs to one word, not to a topic such as #iPhone发布#.
    topic = (found.ends - found.starts > 1) | (data.take(ends, mode="clip") == ord("#")) & closed
    starts += (data[starts] == ord("#")) & topic
    _, firsts, sums = add_up(mix(fingerprints(data, starts, ends), found.terms), weights)
    spellings: Counter[tuple[int, str]] = Counter()
    raw = data.data
    for term, start, end, count in zip(
        *(column.tolist() for column in (found.terms[firsts], starts[firsts], ends[firsts], sums)), strict=True
    ):
        written = str(raw[start:end], "utf-8")
        key = term, written if written.isalnum() else _tidy(written)
        spellings[key] = spellings.get(key, 0) + count
    return spellings


def _tidy(written: str) -> str:
    written = html.unescape(written) if ";" in written else written
    return " ".join("".join(character for character in written if not is_invisible(character)).split())


@dataclass
class Pairs:
    """How many documents hold both of two terms. A key is `first << 32 | second`, for first < second."""

    keys: Ints
    documents: Ints

    def terms(self) -> tuple[Ints, Ints]:
        return self.keys >> 32, self.keys & 0xFFFFFFFF

    def merge(self, other: "Pairs") -> "Pairs":
        keys = np.concatenate([self.keys, other.keys])
        _, firsts, sums = add_up(keys, np.concatenate([self.documents, other.documents]))
        return Pairs(keys[firsts], sums)


def pairs(documents: Documents, trie: Trie) -> Pairs:
    """Terms are numbered best first."""
    documents = documents.distinct
    found = matching.find(documents, trie)
    return Pairs(*count_pairs(found, documents.weights, trie.terms))


@dataclass
class Examples:
    """For each term a few documents, each under the key that drew it."""

    drawn: list[dict[int, str]]

    def merge(self, other: "Examples") -> "Examples":
        both = zip(self.drawn, other.drawn, strict=True)
        return Examples([dict(sorted((ours | theirs).items())[:EXAMPLES]) for ours, theirs in both])

    def texts(self) -> list[list[str]]:
        return [list(dict.fromkeys(drawn.values())) for drawn in self.drawn]


def examples(documents: Documents, trie: Trie) -> Examples:
    """A draw by hash, so that the examples are typical and not merely the first."""
    documents = documents.distinct
    found, text = matching.find(documents, trie), documents.folded.text
    rows = documents.rows[found.documents]
    sizes = text.offsets[rows + 1] - text.offsets[rows]
    poor = (sizes > _BRIEF) | (documents.folded.symbols.sizes[rows] < found.ends - found.starts + _CONTEXT)
    keys = (documents.folded.fingerprints[rows] & (1 << 60) - 1) | poor.astype(np.int64) << 60
    order = np.lexsort((keys, found.terms))
    order = order[(np.diff(keys[order], prepend=-1) != 0) | (np.diff(found.terms[order], prepend=-1) != 0)]
    terms = found.terms[order]
    chosen = order[np.arange(len(order)) - np.searchsorted(terms, terms) < EXAMPLES]
    drawn: list[dict[int, str]] = [{} for _ in range(trie.terms)]
    for at, term, key in zip(chosen.tolist(), found.terms[chosen].tolist(), keys[chosen].tolist(), strict=True):
        if sizes[at] <= _LONGEST_EXAMPLE:
            drawn[term][key] = text.decode(rows[at])
        else:
            start, end = _byte_ranges(documents, Occurrences(*(column[at : at + 1] for column in found)))
            low, high = (
                max(text.offsets[rows[at]], start[0] - _BRIEF),
                min(text.offsets[rows[at] + 1], end[0] + _BRIEF),
            )
            drawn[term][key] = f"…{str(text.data.data[low:high], 'utf-8', 'ignore')}…"
    return Examples(drawn)
