"""Finds a period's footers, templates and signatures, and blanks them before anything is counted.

A *segment* is a sentence or a line. One that several different documents share is boilerplate if it fills a line
of its own, or belongs to a long passage that they share. Numbers are disregarded, since templates are filled in
with them. A document that would be left with nothing is left alone: it is a copy, if anything.
"""

from typing import NamedTuple

import numpy as np

from hotterms.support.arrays import Flags, Ints
from hotterms.text.kernels.copies import SHORTEST_COPY
from hotterms.text.kernels.hashing import EMPTY, add_up, factorize, mix
from hotterms.text.kernels.jit import kernel
from hotterms.text.kernels.symbols import BREAK, LEVEL_BITS, LINE, NUMBER, PARAGRAPH, Symbols, among, length, word_list

FEWEST_SHARERS = 4
"""Three documents with one passage are as often three reports of one statement."""


class Segments(NamedTuple):
    """The segments of the documents that have several, in their order."""

    rows: Ints
    starts: Ints
    ends: Ints
    levels: Ints
    """What comes before each: a sentence's end, a line's or a blank line. 0 at the start of a document."""
    hashes: Ints
    contexts: Ints
    """The hash of its whole document, with its own."""


class Shared(NamedTuple):
    """The hashes of a period's shared segments, and how many different documents have each."""

    hashes: Ints
    sharers: Ints


def segments(symbols: Symbols, rows: Ints) -> Segments:
    stops = symbols.stop_bounds[rows + 1] - symbols.stop_bounds[rows]
    found = np.empty((len(Segments._fields), int(stops.sum() + np.count_nonzero(stops))), np.int64)
    _segments(symbols.values, symbols.bounds, symbols.stops, symbols.stop_bounds, rows[stops > 0], found)
    return Segments(*found)


@kernel
def _segments(values: Ints, bounds: Ints, stops: Ints, stop_bounds: Ints, rows: Ints, found: Ints) -> None:
    out = 0
    for row in rows:
        start, level, whole, first = bounds[row], 0, EMPTY, out
        for stop in range(stop_bounds[row], stop_bounds[row + 1] + 1):
            end = stops[stop] >> LEVEL_BITS if stop < stop_bounds[row + 1] else bounds[row + 1]
            state = EMPTY
            for at in range(start, end):
                if values[np.uint64(at)] > 0 and not values[np.uint64(at)] & NUMBER:
                    state = state * 31 + values[np.uint64(at)]
            state = mix(EMPTY, state)
            found[0, out], found[1, out], found[2, out], found[3, out], found[4, out] = row, start, end, level, state
            start, whole, out = end, mix(whole, state), out + 1
            if stop < stop_bounds[row + 1]:
                level = stops[stop] & (1 << LEVEL_BITS) - 1
        for at in range(first, out):
            found[5, at] = mix(whole, found[4, at])


def shared(found: Segments) -> Shared:
    hashes = found.hashes[factorize(found.contexts)[1]]
    _, firsts, sharers = add_up(hashes, np.ones(len(hashes), np.int64))
    hashes, sharers = hashes[firsts][sharers >= FEWEST_SHARERS], sharers[sharers >= FEWEST_SHARERS]
    return Shared(hashes, sharers)


def boilerplate(symbols: Symbols, found: Segments, known: Shared) -> Flags:
    """Which of the segments are."""
    if not (len(known.hashes) and len(found.rows)):
        return np.zeros(len(found.rows), bool)
    numbers = factorize(np.concatenate([known.hashes, found.hashes]))[0][len(known.hashes) :]
    sharers = np.append(known.sharers, 0).take(numbers, mode="clip")
    sizes, errors = np.zeros((2, len(sharers)), np.int64)
    _measure(symbols.values, found.starts, found.ends, sharers, word_list("error_words"), sizes, errors)
    opens, common = found.levels == 0, sharers > 0

    # A passage ends where far more or fewer documents go on: a much-used title is no part of the footer below it.
    before = np.roll(sharers, 1)
    passages = np.cumsum(opens | (sharers > 2 * before) | (before > 2 * sharers)) - 1
    in_passage = np.bincount(passages, sizes)[passages] >= SHORTEST_COPY

    # People do write the same title, or the same short body right below one, and they paste the same error.
    documents, lines = np.cumsum(opens) - 1, np.cumsum(opens | (found.levels >= LINE)) - 1
    nth = lines - lines[opens][documents]
    is_lead = (nth == 0) | ((nth == 1) & (found.levels != PARAGRAPH)[opens | (found.levels >= LINE)][lines])
    fills_line = (np.bincount(lines, ~common | (errors > 0)) == 0)[lines] & ~is_lead

    marked = common & (in_passage | fills_line)
    return marked & (np.bincount(documents, ~marked) > 0)[documents]


@kernel
def _measure(values: Ints, starts: Ints, ends: Ints, sharers: Ints, words: Ints, sizes: Ints, errors: Ints) -> None:
    for i in range(len(starts)):
        if sharers[i]:
            for at in range(starts[i], ends[i]):
                sizes[i] += length(values[at])
                errors[i] += among(values[at], words)


def blank(symbols: Symbols, found: Segments, marked: Flags) -> None:
    """Turn the marked segments into breaks, in place."""
    blank_ranges(symbols, found.rows[marked], found.starts[marked], found.ends[marked])


def blank_ranges(symbols: Symbols, rows: Ints, starts: Ints, ends: Ints) -> None:
    _blank(symbols.values, symbols.sizes, rows, starts, ends)


@kernel
def _blank(values: Ints, sizes: Ints, rows: Ints, starts: Ints, ends: Ints) -> None:
    for i in range(len(rows)):
        for at in range(starts[i], ends[i]):
            sizes[rows[i]] -= length(values[at])
            values[at] = BREAK
