"""How a shortlist of terms is written, and where each stands in its documents."""

import html
from collections import Counter
from dataclasses import dataclass

import numpy as np

from hotterms.support.arrays import Bytes, Flags, Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels import matching
from hotterms.text.kernels.characters import is_invisible
from hotterms.text.kernels.hashing import add_up, fingerprints, mix
from hotterms.text.kernels.matching import Occurrences, Trie
from hotterms.text.kernels.symbols import BREAK, LEVEL_BITS, NUMBER, Symbols, fold, is_listed
from hotterms.text.terms import edges

_SAMPLE = 24
"""About how many of a term's documents the segmenter reads."""
_LEAD = 32
"""In symbols."""
_QUOTES, _TAG_ENDS = ('#《「『“"', '#》」』”"'), ":：]】|｜"
_TITLE_START = "《"
_SMALL_WORDS = ("function_words", "before_nouns", "before_predicates", "after_predicates")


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
    closes: Ints
    """comes before one;"""
    alone: Ints
    """stands between two;"""
    quoted: Ints
    """stands between the marks of a title or a topic;"""
    tags: Ints
    """opens the document, as a tag before a colon or in brackets does;"""
    muted: Ints
    """is inside a date, a dateline or an amount;"""
    labels: Ints
    """comes before a number;"""
    introduces: Ints
    """comes before the mark that opens a title;"""
    as_noun: Ints
    as_predicate: Ints
    """has a neighbour that shows it to be one;"""
    free_start: Ints
    free_end: Ints
    """has a break or a function word on that side, and so is no piece of a longer name;"""
    leads: Ints
    """is near the start;"""
    headlines: Ints
    """is in the first sentence;"""
    capitals: Ints
    """has a capital though it follows a word;"""
    sampled: Ints
    """was shown to the segmenter;"""
    aligned: Ints
    """and starts and ends on its word boundaries."""
    lengths: Ints
    """The sum of its documents' binary logarithms of length."""
    spellings: Counter[tuple[int, str]]

    def merge(self, other: "Usage") -> "Usage":
        return Usage(*(ours + vars(other)[name] for name, ours in vars(self).items()))

    def lower_case(self) -> Ints:
        """In how many documents each term has letters, and only small ones."""
        documents = np.zeros_like(self.documents)
        for (term, spelling), count in self.spellings.items():
            if spelling.islower():
                documents[term] += count
        return documents

    def ranked_spellings(self) -> list[list[str]]:
        """Each term's, the commonest first, and then the shortest."""
        ranked: list[list[str]] = [[] for _ in self.documents]
        for *_, spelling, term in sorted((-n, len(text), text, term) for (term, text), n in self.spellings.items()):
            ranked[term].append(spelling)
        return ranked


def usage(documents: Documents, trie: Trie, voices: Ints, kept: Flags, by_icu: Flags) -> Usage:
    """`voices` are the terms' in the whole window. For `kept` and `by_icu`, see `edges.on_boundaries`."""
    documents = documents.distinct
    found, symbols, text = matching.find(documents, trie), documents.folded.symbols, documents.folded.text
    rows, weights = documents.rows[found.documents], documents.weights[found.documents]
    starts, ends = byte_ranges(documents, found)
    # Each document is drawn by its own hash, so the sample is the same however the rows are cut.
    lots = documents.folded.fingerprints[rows] & 0xFFFFFF
    sampled = (lots * voices[found.terms].astype(float) < _SAMPLE << 24) | kept[found.terms]
    aligned = sampled.copy()
    drawn = Occurrences(*(each[sampled] for each in found))
    aligned[sampled] = edges.on_boundaries(documents, drawn, (starts[sampled], ends[sampled]), kept, by_icu)

    def total(values: Flags | Ints | bool) -> Ints:
        return np.bincount(found.terms, weights * values, trie.terms).astype(np.int64)

    preceding, following, first_byte = symbols.values[found.starts - 1], symbols.values[found.ends], text.data[starts]
    opens, closes = preceding == BREAK, following == BREAK
    limits = text.offsets[rows], text.offsets[rows + 1]
    closed = _has_mark(text.data, ends, limits, _QUOTES[1])
    opened = _has_mark(text.data, starts, limits, _QUOTES[0], before=True) | (first_byte == ord("#"))
    # The # of a hashtag belongs to one word, not to a topic such as #iPhone发布#.
    is_topic = (first_byte == ord("#")) & ((found.ends - found.starts > 1) | closed)
    return Usage(
        documents=total(True),
        opens=total(opens),
        closes=total(closes),
        alone=total(opens & closes),
        quoted=total(opened & closed),
        tags=total((found.starts == symbols.bounds[rows]) & _has_mark(text.data, ends, limits, _TAG_ENDS)),
        muted=total((symbols.values[found.starts] < 0) & (symbols.values[found.ends - 1] < 0)),
        labels=total((following < 0) | (following & NUMBER > 0)),
        introduces=total(_has_mark(text.data, ends, limits, _TITLE_START)),
        as_noun=total(is_listed(preceding, "before_nouns")),
        as_predicate=total(is_listed(preceding, "before_predicates") | is_listed(following, "after_predicates")),
        free_start=total(opens | is_listed(preceding, *_SMALL_WORDS)),
        free_end=total(closes | is_listed(following, *_SMALL_WORDS)),
        leads=total(found.starts - symbols.bounds[rows] < _LEAD),
        headlines=total(found.starts < _second_sentences(symbols, rows)),
        capitals=total(~opens & (first_byte >= ord("A")) & (first_byte <= ord("Z"))),
        sampled=total(sampled),
        aligned=total(aligned),
        lengths=total(np.frexp(symbols.sizes[rows])[1]),
        spellings=_spellings(text.data, found.terms, starts + is_topic, ends, weights),
    )


def byte_ranges(documents: Documents, found: Occurrences) -> tuple[Ints, Ints]:
    """The bytes at which occurrences start and end, from folding their documents again."""
    changes = np.diff(found.documents, prepend=-1) != 0
    rows, nth = documents.rows[found.documents[changes]], np.cumsum(changes) - 1
    located = fold(documents.folded.text, rows, locate=True)
    shift = (located.bounds[:-1] - documents.folded.symbols.bounds[rows])[nth]
    return located.byte_ranges[found.starts + shift, 0], located.byte_ranges[found.ends - 1 + shift, 1]


def _second_sentences(symbols: Symbols, rows: Ints) -> Ints:
    """Where each document's first sentence or line ends."""
    ends, firsts = symbols.bounds[rows + 1], symbols.stop_bounds[rows]
    several = firsts < symbols.stop_bounds[rows + 1]
    ends[several] = symbols.stops[firsts[several]] >> LEVEL_BITS
    return ends


def _has_mark(data: Bytes, at: Ints, limits: tuple[Ints, Ints], marks: str, *, before: bool = False) -> Flags:
    """Whether one of the marks starts at each of these bytes, or ends there, within the document's limits."""
    found = np.zeros(len(at), bool)
    for width in (1, 3):
        first = at - width * before
        code = sum(data.take(first + i, mode="clip").astype(np.int32) << 8 * i for i in range(width))
        codes = [int.from_bytes(mark.encode(), "little") for mark in marks if len(mark.encode()) == width]
        found |= np.isin(code, codes) & (first >= limits[0]) & (first < limits[1])
    return found


def _spellings(data: Bytes, terms: Ints, starts: Ints, ends: Ints, weights: Ints) -> Counter[tuple[int, str]]:
    _, firsts, sums = add_up(mix(fingerprints(data, starts, ends), terms), weights)
    spellings: Counter[tuple[int, str]] = Counter()
    raw = data.data
    for term, start, end, count in zip(
        *(column.tolist() for column in (terms[firsts], starts[firsts], ends[firsts], sums)), strict=True
    ):
        written = str(raw[start:end], "utf-8")
        key = term, written if written.isalnum() else _tidy(written)
        spellings[key] = spellings.get(key, 0) + count
    return spellings


def _tidy(written: str) -> str:
    written = html.unescape(written) if ";" in written else written
    if not written.isascii():
        written = "".join(character for character in written if not is_invisible(character))
    return " ".join(written.split())
