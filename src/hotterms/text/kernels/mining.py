"""Finds every phrase that enough voices of the window use, level by level.

A phrase can only be frequent if both phrases that are one symbol shorter are. So it is known by the numbers
of those two, and each level looks only at the positions that the level before left.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from hotterms.support.arrays import Ints
from hotterms.support.threads import in_threads
from hotterms.text.documents import Documents
from hotterms.text.kernels.hashing import EMPTY, add_up, factorize, mix
from hotterms.text.kernels.jit import kernel

LONGEST_PHRASE = 24
_LOW = 0xFFFFFFFF


@dataclass(frozen=True)
class Phrases:
    """The frequent phrases, shorter ones first. `prefix` and `suffix` are -1 for a single symbol."""

    prefix: Ints
    suffix: Ints
    first: Ints
    last: Ints
    hashes: Ints
    levels: list[slice]

    def __len__(self) -> int:
        return len(self.prefix)

    def largest_around(self, values: Ints) -> Ints:
        """For each phrase, the largest value among the longer phrases that hold it."""
        largest = np.zeros(len(self), np.int64)
        for level in self.levels[:0:-1]:
            passed_on = np.maximum(values[level], largest[level])
            np.maximum.at(largest, self.prefix[level], passed_on)
            np.maximum.at(largest, self.suffix[level], passed_on)
        return largest

    def halves(self, phrases: Ints) -> tuple[Ints, Ints, Ints]:
        """Every way to cut these phrases in two, both ways round: the whole, one half, and the other."""
        heads, tails = np.empty((2, len(self.levels) + 1, len(phrases)), np.int64)
        heads[0] = tails[0] = phrases
        for cut in range(len(self.levels)):
            heads[cut + 1] = np.where(heads[cut] < 0, -1, self.prefix[heads[cut]])
            tails[cut + 1] = np.where(tails[cut] < 0, -1, self.suffix[tails[cut]])
        cuts, which = np.nonzero(heads[1:] >= 0)
        head, tail = heads[cuts + 1, which], tails[(heads >= 0).sum(axis=0)[which] - cuts - 1, which]
        return np.tile(phrases[which], 2), np.append(head, tail), np.append(tail, head)


def assemble(levels: Iterable[Ints]) -> Phrases:
    """Phrases from each level's frequent keys, sorted: symbols first, then pairs of numbers."""
    keys = list(levels)
    ends = np.cumsum([len(level) for level in keys]).tolist()
    slices = [slice(end - len(level), end) for level, end in zip(keys, ends, strict=True)]
    first = np.concatenate([np.empty(0, np.int64), *keys])
    prefix, suffix, last, hashes = first >> 32, first & _LOW, first.copy(), mix(EMPTY, first)
    for level in slices[:1]:
        prefix[level] = suffix[level] = -1
    for level in slices[1:]:
        first[level], last[level] = first[prefix[level]], last[suffix[level]]
        hashes[level] = mix(hashes[prefix[level]], last[level])
    return Phrases(prefix, suffix, first, last, hashes, slices)


class Miner:
    """Mining's place in one piece of the window."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        symbols = documents.folded.symbols
        room = int((symbols.bounds[documents.rows + 1] - symbols.bounds[documents.rows] - 1).sum())
        self._keys = np.empty(room, np.int64)
        self._owners = np.empty(room, np.int32)
        self._linked = np.empty(room, np.bool_)
        self._active = _begin(symbols.values, symbols.bounds, documents.rows, self._keys, self._owners, self._linked)

    def tally(self) -> tuple[Ints, Ints]:
        """This level's distinct keys and their voices."""
        self._numbers, firsts = factorize(self._keys[: self._active])
        totals = np.zeros((len(firsts), 2), np.int64)
        _tally(self._numbers, self._owners, self._documents.voice, self._documents.voice_weights, totals)
        return self._keys[firsts], totals[:, 0]

    def advance(self, phrases: Ints) -> None:
        """Go to the next level, given for each key of the tally its phrase's number, or -1 if it is rare."""
        self._active = _advance(self._numbers, phrases, self._keys, self._owners, self._linked)


def mine(pieces: list[Documents], floor: float) -> Phrases:
    """Mine pieces of one window together."""
    miners = in_threads(Miner, pieces)
    levels: list[Ints] = []
    while len(levels) < LONGEST_PHRASE:
        tallies = in_threads(Miner.tally, miners)
        keys, voices = tallies[0]
        if len(tallies) > 1:
            keys = np.concatenate([tally[0] for tally in tallies])
            numbers, firsts, voices = add_up(keys, np.concatenate([tally[1] for tally in tallies]))
            keys = keys[firsts]
        frequent = np.flatnonzero(voices >= floor)
        if not len(frequent):
            break
        frequent = frequent[np.argsort(keys[frequent])]
        phrases = np.full(len(keys), -1)
        phrases[frequent] = np.arange(len(frequent)) + sum(map(len, levels))
        levels.append(keys[frequent])
        if len(tallies) > 1:
            shares = np.split(phrases[numbers], np.cumsum([len(tally[0]) for tally in tallies[:-1]]))
            in_threads(Miner.advance, miners, shares)
        else:
            miners[0].advance(phrases)
    return assemble(levels)


def next_tally(documents: Documents, levels: list[Ints]) -> tuple[Ints, Ints]:
    """The tally of the level after `levels`, for a worker that keeps nothing between levels."""
    miner, before = Miner(documents), 0
    for frequent in levels:
        keys, _ = miner.tally()
        positions = np.searchsorted(frequent, keys).clip(max=len(frequent) - 1)
        miner.advance(np.where(frequent[positions] == keys, positions + before, -1))
        before += len(frequent)
    return miner.tally()


@kernel
def _begin(values: Ints, bounds: Ints, rows: Ints, keys: Ints, owners: Ints, linked: np.ndarray) -> int:
    """List the symbols that are neither breaks nor muted. `linked` says that the next one follows at once."""
    out = 0
    for document in range(len(rows)):
        for at in range(bounds[rows[document]], bounds[rows[document] + 1] - 1):
            if values[np.uint64(at)] > 0:
                keys[np.uint64(out)], owners[np.uint64(out)] = values[np.uint64(at)], document
                linked[np.uint64(out)] = values[np.uint64(at + 1)] > 0
                out += 1
    return out


@kernel
def _tally(numbers: Ints, owners: Ints, voice: Ints, voice_weights: Ints, totals: Ints) -> None:
    """`totals` holds each key's voices, and the last voice that added to them."""
    for i in range(len(numbers)):
        number, document = np.uint32(numbers[i]), np.uint32(owners[i])
        totals[number, 0] += voice_weights[document] * (totals[number, 1] != voice[document] + 1)
        totals[number, 1] = voice[document] + 1


@kernel
def _advance(numbers: Ints, phrases: Ints, keys: Ints, owners: Ints, linked: np.ndarray) -> int:
    out, kept_last = 0, False
    for i in range(len(numbers) - 1):
        prefix, suffix = phrases[np.uint32(numbers[i])], phrases[np.uint32(numbers[i + 1])]
        kept = linked[i] & (prefix >= 0) & (suffix >= 0)
        if kept_last:
            linked[np.uint64(out - 1)] = kept
        keys[np.uint64(out)], owners[np.uint64(out)] = prefix << 32 | suffix, owners[i]
        out, kept_last = out + kept, kept
    if kept_last:
        linked[out - 1] = False
    return out
