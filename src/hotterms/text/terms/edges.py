"""Asks a segmenter whether a phrase starts and ends where words do.

A segmenter is a bad source of candidates, since it cuts new names apart, but a good judge of their edges.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from hotterms.support.arrays import Flags, Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels.hashing import Strings
from hotterms.text.kernels.matching import Occurrences
from hotterms.text.kernels.symbols import BREAK, WORD
from hotterms.text.languages import Language, icu, language_of, zh
from hotterms.text.terms.candidates import Candidates

_CONTEXT, _ICU_CONTEXT = 5, 36
"""In symbols, and in bytes."""
_NOT_HAN = ord(",")


def need_icu(candidates: Candidates, terms: Ints, main: Language) -> Flags:
    """Which terms start or end in a script, or stand in a language, whose words only ICU can tell."""
    found, mined = np.zeros(len(terms), bool), np.flatnonzero(terms < candidates.mined)
    for edge in (candidates.phrases.first, candidates.phrases.last):
        symbols, which = np.unique(edge[terms[mined]], return_inverse=True)
        needs = [symbol < WORD and language_of(chr(symbol), main).needs_icu for symbol in symbols.tolist()]
        found[mined] |= np.array(needs, bool)[which]
    return found


def on_boundaries(
    documents: Documents, found: Occurrences, ranges: tuple[Ints, Ints], kept: Flags, by_icu: Flags
) -> Flags:
    """Which occurrences have a word boundary at both ends. There is none inside a term that is `kept`."""
    aligned, icu_reads = np.empty(len(found.terms), bool), by_icu[found.terms]
    aligned[~icu_reads] = _in_chinese(documents, Occurrences(*(each[~icu_reads] for each in found)), kept)
    rows, (starts, ends) = documents.rows[found.documents[icu_reads]], ranges
    aligned[icu_reads] = list(_by_icu(documents.folded.text, rows, starts[icu_reads], ends[icu_reads]))
    return aligned


def _by_icu(text: Strings, rows: Ints, starts: Ints, ends: Ints) -> Iterator[bool]:
    """On the text as written, since its dictionaries don't know the folded forms."""
    lows, highs = (
        np.maximum(starts - _ICU_CONTEXT, text.offsets[rows]),
        np.minimum(ends + _ICU_CONTEXT, text.offsets[rows + 1]),
    )
    for cuts in zip(*(each.tolist() for each in (lows, starts, ends, highs)), strict=True):
        before, term, after = (str(text.data.data[low:high], "utf-8", "ignore") for low, high in pairwise(cuts))
        boundaries = {0, *(end for _, end in icu.segments(before + term + after))}
        yield {len(before), len(before) + len(term)} <= boundaries


def _in_chinese(documents: Documents, found: Occurrences, kept: Flags) -> Flags:
    if not len(found.starts):
        return np.empty(0, bool)
    symbols, rows = documents.folded.symbols, documents.rows[found.documents]
    low = np.maximum(found.starts - _CONTEXT, symbols.bounds[rows])
    high = np.minimum(found.ends + _CONTEXT, symbols.bounds[rows + 1] - 1)
    # The stretches of text around the occurrences, joined where they overlap, each with a place for a break.
    order = np.argsort(low)
    low, high = low[order], np.maximum.accumulate(high[order])
    opens = np.flatnonzero(np.append(True, low[1:] > high[:-1]))
    low, high = low[opens], high[np.append(opens[1:], len(order)) - 1] + 1
    ends = np.cumsum(high - low)
    positions = np.arange(ends[-1]) + np.repeat(high - ends, high - low)
    values = np.abs(symbols.values[positions])
    values[ends - 1] = BREAK

    is_han = (values != BREAK) & (values < WORD)
    boundary = np.ones(len(positions) + 1, bool)
    if is_han.any():
        text = np.where(is_han, values, _NOT_HAN).astype("<u4").tobytes().decode("utf-32-le")
        boundary[1:] = False
        boundary[np.cumsum(zh.word_lengths(text))] = True
    starts, stops = np.searchsorted(positions, found.starts), np.searchsorted(positions, found.ends)
    if (whole := kept[found.terms]).any():
        boundary[starts[whole]] = boundary[stops[whole]] = True
        entered = np.bincount(starts[whole] + 1, minlength=len(boundary))
        boundary &= np.cumsum(entered - np.bincount(stops[whole], minlength=len(boundary))) == 0
    return boundary[starts] & boundary[stops]
