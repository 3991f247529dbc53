"""When a term took off, peaked and faded, from its count in consecutive windows."""

from typing import NamedTuple

import numpy as np

from hotterms.scoring import significance
from hotterms.support.arrays import Flags, Ints

_UP = 0.1
"""A term is up from this part of the way between its usual share and that of its peak."""
_FIRST_WINDOWS = 3
_BY_CHANCE = 0.01
"""Shared out among the windows, since any could have been the highest."""


class Wave(NamedTuple):
    """The numbers of windows."""

    took_off: int | None = None
    """None where the term never surged, or was up when the data began."""
    peak: int | None = None
    faded: int | None = None
    """The first window in which it was down again."""


def highest_wave(counts: Ints, voices: Ints) -> Wave:
    """The run of raised windows around the peak. Windows without rows, and a dip of one window, don't end it."""
    if not counts.any():
        return Wave()
    filled = np.flatnonzero(voices)
    counts, voices = counts[filled], voices[filled]
    peak, shares = int(counts.argmax()), counts / voices
    # The median is no usual level for a term that rose early and stayed up.
    usual = min(float(np.median(shares)), int(counts[:_FIRST_WINDOWS].sum()) / int(voices[:_FIRST_WINDOWS].sum()))
    up = (shares >= usual + _UP * (shares[peak] - usual)) & significance.stands_out(
        counts, usual * voices.astype(np.float64)
    )
    first, last = peak - _reach(up[:peak][::-1]), peak + _reach(up[peak + 1 :])
    outside = np.r_[:first, last + 1 : len(counts)]
    if not _is_surge(counts.item(peak), voices.item(peak), counts[outside], voices[outside], len(counts)):
        return Wave(peak=filled.item(peak))
    faded = filled.item(last + 1) if last + 1 < len(filled) else None
    return Wave(filled.item(first) if first else None, filled.item(peak), faded)


def _reach(up: Flags) -> int:
    """How many of these windows the run takes in."""
    goes_on = up | np.append(up[1:], False)
    return int(np.append(goes_on, False).argmin())


def _is_surge(count: int, voices: int, others: Ints, their_voices: Ints, windows: int) -> bool:
    """As for `hot`, but against the median of the other windows, since they may hold other waves."""
    if not len(others):
        return False
    usual = float(np.median(others / their_voices))
    if not significance.is_large(count, count / voices, usual):
        return False
    expected = max(usual, min(others.sum() / their_voices.sum(), count / voices / 4)) * voices
    return significance.chance(count, expected, voices, int(their_voices.sum())) <= _BY_CHANCE / windows
