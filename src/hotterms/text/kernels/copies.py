"""Which documents are copies of others.

Each run of six symbols belongs to the first document that has it. A document is a copy if half of its
distinct runs belong to others. Finding the owners is a group-by-minimum, so it can be spread over machines.
"""

from itertools import pairwise

import numpy as np

from hotterms.support import buffers
from hotterms.support.arrays import Ints
from hotterms.text.kernels.hashing import mix
from hotterms.text.kernels.jit import helper, kernel, prefetch
from hotterms.text.kernels.symbols import Symbols, length

SHORTEST_COPY, RUN = 20, 6
"""In symbols."""

_RUNS_AT_ONCE, _LOOKAHEAD = 1 << 15, 32
_BASE = 0x2545F4914F6CDD1D
_OLDEST = (_BASE**RUN + 2**63) % 2**64 - 2**63


def runs(symbols: Symbols, rows: Ints) -> tuple[Ints, Ints]:
    """The hashes of these documents' distinct runs, and the bounds of each document's. Runs skip breaks."""
    sizes = symbols.sizes[rows]
    hashes, bounds = np.empty(int(sizes.sum()), np.int64), np.zeros(len(rows) + 1, np.int64)
    longest = int(sizes.max(initial=0))
    seen = np.full(max(4096, 4 << longest.bit_length()), -1, np.int64)
    _runs(symbols.values, symbols.bounds, rows, np.empty(longest + 1, np.int64), seen, hashes, bounds)
    return hashes[: bounds[-1]], bounds


@kernel
def _runs(values: Ints, limits: Ints, rows: Ints, text: Ints, seen: Ints, hashes: Ints, bounds: Ints) -> None:
    """`seen` is a hash table of places in `hashes`; those before the current document count as empty."""
    out, mask = 0, len(seen) - 1
    for i in range(len(rows)):
        size, state, first = 0, 0, out
        for at in range(limits[rows[i]], limits[rows[i] + 1]):
            text[np.uint64(size)] = abs(values[np.uint64(at)])
            size += length(values[np.uint64(at)])
        for at in range(size):
            state = state * _BASE + text[at]
            if at >= RUN:
                state -= text[np.uint64(at - RUN)] * _OLDEST
            if at >= RUN - 1:
                slot = mix(0, state) & mask
                while seen[np.uint64(slot)] >= first and hashes[seen[np.uint64(slot)]] != state:
                    slot = (slot + 1) & mask
                if seen[np.uint64(slot)] < first:
                    seen[np.uint64(slot)], hashes[np.uint64(out)] = out, state
                    out += 1
        bounds[i + 1] = out


def find_originals(symbols: Symbols, rows: Ints) -> Ints:
    """For each of these documents, first to last, the place in `rows` of its original: its own, if no copy."""
    ends = np.cumsum(symbols.sizes[rows])
    slots = buffers.empty("owners", int(ends[-1]) * 3 // 2)
    slots.fill(0)
    found, votes = np.empty(len(rows), np.int64), np.zeros(len(rows), np.int64)
    cuts = np.unique(np.searchsorted(ends, np.arange(0, ends[-1], _RUNS_AT_ONCE))).tolist()
    for start, end in pairwise([*cuts, len(rows)]):
        runs_or_owners, bounds = runs(symbols, rows[start:end])
        _claim(runs_or_owners, bounds, start, slots, (1 << len(rows).bit_length()) - 1)
        _originals(runs_or_owners, bounds, np.arange(start, end), votes, found[start:end])
    return found


@helper
def _home(run: int, slots: Ints) -> np.uint64:
    return (np.uint64(mix(0, run)) & np.uint64(0xFFFFFFFF)) * np.uint64(len(slots)) >> np.uint64(32)


@kernel
def _claim(hashes: Ints, bounds: Ints, first: int, slots: Ints, owner_bits: int) -> None:
    """Replace each run with its owner. A slot holds a run's hash, with its owner plus one in the lowest bits."""
    for document in range(len(bounds) - 1):
        for i in range(bounds[document], bounds[document + 1]):
            prefetch(slots, _home(hashes[np.uint64(min(i + _LOOKAHEAD, len(hashes) - 1))], slots))
            run = hashes[np.uint64(i)]
            at, key = _home(run, slots), mix(0, run) & ~owner_bits
            # One test for both outcomes, because the processor can't foresee which it will be.
            while min(np.uint64(slots[at]), np.uint64((slots[at] ^ key) & ~owner_bits)):
                at = at + np.uint64(1) if at < len(slots) - 1 else np.uint64(0)
            slots[at] = slots[at] or key | first + document + 1
            hashes[np.uint64(i)] = (slots[at] & owner_bits) - 1


def originals(owners: Ints, bounds: Ints, documents: Ints, everyone: int) -> Ints:
    """Judge documents by the owners of their runs. A copy's original owns most of them, and is the first such.

    Owners and documents are numbered from first to last, below `everyone`.
    """
    found = np.empty(len(documents), np.int64)
    _originals(owners.astype(np.int64), bounds, documents.astype(np.int64), np.zeros(everyone, np.int64), found)
    return found


@kernel
def _originals(owners: Ints, bounds: Ints, documents: Ints, votes: Ints, found: Ints) -> None:
    for i in range(len(documents)):
        start, end, best = bounds[i], bounds[i + 1], documents[i]
        foreign = 0
        for at in range(start, end):
            foreign += owners[np.uint64(at)] != documents[i]
        if 2 * foreign >= end - start:
            for at in range(start, end):
                owner = owners[at]
                votes[owner] += owner != documents[i]
                if votes[owner] > votes[best] or (votes[owner] == votes[best] and owner < best):
                    best = owner
            for at in range(start, end):
                votes[owners[at]] = 0
        found[i] = best
