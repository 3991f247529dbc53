"""The four scores. With `a` a term's count in the window and `b` its count in the history:

method         R          v    m                C
bayes          a/(a+b)    a    mean of a+b      mean of R
bayes-newton   heating    a    mean of a+b      mean of R
lift           a/e        e    max(3, √n / 6)   1
newton         the heating itself
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hotterms.errors import Error
from hotterms.model.findings import Days
from hotterms.support.arrays import Floats, Ints


def bayes_average(evidence: Floats | Ints, v: Floats | Ints, m: float, prior: float) -> Floats:
    """WR = v/(v+m)·R + m/(v+m)·C. `evidence` is v·R, which is finite even where v is 0."""
    if m == 0 and not v.all():
        raise Error("ranking.no_prior")
    return (evidence + m * prior) / (v + m)


def novelty(a: Ints, b: Ints) -> Floats:
    """The classic R: the part of a term's occurrences that fall in the window."""
    return a / np.maximum(a + b, 1)


def heating(a: Ints, b: Ints, days: Days) -> Floats:
    """The negative of Newton's cooling coefficient. A count of zero is taken as 0.5."""
    return np.log((np.maximum(a, 0.5) / days.window) / (np.maximum(b, 0.5) / days.history)) / days.apart


def lift_weight(voices: int) -> float:
    """It grows with the window, or 0→15 would crowd out 2,000→20,000 in a large stream."""
    return max(3.0, math.sqrt(voices) / 6)


class Absent(NamedTuple):
    """Terms that only the history has, which count towards the means: `terms[i]` of them have `b[i]`."""

    b: Ints
    terms: Ints


NONE_ABSENT = Absent(np.empty(0, np.int64), np.empty(0, np.int64))


@dataclass(frozen=True)
class Scores:
    values: Floats
    m: float | None
    prior: float | None


def score(
    method: str,
    a: Ints,
    b: Ints,
    *,
    expected: Floats,
    voices: int,
    days: Days,
    prior_weight: float | None,
    absent: Absent = NONE_ABSENT,
    prior: float | None = None,
) -> Scores:
    """`prior` gives C by hand, to score a term against a list that it is not in."""
    if method == "newton":
        return Scores(heating(a, b, days), None, None)
    if method == "lift":
        m = lift_weight(voices) if prior_weight is None else prior_weight
        return Scores(bayes_average(a, expected, m, 1.0), m, 1.0)
    measure = novelty if method == "bayes" else lambda a, b: heating(a, b, days)
    if prior is not None and prior_weight is not None:
        return Scores(bayes_average(a * measure(a, b), a, prior_weight, prior), prior_weight, prior)
    return toward_mean(measure, a, b, prior_weight, absent)


def toward_mean(
    measure: Callable[[Ints, Ints], Floats], a: Ints, b: Ints, prior_weight: float | None, absent: Absent = NONE_ABSENT
) -> Scores:
    """Pull each term's R toward the mean over all terms."""
    r = measure(a, b)
    terms = max(1, len(a) + int(absent.terms.sum()))
    m = int(a.sum() + b.sum() + absent.b @ absent.terms) / terms if prior_weight is None else prior_weight
    # Sorted, so that the last digit does not depend on the order of the rows.
    parts = np.sort(np.concatenate([r, measure(0 * absent.b, absent.b) * absent.terms]))
    prior = float(parts.sum()) / terms
    return Scores(bayes_average(a * r, a, m, prior), m, prior)


def formula(method: str, a: int, b: int, expected: float, days: Days, scores: Scores, value: float) -> str:
    """One term's score, worked out."""
    m, prior = scores.m, scores.prior
    if method == "lift":
        return f"(a + m) / (e + m) = ({a} + {m:.6g}) / ({expected:.6g} + {m:.6g}) = {value:.6g}"
    rates = f"({max(a, 0.5)} / {days.window:.6g}) / ({max(b, 0.5)} / {days.history:.6g})"
    heat = f"ln((a / days) / (b / days)) / Δt = ln({rates}) / {days.apart:.6g}"
    if method == "newton":
        return f"{heat} = {value:.6g}"
    counts = np.array([a]), np.array([b])
    r = float((novelty(*counts) if method == "bayes" else heating(*counts, days))[0])
    own = f"a / (a + b) = {a} / ({a} + {b})" if method == "bayes" else heat
    average = f"({a} × {r:.6g} + {m:.6g} × {prior:.6g}) / ({a} + {m:.6g})"
    return f"R = {own} = {r:.6g}; (a × R + m × C) / (a + m) = {average} = {value:.6g}"
