"""The best-scoring whole terms of a window."""

import functools
from dataclasses import dataclass

import numpy as np
import polars as pl

from hotterms.model.findings import Fate
from hotterms.scoring.figures import Figures
from hotterms.stories.names import holds
from hotterms.support.arrays import Flags, Floats, Ints
from hotterms.text.corpus import Window
from hotterms.text.terms import survey
from hotterms.text.terms.candidates import Candidates, Lexicon
from hotterms.text.terms.naming import weigh
from hotterms.text.terms.wholeness import Wholeness


@dataclass(frozen=True)
class Mined:
    """One group's window and its candidates."""

    window: Window
    floor: int
    """The fewest voices that a term needs."""
    candidates: Candidates
    terms: Ints
    """The candidates that are counted. Counts and figures have a place for each."""


class Shortlist:
    def __init__(self, mined: Mined, counts: Ints, figures: Figures, lexicon: Lexicon, size: int) -> None:
        """Look at the `size` best candidates. `counts` has a row for each span."""
        self._mined = mined
        candidates, scores = mined.candidates, figures.scores.values
        kept = np.zeros(len(candidates), bool)
        kept[candidates.mined :] = [lexicon.keeps(phrases) for phrases in candidates.given]
        columns = np.flatnonzero(figures.listable & ((figures.count >= mined.floor) | kept[mined.terms]))
        self.complete = len(columns) <= size
        if not self.complete:
            columns = columns[np.argsort(scores[columns], kind="stable")[-size:]]  # On a tie, the longer ones.
        # Kept terms that are not rising still keep others from cutting them.
        listable = np.zeros(len(scores), bool)
        listable[columns] = True
        columns = np.flatnonzero(listable | kept[mined.terms])
        self._looked_at = terms = mined.terms[columns]

        usage = self._survey(terms, figures.count[columns], kept[terms])
        self._now, ever = np.zeros((2, len(candidates)), np.int64)
        self._now[mined.terms], ever[mined.terms] = figures.count, figures.count + figures.history
        self._judged = judged = Wholeness(candidates, terms, usage, self._now, ever)
        for i in np.flatnonzero(judged.given).tolist():
            judged.names[i] = lexicon.names.get(candidates.given[terms[i] - candidates.mined][0], judged.names[i])
        whole = judged.whole & listable[columns] & ~self._ignored(lexicon, scores[columns])

        ranks = (-scores[columns]).tolist()
        order = sorted(np.flatnonzero(whole).tolist(), key=lambda i: (ranks[i], judged.names[i]))
        chosen = np.array(order, np.int64)
        self.columns = columns[chosen]
        """Where each whole term stands in the counts and figures, best first."""
        self.terms = terms[chosen]
        self.whole = weigh(judged, chosen, figures, self.columns, counts, mined.window)

    def _survey(self, terms: Ints, voices: Ints, kept: Flags) -> survey.Usage:
        step = functools.partial(survey.usage, trie=self._mined.candidates.trie(terms), kept=kept)
        usage = self._mined.window.gather(functools.partial(step, voices=voices))
        if usage.sampled.all():
            return usage
        # Identical documents are drawn together or not at all. Where none was, read them all.
        return self._mined.window.gather(functools.partial(step, voices=voices * (usage.sampled > 0)))

    def _ignored(self, lexicon: Lexicon, scores: Floats) -> Flags:
        """With an ignored term go the lesser phrases that hold it, or it would be back with a neighbour."""
        judged = self._judged
        ignored = self._mined.candidates.among(lexicon.ignored)[self._looked_at]
        if lexicon.words.patterns:
            ignored |= lexicon.words.match_patterns(pl.Series(judged.names, dtype=pl.String))
        for i in np.flatnonzero(ignored & judged.whole).tolist():
            holding = np.array([holds(name, judged.names[i]) for name in judged.names])
            ignored |= holding & (scores <= scores[i]) & ~judged.given
        return ignored

    def fate(self, term: int) -> Fate:
        """Why a candidate is not among the whole terms."""
        judged, found = self._judged, np.flatnonzero(self._looked_at == term)
        if not len(found):
            return Fate("below top")
        name, now = judged.names[found[0]].casefold(), self._now[self._looked_at]
        longer = [
            (not judged.whole[i], -now[i], len(other), other)
            for i, other in enumerate(judged.names)
            if i != found[0] and name in other.casefold() and 2 * now[i] >= now[found[0]] and judged.well_formed[i]
        ]
        return Fate("part", min(longer)[-1]) if longer else Fate("not a term")
