"""How a term fares from one window to the next."""

import math
from dataclasses import dataclass

import numpy as np

from hotterms.model.findings import Days, Status
from hotterms.scoring import methods, significance

_CHANGE = 1.25
"""Shares that differ by less than this factor, or by less than a standard deviation, are steady."""
_RAISED, _RAISED_BY_CHANCE = 1.5, 0.001
"""Less than it takes to be hot, so that a story which crept up is not new on the day it is first listed."""


@dataclass(frozen=True)
class Count:
    count: int
    voices: int

    @property
    def share(self) -> float:
        return self.count / self.voices if self.count else 0.0


def status(now: Count, before: Count, usual: Count) -> Status:
    """`usual` is from the periods that precede both windows. What has not grown is never new."""
    level = before.share * now.voices
    if now.count > _CHANGE * level and not is_raised(before, usual):
        return "new"
    if now.count > max(_CHANGE * level, level + math.sqrt(level)):
        return "rising"
    return "cooling" if now.count < min(level / _CHANGE, level - math.sqrt(level)) else "steady"


def is_raised(own: Count, usual: Count) -> bool:
    expected, m = usual.share * own.voices, methods.lift_weight(own.voices)
    if own.count + m < _RAISED * (expected + m):
        return False
    return not usual.voices or significance.chance(own.count, expected, own.voices, usual.voices) <= _RAISED_BY_CHANCE


def has_cooled(now: Count, before: Count) -> bool:
    """Whether it has lost half its share."""
    return 2 * now.count * before.voices <= before.count * now.voices


def cooling(now: int, before: int, days: Days) -> tuple[float, float | None]:
    """Newton's coefficient, per day, and the half-life in days. A count that did not fall has none."""
    coefficient = 0.0 - methods.heating(np.array([now]), np.array([before]), days).item()
    return coefficient, math.log(2) / coefficient if coefficient > 0 else None
