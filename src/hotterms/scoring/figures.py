"""From counts to expected counts, scores and marks: the part that text and term logs share."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np

from hotterms.model.findings import Baseline, Group, Row
from hotterms.options import Options
from hotterms.scoring import methods, significance
from hotterms.support.arrays import Flags, Floats, Ints
from hotterms.tables.plans import Plan


class Totals(NamedTuple):
    """Each term's count in the window, and in all the spans of each baseline together."""

    window: Ints
    baselines: dict[Baseline, Ints]

    @classmethod
    def of(cls, plan: Plan, counts: Ints) -> "Totals":
        """From counts with one row for each of the plan's spans."""
        sums = {name: counts[indices].sum(axis=0) for name, indices in plan.baseline_indices.items()}
        return cls(counts[len(plan.periods)], sums)


class Label(NamedTuple):
    """What a row says besides its figures."""

    term: str
    related: list[str]
    examples: list[str]
    confidence: float | None = None
    headline: str | None = None
    example_ids: Sequence[str | None] = ()
    example_times: Sequence[datetime] = ()


class Figures:
    """The figures of all the terms of one list."""

    def __init__(
        self,
        plan: Plan,
        options: Options,
        totals: Totals,
        voices: Ints,
        positions: int,
        absent: methods.Absent = methods.NONE_ABSENT,
        like: methods.Scores | None = None,
        length_ratio: float = 1,
    ) -> None:
        """`voices` has those of each span. `positions` counts where in the window a term could start.

        Where the window's documents are `length_ratio` times as long, so many times the count is no surprise.
        """
        self.length_ratio = length_ratio
        self.plan, self.voices, self._options, self._positions = plan, voices, options, max(positions, 1)
        self._fewest = significance.FEWEST
        if (authors := plan.calendar.authors) is not None:
            # One list under `by` may have fewer authors, and rows without an author add to them.
            members = max(min(authors, int(voices.max())), int(totals.window.max(initial=0)))
            self._fewest = significance.fewest_among(members)
        self._all = Totals.of(plan, voices)
        self.count, self.history = totals.window, totals.baselines["history"]
        self.window_voices = int(self._all.window)
        # Shares, not counts, make gaps and changes of volume harmless.
        self.expected_by: dict[Baseline, Floats] = {
            name: counts * float(self.window_voices) / self._all.baselines[name]
            for name, counts in totals.baselines.items()
            if self._all.baselines[name]
        }
        candidates = self.expected_by
        if "weekday" in self.expected_by:
            # A few days make a noisy baseline, so it counts only where it is higher beyond chance.
            all_weekdays, overall = self._all.baselines["weekday"], self.expected_by["history"]
            rhythm = significance.stands_out(totals.baselines["weekday"], overall * all_weekdays / self.window_voices)
            candidates = self.expected_by | {"weekday": self.expected_by["weekday"] * rhythm}
        self.expected: Floats = np.maximum.reduce(list(candidates.values()))
        self.scores = methods.score(
            options.method,
            self.count,
            self.history,
            expected=self.expected,
            voices=self.window_voices,
            days=plan.days,
            prior_weight=like.m if like else options.prior_weight,
            absent=absent,
            prior=like.prior if like else None,
        )

    def beside(self, counts: Ints) -> "Figures":
        """The figures that other terms have against this list, from their counts in each span."""
        totals = Totals.of(self.plan, counts)
        figures = Figures(self.plan, self._options, totals, self.voices, self._positions, like=self.scores)
        figures._fewest = self._fewest
        return figures

    @property
    def listable(self) -> Flags:
        return self.count > (self.expected if self._options.method == "lift" else 0)

    def lift(self, terms: Ints) -> Floats:
        """How many times the usual these terms are, whatever the method."""
        m = methods.lift_weight(self.window_voices)
        return methods.bayes_average(self.count[terms], self.expected[terms], m, 1.0)

    def hot(self, terms: Ints, counts: Ints) -> Flags:
        """`counts` has a row for each span and a column for each of `terms`."""
        now = self.count[terms]
        marks = significance.is_large(now, now / self.window_voices, self._usual_high(terms, counts), self._fewest)
        marks[marks] = [self._chance(term) <= self._limit for term in terms[marks].tolist()]
        return marks

    def tests(self, term: int, counts: Ints) -> significance.Tests:
        """The numbers behind `hot`."""
        share, high = self.count[term] / self.window_voices, self._usual_high(np.array([term]), counts)[0]
        return significance.Tests(
            self.count.item(term), self._chance(term), self._limit, float(share), float(high), self._fewest
        )

    @property
    def _limit(self) -> float:
        return significance.FALSE_ALARMS / self._positions

    def _chance(self, term: int) -> float:
        count, expected = self.count.item(term), self.expected.item(term)
        baseline = int(self._all.baselines[self._baseline(term)])
        return significance.chance(count, expected, self.window_voices, baseline, self.length_ratio)

    def _baseline(self, term: int) -> Baseline:
        """The one that gave the expected count."""
        expected = self.expected.item(term)
        return next(name for name, each in self.expected_by.items() if each.item(term) == expected)

    def _usual_high(self, terms: Ints, counts: Ints) -> Floats:
        spans = [indices for name, indices in self.plan.baseline_indices.items() if name != "weekday"]
        highs = [significance.usual_high(counts[indices], self.voices[indices]) for indices in spans]
        return np.maximum.reduce([*highs, self.expected[terms] / self.window_voices]) * self.length_ratio

    def rows(self, terms: Ints, labels: list[Label], counts: Ints, group: Group) -> list[Row]:
        """`counts` has a row for each span and a column for each of `terms`."""
        shown = len(self.plan.periods) + 1
        hot = self.hot(terms, counts).tolist()
        expected = np.outer(self.expected[terms], self.voices[:shown] / self.window_voices).tolist()
        scores, history = self.scores.values[terms].tolist(), self.history[terms].tolist()
        series = counts[:shown].T.tolist()
        return [
            Row(
                rank=i + 1,
                term=label.term,
                score=scores[i],
                count=series[i][-1],
                history=history[i],
                expected=expected[i][-1],
                hot=hot[i],
                related=label.related,
                examples=label.examples,
                counts=series[i],
                usual=expected[i],
                baseline=self._baseline(terms.item(i)),
                group=group,
                confidence=label.confidence,
                headline=label.headline,
                example_ids=list(label.example_ids),
                example_times=list(label.example_times),
            )
            for i, label in enumerate(labels)
        ]

    def formula(self, term: int) -> str:
        a, b, e = int(self.count[term]), int(self.history[term]), float(self.expected[term])
        return methods.formula(self._options.method, a, b, e, self.plan.days, self.scores, self.scores.values[term])


def has_history(plan: Plan, voices: Ints) -> bool:
    return bool(voices[: len(plan.periods)].any())
