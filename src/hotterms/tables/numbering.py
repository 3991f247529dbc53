"""Gives terms small numbers by their 64-bit hashes, several times faster than Polars makes them categorical."""

import threading

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hotterms.support.arrays import Ints


def in_hash_order(counts: pl.DataFrame) -> pl.DataFrame:
    """Such terms are numbered quickest, since the table is then read from one end to the other."""
    return counts.sort(pl.col("term").hash())


class Numbering:
    """A hash table with linear probing, in which a whole column is looked up at once. Safe to share between threads."""

    def __init__(self) -> None:
        self._hashes, self._numbers = np.zeros(0, np.uint64), np.zeros(0, np.uint32)
        self._last, self._lock = 0, threading.Lock()

    def of(self, terms: pl.Series) -> NDArray[np.uint32]:
        return self.add(terms)[0]

    def add(self, terms: pl.Series) -> tuple[NDArray[np.uint32], Ints]:
        """Their numbers, which count from 1, and for each number that is new a place where its term is."""
        hashes = terms.hash().to_numpy() | np.uint64(1)  # Zero marks an empty slot.
        with self._lock:
            if len(self._hashes) <= 2 * (most := self._last + len(terms)):
                self._resize(1 << (2 * most + 1).bit_length())
            slots = self._place(hashes)
            numbers = self._numbers.take(slots, mode="wrap")
            unknown = np.flatnonzero(numbers == 0)
            slots = slots[unknown]
            self._numbers[slots] = unknown  # Of a term that is there twice, one place stays.
            once = self._numbers[slots] == unknown
            new = unknown[once]
            self._numbers[slots[once]] = np.arange(len(new)) + self._last + 1
            self._last += len(new)
            numbers[unknown] = self._numbers[slots]
        return numbers, new

    def _resize(self, size: int) -> None:
        used = np.flatnonzero(self._hashes)
        hashes, numbers = self._hashes[used], self._numbers[used]
        self._hashes, self._numbers = np.zeros(size, np.uint64), np.zeros(size, np.uint32)
        self._numbers[self._place(hashes)] = numbers

    def _place(self, hashes: NDArray[np.uint64]) -> Ints:
        """The slot of each, which is taken if need be."""
        table, mask = self._hashes, len(self._hashes) - 1
        slots = (hashes >> np.uint64(64 - mask.bit_length())).view(np.int64)
        left = np.flatnonzero(table.take(slots, mode="wrap") != hashes)
        while len(left):
            tried, wanted = slots[left], hashes[left]
            empty = np.flatnonzero(table[tried] == 0)
            table[tried[empty]] = wanted[empty]
            left = left[table[tried] != wanted]
            slots[left] = (slots[left] + 1) & mask
        return slots


class Vocabulary:
    """Terms are held as numbers, so that memory goes to each term once."""

    def __init__(self) -> None:
        self._numbering, self._terms = Numbering(), pl.Series([""])

    def encode(self, terms: pl.Series) -> pl.Series:
        numbers, new = self._numbering.add(terms)
        self._terms.append(terms.gather(new) + "")  # A copy, which lets the batch's text go.
        return pl.Series(terms.name, numbers)

    def decode(self, numbers: pl.Series) -> pl.Series:
        self._terms = terms = self._terms.rechunk()
        return terms.gather(numbers).alias(numbers.name)
