"""Asks a segmenter whether a phrase starts and ends where words do.

A segmenter is a bad source of candidates, since it cuts new names apart, but a good judge of their edges.
"""

import numpy as np

from hotterms.support.arrays import Flags
from hotterms.text.documents import Documents
from hotterms.text.kernels.matching import Occurrences
from hotterms.text.kernels.symbols import BREAK, WORD
from hotterms.text.languages import zh

_CONTEXT = 5
_NOT_HAN = ord(",")


def on_boundaries(documents: Documents, found: Occurrences, kept: Flags) -> Flags:
    """Which occurrences have a word boundary at both ends. There is none inside a term that is `kept`."""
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
