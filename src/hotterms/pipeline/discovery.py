"""The lists of a text: mine the window, count in the history, score, and tell the stories."""

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from hotterms.model.findings import Fate, Group, Span
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.pipeline.listing import Listing, Series, Trace
from hotterms.reading.words import Words
from hotterms.scoring.figures import Figures, Label, Totals, has_history
from hotterms.scoring.methods import lift_weight
from hotterms.stories import grouping
from hotterms.support import progress
from hotterms.support.arrays import Ints
from hotterms.tables.windows import Plan, spans_of
from hotterms.text.corpus import Corpus, Counted, Window
from hotterms.text.kernels.matching import Trie
from hotterms.text.terms import survey
from hotterms.text.terms.candidates import Candidates, Lexicon
from hotterms.text.terms.shortlist import Mined, Shortlist
from hotterms.text.terms.wholeness import could_be_terms

_FEWEST_VOICES = 3
_SHORTLIST, _PHRASES_A_ROW = 1500, 30
"""How many of the best phrases are looked at closely, unless they make too few stories."""


@dataclass
class _Told:
    listing: Listing
    shortlist: Shortlist
    stories: list[grouping.Story]


class TextLister:
    def __init__(self, corpus: Corpus, options: Options, words: Words) -> None:
        self._corpus, self._options, self._lexicon = corpus, options, Lexicon(words)

    def prepare(self, plans: Sequence[Plan]) -> None:
        self._corpus.prepare(spans_of(plans), often=len(plans) > 1)

    def lists(self, plan: Plan) -> dict[Group, Listing | None]:
        mined, counted = self._count(plan)
        told = {group: self._tell(plan, mined[group], counted[group], group) for group in mined}
        return {group: each.listing if each else None for group, each in told.items()}

    def count(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Series]:
        trie, columns = self._lexicon.trie_of(terms)
        counted = self._corpus.count(trie, spans).items()
        return {group: Series(each.counts[:, columns], each.voices) for group, each in counted}

    def first_seen(self, terms: Sequence[str], span: Span) -> dict[Group, dict[str, datetime]]:
        trie, columns = self._lexicon.trie_of(terms)
        return {
            group: {term: times[column] for term, column in zip(terms, columns, strict=True) if column in times}
            for group, times in self._corpus.first_seen(trie, span).items()
        }

    def trace(self, plan: Plan, term: str) -> Trace:
        phrases, (trie, _) = self._lexicon.term_for(term), self._lexicon.trie_of([term])
        mined, counted = self._count(plan)
        if not mined or not (told := self._tell(plan, mined[None], counted[None], None)):
            raise plan.no_data(in_window=not mined)
        counts = self._corpus.count(trie, plan.spans)[None].counts[:, 0]
        spelling, examples = self._latest_use(plan, trie, counts)
        name = self._lexicon.names.get(phrases[0]) or spelling or term
        if self._lexicon.ignores(phrases, name):
            fate = Fate("ignored")
        elif counts[len(plan.periods)] < mined[None].floor and not self._lexicon.keeps(phrases):
            fate = Fate("few voices", str(mined[None].floor))
        else:
            fate = self._fate(told, mined[None], mined[None].candidates.term_with(phrases))
        merged, copies = self._corpus.copies_with(trie, plan.window).get(None, (0, []))
        return Trace(told.listing, name, counts, fate, examples, merged, copies)

    def _latest_use(self, plan: Plan, trie: Trie, counts: Ints) -> tuple[str, list[str]]:
        """A term's spelling and examples: from the window or, where that has none, from the latest period that has."""
        seen = np.flatnonzero(counts[: len(plan.periods) + 1])
        if not len(seen):
            return "", []
        window = self._corpus.windows(plan.spans[seen[-1]])[None]
        usage = window.gather(
            functools.partial(survey.usage, trie=trie, voices=counts[seen[-1:]], kept=np.zeros(1, bool))
        )
        return usage.commonest_spellings()[0], window.gather(functools.partial(survey.examples, trie=trie)).texts()[0]

    def _count(self, plan: Plan) -> tuple[dict[Group, Mined], Mapping[Group, Counted]]:
        progress.say(Message("text.mining"))
        mined = {group: self._mine(window) for group, window in self._corpus.windows(plan.window).items()}
        tries = {group: each.candidates.trie(each.terms) for group, each in mined.items()}
        return mined, self._corpus.count(tries, plan.spans) if mined else {}

    def _mine(self, window: Window) -> Mined:
        floor = max(_FEWEST_VOICES, math.ceil(lift_weight(window.voices) / 4))
        given = self._lexicon.own.terms
        if self._lexicon.trie:
            present = window.gather(functools.partial(survey.voices, trie=self._lexicon.trie)).counts
            given = [given[term] for term in np.flatnonzero(present).tolist()]
        candidates = Candidates(window.mine(floor), given)
        return Mined(window, floor, candidates, np.flatnonzero(could_be_terms(candidates)))

    def _tell(self, plan: Plan, mined: Mined, counted: Counted, group: Group) -> _Told | None:
        if not has_history(plan, counted.voices):
            return None
        window, candidates, top = mined.window, mined.candidates, self._options.top
        figures = Figures(plan, self._options, Totals.of(plan, counted.counts), counted.voices, window.symbols)
        first_size = max(_SHORTLIST, _PHRASES_A_ROW * top)
        for size in (first_size, 4 * first_size):
            shortlist = Shortlist(mined, counted.counts, figures, self._lexicon, size)
            pairs = window.gather(functools.partial(survey.pairs, trie=candidates.trie(shortlist.terms)))
            stories = grouping.group(shortlist.whole, *pairs.terms(), pairs.documents)
            if len(stories) >= max(top, Options.top) or shortlist.complete:
                break
        names = [story.name for story in stories[:top]]
        trie = candidates.trie(shortlist.terms[names])
        examples = window.gather(functools.partial(survey.examples, trie=trie)).texts()
        labels = [
            Label(shortlist.whole.names[name], grouping.related(shortlist.whole, story), texts)
            for name, story, texts in zip(names, stories, examples, strict=False)
        ]
        columns = shortlist.columns[names]
        rows = figures.rows(columns, labels, counted.counts[:, columns], group)
        merged = int(counted.merged[: len(plan.periods) + 1].sum())
        return _Told(Listing(figures, rows, merged, counted.copies), shortlist, stories)

    @staticmethod
    def _fate(told: _Told, mined: Mined, term: int | None) -> Fate:
        if term is None or term not in mined.terms:
            return Fate("not a term")
        shortlist = told.shortlist
        for story in told.stories:
            if term == shortlist.terms[story.name]:
                return Fate("below top")
            if term in shortlist.terms[list(story.members)]:
                return Fate("grouped", shortlist.whole.names[story.name])
        return Fate("common") if term in shortlist.terms else shortlist.fate(term)
