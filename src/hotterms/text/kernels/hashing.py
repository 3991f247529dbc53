"""Hashes that are the same on every machine, and the hash table that finds equal keys."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hotterms.support import buffers
from hotterms.support.arrays import Bytes, Ints
from hotterms.text.kernels.jit import helper, kernel, prefetch

EMPTY = 0x243F6A8885A308D3
"""The hash of a phrase without symbols. It is not 0, or a phrase would hash alike with a break before it."""

_ODD = -0x61C8864680B583EB
_LOW = 0xFFFFFFFF
_LOOKAHEAD = 32
_ROWS_AT_ONCE = 1 << 15
"""So that Polars' copy of them is small, and its memory is used again."""


@helper
def mix(state: Any, value: Any) -> Any:
    """Extend a 64-bit hash by one value. Works on arrays too."""
    state = (state ^ value) * _ODD
    return state ^ ((state >> 32) & _LOW)


class Strings(NamedTuple):
    """Arrow's layout: string i is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`."""

    data: Bytes
    offsets: Ints

    @classmethod
    def of(cls, column: pl.Series) -> "Strings":
        """A null becomes the empty string."""
        offsets = np.zeros(len(column) + 1, np.int64)
        np.cumsum(column.str.len_bytes().fill_null(0).to_numpy(), dtype=np.int64, out=offsets[1:])
        data = buffers.empty("text", int(offsets[-1]), np.uint8)
        for start in range(0, len(column), _ROWS_AT_ONCE):
            some = column.slice(start, _ROWS_AT_ONCE).cast(pl.Binary).cast(pl.List(pl.UInt8))
            joined = some.explode(empty_as_null=False, keep_nulls=False).to_numpy()
            data[offsets[start] : offsets[start] + len(joined)] = joined
        data.flags.writeable = False  # Always, or Numba would compile each kernel for both kinds.
        return cls(data, offsets)

    @classmethod
    def of_list(cls, texts: Iterable[str]) -> "Strings":
        """For a few, on which Polars' calls would take longer than the work."""
        encoded = [text.encode() for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), np.cumsum([0, *map(len, encoded)], dtype=np.int64))

    def decode(self, row: int) -> str:
        return str(self.data.data[self.offsets[row] : self.offsets[row + 1]], "utf-8")

    def fingerprints(self, rows: Ints | slice = slice(None)) -> Ints:
        return fingerprints(self.data, self.offsets[:-1][rows], self.offsets[1:][rows])


def fingerprints(data: Bytes, starts: Ints, ends: Ints) -> Ints:
    """The hash of each slice of `data`; 0 for an empty one."""
    hashes = np.empty(len(starts), np.int64)
    _fingerprints(data, starts, ends, hashes)
    return hashes


@kernel
def _fingerprints(data: Bytes, starts: Ints, ends: Ints, hashes: Ints) -> None:
    for row in range(len(starts)):
        at, end = starts[row], ends[row]
        state = mix(0, end - at)
        while at < end:
            word = np.int64(0)
            if at + 8 <= end:
                for byte in range(8):
                    word |= np.int64(data[np.uint64(at + byte)]) << (8 * byte)
            else:
                for byte in range(end - at):
                    word |= np.int64(data[np.uint64(at + byte)]) << (8 * byte)
            state = mix(state, word)
            at += 8
        hashes[row] = mix(state, 0)


def factorize(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys as they first appear. Gives each key's number and each number's first place."""
    numbers = np.empty(len(keys), np.int32)
    firsts = np.empty(len(keys), np.int32)
    enough = 1 << (len(keys) * 3 // 2 + 4).bit_length()
    size = min(enough, 1 << 18)
    while (distinct := _factorize(keys, np.zeros(size, np.int64), numbers, firsts)) < 0:
        size = min(enough, size * 8)
    return numbers, firsts[:distinct]


@kernel
def _factorize(keys: Ints, slots: Ints, numbers: Ints, firsts: Ints) -> int:
    """A slot holds a key's hash, with its number plus one in the lowest bits. Returns -1 if the table fills up."""
    mask, room = len(slots) - 1, len(slots) * 2 // 3
    distinct = 0
    for i in range(len(keys)):
        if i + _LOOKAHEAD < len(keys):
            prefetch(slots, mix(0, keys[i + _LOOKAHEAD]) & mask)
        hashed = mix(0, keys[i])
        at = hashed & mask
        while True:
            slot = slots[np.uint64(at)]
            if slot == 0:
                if distinct > room:
                    return -1
                numbers[i], firsts[distinct] = distinct, i
                distinct += 1
                slots[np.uint64(at)] = (hashed & ~mask) | distinct
                break
            number = (slot & mask) - 1
            if (slot ^ hashed) & ~mask == 0 and keys[np.uint32(firsts[np.uint64(number)])] == keys[i]:
                numbers[i] = number
                break
            at = (at + 1) & mask
    return distinct


def add_up(keys: Ints, values: Ints) -> tuple[Ints, Ints, Ints]:
    """Sum the values of equal keys. Gives what `factorize` does, and each number's sum."""
    numbers, firsts = factorize(keys)
    sums = np.zeros(len(firsts), np.int64)
    np.add.at(sums, numbers, values)
    return numbers, firsts, sums
