"""From a window's counted phrases to the few hundred that the judge looks at."""

import functools
from dataclasses import dataclass

import numpy as np
import polars as pl

from hotterms.model.findings import Fate
from hotterms.scoring.figures import Figures
from hotterms.stories.names import holds, overlaps
from hotterms.support.arrays import Flags, Floats, Ints
from hotterms.text.corpus import Window
from hotterms.text.languages import Language
from hotterms.text.terms import edges, usage
from hotterms.text.terms.candidates import Candidates, Lexicon
from hotterms.text.terms.wholeness import Wholeness, in_passage

_SURVEYED = 5
"""How many phrases are surveyed for each that is judged: most are fragments of others."""


@dataclass(frozen=True)
class Mined:
    """One group's window and its candidates."""

    window: Window
    floor: int
    """The fewest voices that a term needs."""
    candidates: Candidates
    terms: Ints
    """The candidates that are counted. Counts and figures have a column for each."""
    language: Language


class Shortlist:
    """Up to `size` terms, by falling score. `columns`, `terms`, `names` and `given` have an entry for each."""

    def __init__(self, mined: Mined, figures: Figures, lexicon: Lexicon, size: int) -> None:
        self._mined = mined
        candidates, scores = mined.candidates, figures.scores.values
        kept = np.zeros(len(candidates), bool)
        kept[candidates.mined :] = [lexicon.keeps(phrases) for phrases in candidates.given]
        now, ever = np.zeros((2, len(candidates)), np.int64)
        now[mined.terms], ever[mined.terms] = figures.count, figures.count + figures.history
        eligible = ((now >= mined.floor) & ~in_passage(candidates, now)) | kept
        listable = np.flatnonzero(figures.listable & eligible[mined.terms])
        # The other methods favour rare or large terms, and a story's name is among those with the highest lift.
        standing = np.full(len(scores), len(scores))
        standing[listable] = np.minimum(_ranks(scores[listable]), _ranks(figures.lift(listable)))
        best = standing < min(_SURVEYED * size, len(listable))
        # Kept terms that are not rising still keep others from cutting them.
        columns = np.flatnonzero(best | kept[mined.terms])
        self._surveyed = terms = mined.terms[columns]

        surveyed = self._survey(terms, figures.count[columns], kept[terms])
        self.wholeness = found = Wholeness(candidates, terms, surveyed, now, ever, mined.language)
        for i in np.flatnonzero(found.given).tolist():
            found.names[i] = lexicon.names.get(candidates.given[terms[i] - candidates.mined][0], found.names[i])

        possible = np.flatnonzero(found.possible & best[columns] & ~self._ignored(lexicon, scores[columns]))
        possible = possible[np.argsort(standing[columns[possible]], kind="stable")[:size]]
        falling = (-scores[columns]).tolist()
        self.chosen = np.array(sorted(possible.tolist(), key=lambda i: (falling[i], found.names[i])), np.int64)
        """Where each stands in the arrays of `wholeness`."""
        self.columns, self.terms = columns[self.chosen], terms[self.chosen]
        self.names, self.given = [found.names[i] for i in self.chosen.tolist()], found.given[self.chosen]

    def _survey(self, terms: Ints, voices: Ints, kept: Flags) -> usage.Usage:
        candidates = self._mined.candidates
        by_icu = edges.need_icu(candidates, terms, self._mined.language)
        step = functools.partial(usage.usage, trie=candidates.trie(terms), kept=kept, by_icu=by_icu)
        found = self._mined.window.gather(functools.partial(step, voices=voices))
        if found.sampled.all():
            return found
        # Identical documents are drawn together or not at all. Where none was, read them all.
        return self._mined.window.gather(functools.partial(step, voices=voices * (found.sampled > 0)))

    def _ignored(self, lexicon: Lexicon, scores: Floats) -> Flags:
        """With an ignored term go its fragments and the lesser phrases that hold it, or it would be back as those."""
        found = self.wholeness
        ignored = self._mined.candidates.among(lexicon.ignored)[self._surveyed]
        if lexicon.words.patterns:
            ignored |= lexicon.words.match_patterns(pl.Series(found.names, dtype=pl.String))
        for i in np.flatnonzero(ignored & found.possible).tolist():
            name = found.names[i]
            holding = np.array([holds(other, name) for other in found.names])
            holding |= [overlaps(name, other, 2) or overlaps(other, name, 2) for other in found.names]
            held = np.array([holds(name, other) for other in found.names])
            ignored |= ((holding & (scores <= scores[i])) | (held & ~found.whole)) & ~found.given
        return ignored

    def fate(self, term: int) -> Fate:
        """Why a candidate is not on the shortlist."""
        found, at = self.wholeness, np.flatnonzero(self._surveyed == term)
        if not len(at) or found.possible[at[0]]:
            return Fate("below top")
        name, now = found.names[at[0]].casefold(), found.now[self._surveyed]
        longer = [
            (not found.whole[i], -now[i], len(other), other)
            for i, other in enumerate(found.names)
            if i != at[0] and name in other.casefold() and 2 * now[i] >= now[at[0]] and found.well_formed[i]
        ]
        return Fate("part", min(longer)[-1]) if longer else Fate("not a term")


def _ranks(values: Floats) -> Ints:
    """0 for the highest. On a tie the later comes first, which among phrases is the longer."""
    ranks = np.empty(len(values), np.int64)
    ranks[np.argsort(values, kind="stable")[::-1]] = np.arange(len(values))
    return ranks
