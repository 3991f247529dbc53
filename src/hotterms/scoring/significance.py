"""Whether a rise is more than chance and a term's usual swings explain."""

import math
from dataclasses import dataclass

import numpy as np

from hotterms.support.arrays import Flags, Floats, Ints

FALSE_ALARMS = 0.1
"""The chance that is shared out among all the places where a term could have started."""

RISE = 2
"""How many times its usual high a hot term's share is."""

FEWEST = 5
"""Three or four voices are often one event told again, and they are most of what chance lets through."""

_MOST_STEPS, _TINY = 100_000, 1e-300


@dataclass(frozen=True)
class Tests:
    count: int
    chance: float
    limit: float
    share: float
    usual_high: float
    fewest: int = FEWEST

    @property
    def beyond_chance(self) -> bool:
        return self.chance <= self.limit

    @property
    def large(self) -> bool:
        return bool(is_large(self.count, self.share, self.usual_high, self.fewest))


def fewest_among(members: int) -> int:
    """The voices that a hot term needs in a group of this size: if it is small, all but one, and at least three."""
    return min(FEWEST, max(3, members - 1))


def is_large(count: Ints | int, share: Floats | float, usual_high: Floats | float, fewest: int = FEWEST) -> Flags:
    return np.logical_and(count >= fewest, share >= RISE * usual_high)


def chance(count: int, expected: float, voices: int, history_voices: int, length_ratio: float = 1) -> float:
    """The probability of `count` or more, where the expected count is itself only an estimate.

    That is the tail of a negative binomial, betainc(a, e·H/n + 1, n/(n+H)). Longer documents add to its last n.
    """
    if count <= 0:
        return 1.0
    exposure = voices * length_ratio
    return _betainc(count, expected * history_voices / voices + 1, exposure / (exposure + history_voices))


def _betainc(a: float, b: float, x: float) -> float:
    """By its continued fraction (DLMF 8.17.22). Importing SciPy for it takes longer than ranking a small file."""
    flip = x > (a + 1) / (a + b + 2)
    if flip:
        a, b, x = b, a, 1 - x
    log_front = math.lgamma(a + b) - math.lgamma(a + 1) - math.lgamma(b) + a * math.log(x) + b * math.log1p(-x)
    fraction, above, below = 1.0, 1.0, 0.0
    for step in range(1, _MOST_STEPS):
        m = step // 2
        part = x * (-(a + m) * (a + b + m) if step % 2 else m * (b - m)) / ((a + step - 1) * (a + step))
        above, below = (1 + part / above) or _TINY, 1 / ((1 + part * below) or _TINY)
        fraction *= above * below
        if step % 2 and abs(above * below - 1) < 1e-12:
            break
    tail = min(1.0, math.exp(min(log_front, 700)) / fraction)
    return 1 - tail if flip else tail


def stands_out(counts: Ints, expected: Floats) -> Flags:
    """Whether counts are three standard deviations above what is expected of them."""
    return counts > np.maximum(expected + 3 * np.sqrt(expected), 1)


def usual_high(counts: Ints, voices: Ints) -> Floats:
    """Each term's third-highest share among periods (rows); its highest, where there are under three."""
    shares = np.sort(counts[voices > 0] / voices[voices > 0, None], axis=0)
    if not len(shares):
        return np.zeros(counts.shape[1])
    return shares[-3 if len(shares) >= 3 else -1]
