"""The lists of a term log, where each cell is already a term."""

import heapq
from collections.abc import Mapping, Sequence
from datetime import datetime

import numpy as np
import polars as pl

from hotterms.model.findings import Fate, Group, Span
from hotterms.options import Options
from hotterms.pipeline.listing import Listing, Lists, Series, Trace
from hotterms.reading.words import Words
from hotterms.scoring.figures import Figures, Label, Totals, has_history
from hotterms.scoring.methods import Absent
from hotterms.support.arrays import Flags, Ints
from hotterms.tables.logs import Log, LogCounts, Sums
from hotterms.tables.plans import Plan, spans_of
from hotterms.tables.selection import opposite


class LogLister:
    def __init__(self, log: Log, options: Options, words: Words) -> None:
        self._log, self._options, self.words = log, options, words

    def prepare(self, plans: Sequence[Plan]) -> None:
        self._log.prepare(spans_of(plans), often=len(plans) > 1)

    def lists(self, plan: Plan) -> Lists:
        return {group: self._list(plan, counts, group) for group, counts in self._in_window(plan).items()}

    def lists_at_once(self, plans: Sequence[Plan]) -> list[Lists]:
        self.prepare(plans)
        return list(map(self.lists, plans))

    def contrasts(self, plan: Plan) -> Lists:
        sides = self._in_window(plan)
        return {
            group: self._list(plan, _Contrast(counts, sides[opposite(group)]), group)
            if opposite(group) in sides
            else None
            for group, counts in sides.items()
        }

    def count(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Series]:
        names = list(map(self._name, terms))
        return {group: _series(counts, names) for group, counts in self._log.count(spans).items()}

    def count_own(self, terms: Mapping[Group, Sequence[str]], spans: Sequence[Span]) -> dict[Group, Series]:
        found = self._log.count(spans)
        return {group: _series(found[group], list(map(self._name, terms[group]))) for group in terms if group in found}

    def count_any(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Ints]:
        """A row has one term. An author who used several counts for each."""
        distinct = list(set(map(self._name, terms)))
        return {group: series.counts.sum(axis=1) for group, series in self.count(distinct, spans).items()}

    def first_seen(self, terms: Sequence[str], span: Span) -> dict[Group, dict[str, datetime]]:
        names = {term: self._name(term) for term in terms}
        found = self._log.first_seen(list(names.values()), span).items()
        return {group: {term: times[name] for term, name in names.items() if name in times} for group, times in found}

    def trace(self, plan: Plan, term: str) -> dict[Group, Trace | None]:
        name = self._name(term)
        fate = Fate("ignored" if self._ignored(pl.Series([name]))[0] else "below top")

        def follow(group: Group, counts: LogCounts) -> Trace | None:
            listing = self._list(plan, counts, group)
            return Trace(listing, Label(name, [], []), counts.series([name])[:, 0], fate) if listing else None

        return {group: follow(group, counts) for group, counts in self._in_window(plan).items()}

    def _name(self, term: str) -> str:
        return next((group[0] for group in self.words.merge if term in group), term)

    def _in_window(self, plan: Plan) -> dict[Group, LogCounts]:
        found = self._log.count(plan.spans).items()
        return {group: counts for group, counts in found if counts.voices[len(plan.periods)]}

    def _list(self, plan: Plan, counts: LogCounts, group: Group) -> Listing | None:
        if not has_history(plan, counts.voices):
            return None
        rows = int(counts.voices[len(plan.periods)])
        sums = counts.sums(plan)
        figures = Figures(
            plan, self._options, Totals(sums.window, sums.baselines), counts.voices, rows, Absent(*sums.absent)
        )
        terms = np.flatnonzero(figures.listable & ~self._ignored(sums.terms))
        scores = figures.scores.values[terms]
        if len(terms) > self._options.top:
            terms = terms[scores >= np.partition(scores, -self._options.top)[-self._options.top]]
        # Not in Polars, where each call costs more than the whole list of a small group.
        keys = zip((-figures.scores.values[terms]).tolist(), sums.terms[terms].to_list(), terms.tolist(), strict=True)
        best = heapq.nsmallest(self._options.top, keys)
        names, terms = [name for _, name, _ in best], np.array([term for *_, term in best], np.int64)
        labels = [Label(name, [], []) for name in names]
        return Listing(figures, figures.rows(terms, labels, counts.series(names), group))

    def _ignored(self, terms: pl.Series) -> Flags:
        if not (self.words.ignore or self.words.patterns):
            return np.zeros(len(terms), bool)
        terms, ignored = terms.cast(pl.String), set(self.words.ignore)
        ignored.update(group[0] for group in self.words.merge if not ignored.isdisjoint(group))
        return self.words.match_patterns(terms) | terms.is_in(list(ignored)).to_numpy()


class _Contrast:
    """One side's counts in the window, after the other side's there as its one period."""

    def __init__(self, own: LogCounts, other: LogCounts) -> None:
        self._own, self._other = own, other
        self.voices = np.array([other.voices[-1], own.voices[-1]])

    def series(self, terms: list[str]) -> Ints:
        return np.vstack([self._other.series(terms)[-1], self._own.series(terms)[-1]])

    def sums(self, plan: Plan) -> Sums:
        own, other = self._own.sums(plan), self._other.sums(plan)
        theirs = own.terms.cast(pl.String).replace_strict(
            other.terms.cast(pl.String), pl.Series(other.window), default=0
        )
        return own._replace(baselines={"history": theirs.to_numpy()})


def _series(counts: LogCounts, names: list[str]) -> Series:
    columns = {name: i for i, name in enumerate(dict.fromkeys(names))}
    return Series(counts.series(list(columns))[:, [columns[name] for name in names]], counts.voices)
