"""Counts known phrases in documents, in one pass."""

from typing import NamedTuple

import numpy as np

from hotterms.support.arrays import Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels.hashing import EMPTY, mix
from hotterms.text.kernels.jit import helper, kernel, prefetch
from hotterms.text.kernels.symbols import WORD

NO_TERM = -1
_STARTS = 1024


class Trie(NamedTuple):
    """A hash table of phrases and their prefixes. Several phrases may count as one term."""

    slots: Ints
    """Each is 0, or a phrase's hash with its term plus 2 in the lowest bits. A mere prefix has `NO_TERM`."""
    terms: int
    has_characters: bool
    """Whether a single Han character is a term. If none is, Chinese is matched from pairs on."""


def build_trie(hashes: Ints, terms: Ints, count: int, has_characters: bool) -> Trie:
    """Where a hash is given twice, the higher term wins."""
    slots = np.zeros(max(4096, 8 << len(hashes).bit_length()), np.int64)
    _insert(hashes, terms, slots, _term_bits(count))
    return Trie(slots, count, has_characters)


def _term_bits(terms: int) -> int:
    return (1 << (terms + 1).bit_length()) - 1


class Occurrences(NamedTuple):
    """The first place of each term in each document, in the order of the documents."""

    documents: Ints
    terms: Ints
    starts: Ints
    ends: Ints


def count(documents: Documents, trie: Trie) -> Ints:
    """Each term's voices."""
    return _run(documents, trie, np.empty((4, 0), np.int64))[0]


def find(documents: Documents, trie: Trie) -> Occurrences:
    found = np.empty((4, 2048 + 2 * len(documents.rows)), np.int64)
    total = _run(documents, trie, found)[1]
    if total > found.shape[1]:
        found = np.empty((4, total), np.int64)
        _run(documents, trie, found)
    return Occurrences(*found[:, :total])


def _run(documents: Documents, trie: Trie, found: Ints) -> tuple[Ints, int]:
    symbols = documents.folded.symbols
    totals = np.zeros((trie.terms + 2, 2), np.int64)
    starts, hashes, hits = np.empty((3, _STARTS), np.int64)
    speakers = documents.rows, documents.voice, documents.voice_weights
    table = trie.slots, _term_bits(trie.terms), trie.has_characters
    total = _match(symbols.values, symbols.bounds, *speakers, *table, starts, hashes, hits, totals, found)
    return totals[2:, 0], total


@helper
def _slot(slots: Ints, hashed: int, term_bits: int) -> np.uint64:
    """The slot that holds this hash, or the empty one where it would go."""
    mask = len(slots) - 1
    at = hashed & mask
    # One test for both outcomes, because the processor can't foresee which it will be.
    while min(np.uint64(slots[np.uint64(at)]), np.uint64((slots[np.uint64(at)] ^ hashed) & ~term_bits)):
        at = (at + 1) & mask
    return np.uint64(at)


@kernel
def _insert(hashes: Ints, terms: Ints, slots: Ints, term_bits: int) -> None:
    for i in range(len(hashes)):
        at = _slot(slots, hashes[i], term_bits)
        slots[at] = hashes[i] & ~term_bits | max(terms[i] + 2, slots[at] & term_bits)


@kernel
def _match(
    values: Ints,
    bounds: Ints,
    rows: Ints,
    voice: Ints,
    voice_weights: Ints,
    slots: Ints,
    term_bits: int,
    has_characters: bool,
    starts: Ints,
    hashes: Ints,
    hits: Ints,
    totals: Ints,
    found: Ints,
) -> int:
    """Grows all of a document's phrases together, a symbol at a time, keeping those that the table has.

    Row t + 2 of `totals` holds term t's voices, and one more than the last document that had it. Prefixes
    go to row 1, which spares the loop a branch.
    """
    total, voice_began = 0, 0
    for document in range(len(rows)):
        if voice[document] != voice[voice_began]:
            voice_began = document
        end, weight = bounds[rows[document] + 1] - 1, voice_weights[document]
        for first in range(bounds[rows[document]], end, len(starts)):
            live, length = min(end - first, len(starts)), 1
            for i in range(live):
                starts[i], hashes[i] = first + i, mix(EMPTY, abs(values[np.uint64(first + i)]))
            if not has_characters and _all_han(values, first, first + live):
                live, length = _grow(values, end, starts, hashes, live, length, slots), 2
            while live:
                kept = 0
                for i in range(live):
                    row = slots[_slot(slots, hashes[i], term_bits)] & term_bits
                    at = np.uint64(kept)
                    starts[at], hashes[at], hits[at] = starts[i], hashes[i], row
                    kept += row > 0
                for i in range(kept):
                    row = np.uint64(hits[i])
                    last = totals[row, 1]
                    totals[row, 0] += weight * (last <= voice_began)
                    totals[row, 1] = document + 1
                    if found.shape[1] and row > 1 and last <= document:
                        if total < found.shape[1]:
                            found[0, total], found[1, total] = document, hits[i] - 2
                            found[2, total], found[3, total] = starts[i], starts[i] + length
                        total += 1
                live, length = _grow(values, end, starts, hashes, kept, length, slots), length + 1
    return total


@helper
def _all_han(values: Ints, start: int, end: int) -> bool:
    bits = 0
    for at in range(start, end):
        bits |= abs(values[np.uint64(at)])
    return bits < WORD


@helper
def _grow(values: Ints, end: int, starts: Ints, hashes: Ints, live: int, length: int, slots: Ints) -> int:
    """Add the next symbol to each live phrase. Only the last can be at the document's end."""
    live -= live > 0 and starts[np.uint64(max(live - 1, 0))] + length >= end
    for i in range(live):
        hashes[i] = mix(hashes[i], abs(values[np.uint64(starts[i] + length)]))
        prefetch(slots, hashes[i] & (len(slots) - 1))
    return live
