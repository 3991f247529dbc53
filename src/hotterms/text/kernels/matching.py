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
"""How many phrases grow together."""
_AHEAD = 24
_BETWEEN = -1
"""Stands between documents. No phrase holds it, so none grows past it."""


class Trie(NamedTuple):
    """A hash table of phrases and their prefixes. Several phrases may count as one term."""

    slots: Ints
    """Each is 0, or a phrase's hash with its term plus 2 in the lowest bits. A mere prefix has `NO_TERM`."""
    terms: int
    has_characters: bool
    """Whether a single Han character is a term. If none is, Chinese is matched from pairs on."""
    has_merged: bool
    """Whether a term has several phrases."""


def build_trie(hashes: Ints, terms: Ints, count: int, has_characters: bool) -> Trie:
    """Where a hash is given twice, the higher term wins."""
    slots = np.zeros(max(4096, 8 << len(hashes).bit_length()), np.int64)
    _insert(hashes, terms, slots, term_mask(count))
    has_merged = np.bincount(slots & term_mask(count))[2:].max(initial=0) > 1
    return Trie(slots, count, has_characters, bool(has_merged))


def term_mask(terms: int) -> int:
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
    symbols, rows = documents.folded.symbols, documents.rows
    totals = np.zeros((trie.terms + 2, 2), np.int64)
    room = _STARTS + int((symbols.bounds[rows + 1] - symbols.bounds[rows]).max(initial=0))
    # A batch is matched one length after another, so only a term of one length finds its documents in order.
    batch = 1 if trie.has_merged or found.size else _STARTS
    text, owners, hashes = np.empty(room, np.int64), np.empty(room, np.int32), np.empty(_STARTS + _AHEAD, np.int64)
    starts, hits, began, weights = np.empty((4, _STARTS), np.int64)
    laid_out = symbols.values, symbols.bounds, rows, documents.voice, documents.voice_weights
    table = trie.slots, term_mask(trie.terms), trie.has_characters, batch
    total = _match(*laid_out, *table, text, owners, starts, hits, began, weights, hashes, totals, found)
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
    batch: int,
    text: Ints,
    owners: Ints,
    starts: Ints,
    hits: Ints,
    began: Ints,
    weights: Ints,
    hashes: Ints,
    totals: Ints,
    found: Ints,
) -> int:
    """Grows the phrases of some documents together, a symbol at a time, keeping those that the table has.

    Documents are laid end to end in `text` until it has `batch` symbols, since short loops cost more than long ones.
    Row t + 2 of `totals` holds term t's voices, and one more than the last document that had it. Prefixes
    go to row 1, which spares the loop a branch.
    """
    total, voice_began, document = 0, 0, 0
    while document < len(rows):
        size, base = 0, document
        while size < batch and document < len(rows):
            if voice[document] != voice[voice_began]:
                voice_began = document
            began[document - base], weights[document - base] = voice_began, voice_weights[document]
            first, end = bounds[rows[document]], bounds[rows[document] + 1]
            for i in range(end - first):
                text[np.uint64(size + i)], owners[np.uint64(size + i)] = (
                    abs(values[np.uint64(first + i)]),
                    document - base,
                )
            size, document = size + end - first, document + 1
            text[size - 1] = _BETWEEN
        for first in range(0, size - 1, len(starts)):
            block, live, length = min(size - 1 - first, len(starts)), 0, 1
            for i in range(first, first + block):
                starts[np.uint64(live)] = i
                live += (text[np.uint64(i)] >= WORD) | has_characters
            for i in range(live):
                hashes[i] = mix(EMPTY, text[np.uint64(starts[i])])
            while live or length == 1:
                kept = 0
                for i in range(live):
                    prefetch(slots, hashes[np.uint64(i + _AHEAD)] & (len(slots) - 1))
                    row = slots[_slot(slots, hashes[i], term_bits)] & term_bits
                    at = np.uint64(kept)
                    starts[at], hashes[at], hits[at] = starts[i], hashes[i], row
                    kept += row > 0
                for i in range(kept):
                    row, owner = np.uint64(hits[i]), np.uint32(owners[np.uint64(starts[i])])
                    last = totals[row, 1]
                    totals[row, 0] += weights[owner] * (last <= began[owner])
                    totals[row, 1] = base + owner + 1
                    if found.shape[1] and row > 1 and last <= base:
                        if total < found.shape[1]:
                            start = bounds[rows[base]] + starts[i]
                            found[0, total], found[1, total] = base, hits[i] - 2
                            found[2, total], found[3, total] = start, start + length
                        total += 1
                if length == 1:
                    kept = block
                    for i in range(block):
                        state = mix(EMPTY, text[np.uint64(first + i)])
                        starts[i], hashes[i] = first + i, mix(state, text[np.uint64(first + i + 1)])
                else:
                    for i in range(kept):
                        hashes[i] = mix(hashes[i], text[np.uint64(starts[i] + length)])
                live, length = kept, length + 1
    return total
