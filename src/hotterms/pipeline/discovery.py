"""The lists of a text: mine the window, count in the history, score, judge, and group into stories."""

import functools
import math
from collections import ChainMap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import polars as pl

from hotterms.model.findings import Fate, Group, Span
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.pipeline import topics
from hotterms.pipeline.joint import count_jointly
from hotterms.pipeline.listing import Listing, Lists, Series, Trace
from hotterms.reading.words import Words
from hotterms.scoring.figures import Figures, Label, Totals, has_history
from hotterms.scoring.methods import lift_weight
from hotterms.stories import grouping
from hotterms.support import progress
from hotterms.support.arrays import Ints
from hotterms.support.threads import in_threads
from hotterms.tables.plans import Plan, spans_of
from hotterms.tables.selection import opposite
from hotterms.text.corpus import Corpus, Counted, Window
from hotterms.text.kernels.matching import Trie
from hotterms.text.languages import LANGUAGES, language_of
from hotterms.text.terms import examples, sampling, usage
from hotterms.text.terms.assessment import Assessment
from hotterms.text.terms.candidates import Candidates, Lexicon, Spellings
from hotterms.text.terms.features import Features, features
from hotterms.text.terms.judge import Judge, shipped
from hotterms.text.terms.shortlist import Mined, Shortlist
from hotterms.text.terms.wholeness import could_be_terms

_FEWEST_VOICES = 3
_SHORTLIST, _TERMS_A_ROW, _LONGEST_SHORTLIST = 300, 10, 1200
"""How many terms are judged."""


@dataclass(frozen=True)
class Examined:
    """One group's window, up to the judge. It has no features where nothing rises."""

    mined: Mined
    counted: Counted
    figures: Figures
    shortlist: Shortlist
    features: Features | None


class TextLister:
    def __init__(self, corpus: Corpus, options: Options, words: Words) -> None:
        self._corpus, self._options, self._lexicon = corpus, options, Lexicon(words)
        self.words = words

    def prepare(self, plans: Sequence[Plan]) -> None:
        self._corpus.prepare(spans_of(plans), often=len(plans) > 1)

    def lists(self, plan: Plan) -> Lists:
        return self._lists(self.examine(plan))

    def lists_at_once(self, plans: Sequence[Plan]) -> list[Lists]:
        spans = spans_of(plans)
        self._corpus.prepare(spans, often=False)
        progress.say(Message("text.mining"))

        def mine(index: int, plan: Plan) -> dict[tuple[Group, int], Mined]:
            return {(group, index): self._mine(window) for group, window in self._corpus.windows(plan.window).items()}

        threads = self._corpus.threads(plans[0].window)
        mined = dict(ChainMap(*in_threads(mine, range(len(plans)), plans, most=threads)))
        counted = count_jointly(self._corpus, mined, spans)
        place = {span: i for i, span in enumerate(spans)}

        def examine(index: int, plan: Plan) -> Iterator[tuple[Group, Examined | None]]:
            rows, own = [place[span] for span in plan.spans], set(plan.spans)
            for group in (group for group, at in mined if at == index):
                each = counted[group, index]
                copies = [copy for copy in each.copies if copy.period in own]
                mine = Counted(each.counts[rows], each.voices[rows], each.merged[rows], copies)
                yield group, self._examine(plan, mined[group, index], mine)

        return in_threads(self._lists, map(examine, range(len(plans)), plans), most=threads)

    def contrasts(self, plan: Plan) -> Lists:
        progress.say(Message("text.mining"))
        windows = self._corpus.windows(plan.window)
        mined = {group: self._mine(window) for group, window in windows.items() if opposite(group) in windows}
        terms = {(counted_in, group): each for group, each in mined.items() for counted_in in (group, opposite(group))}
        counted = count_jointly(self._corpus, terms, [plan.window])

        def examine(group: Group) -> Examined | None:
            own, other = counted[group, group], counted[opposite(group), group]
            counts, voices = np.vstack([other.counts, own.counts]), np.append(other.voices, own.voices)
            both = Counted(counts, voices, np.append(0, own.merged), own.copies)
            ours, theirs = (windows[side].symbols / windows[side].voices for side in (group, opposite(group)))
            return self._examine(plan, mined[group], both, length_ratio=max(1, ours / theirs) if theirs else 1)

        judge = topics.TopicJudge()
        examined = {group: examine(group) if group in mined else None for group in windows}
        return {
            group: self._list(each, _assess(each, judge), group, likeliest=True) if each else None
            for group, each in examined.items()
        }

    def _lists(self, groups: Iterable[tuple[Group, Examined | None]]) -> Lists:
        return {group: self._list(each, _assess(each), group) if each else None for group, each in groups}

    def examine(self, plan: Plan) -> Iterator[tuple[Group, Examined | None]]:
        """Each group that has rows in the window; with None, if it has no history."""
        progress.say(Message("text.mining"))
        mined = {group: self._mine(window) for group, window in self._corpus.windows(plan.window).items()}
        tries = {group: each.candidates.trie(each.terms) for group, each in mined.items()}
        counted = self._corpus.count(tries, plan.spans) if mined else {}
        return ((group, self._examine(plan, mined[group], counted[group])) for group in mined)

    def count(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Series]:
        trie, columns = self._lexicon.trie_of(terms)
        counted = self._corpus.count(trie, spans).items()
        return {group: Series(each.counts[:, columns], each.voices) for group, each in counted}

    def count_own(self, terms: Mapping[Group, Sequence[str]], spans: Sequence[Span]) -> dict[Group, Series]:
        tries = {group: self._lexicon.trie_of(own) for group, own in terms.items()}
        counted = self._corpus.count({group: trie for group, (trie, _) in tries.items()}, spans).items()
        return {group: Series(each.counts[:, tries[group][1]], each.voices) for group, each in counted}

    def count_any(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Ints]:
        trie = Spellings([[phrase for term in terms for phrase in self._lexicon.term_for(term)]]).trie()
        return {group: each.counts[:, 0] for group, each in self._corpus.count(trie, spans).items()}

    def first_seen(self, terms: Sequence[str], span: Span) -> dict[Group, dict[str, datetime]]:
        trie, columns = self._lexicon.trie_of(terms)
        return {
            group: {term: times[column] for term, column in zip(terms, columns, strict=True) if column in times}
            for group, times in self._corpus.first_seen(trie, span).items()
        }

    def trace(self, plan: Plan, term: str) -> dict[Group, Trace | None]:
        trie, _ = self._lexicon.trie_of([term])
        groups = dict(self.examine(plan))
        counted, copies = self._corpus.count(trie, plan.spans), self._corpus.copies_with(trie, plan.window)

        def follow(group: Group, examined: Examined) -> Trace:
            trace = self._trace(examined, group, term, trie, counted[group].counts[:, 0])
            trace.merged, trace.copies = copies.get(group, (0, []))
            return trace

        return {group: follow(group, examined) if examined else None for group, examined in groups.items()}

    def _trace(self, examined: Examined, group: Group, term: str, trie: Trie, counts: Ints) -> Trace:
        plan, phrases = examined.figures.plan, self._lexicon.term_for(term)
        mined, assessment = examined.mined, _assess(examined)
        spelling, quoted = self._latest_use(examined, group, trie, counts)
        name = self._lexicon.names.get(phrases[0]) or spelling or term
        candidate = mined.candidates.term_with(phrases)
        if self._lexicon.ignores(phrases, name):
            fate = Fate("ignored")
        elif counts[len(plan.periods)] < mined.floor and not self._lexicon.keeps(phrases):
            fate = Fate("few voices", str(mined.floor))
        elif candidate is None or candidate not in mined.terms:
            fate = Fate("not a term")
        elif assessment and candidate in examined.shortlist.terms:
            fate = assessment.fate(examined.shortlist.terms.tolist().index(candidate), self._options.min_confidence)
        else:
            fate = examined.shortlist.fate(candidate)
        label = self._label(name, [], quoted, fate.confidence)
        return Trace(self._list(examined, assessment, group), label, counts, fate)

    def _mine(self, window: Window) -> Mined:
        floor = max(_FEWEST_VOICES, math.ceil(lift_weight(window.voices) / 4))
        given = self._lexicon.own.terms
        if self._lexicon.trie:
            present = window.gather(functools.partial(usage.voices, trie=self._lexicon.trie)).counts
            given = [given[term] for term in np.flatnonzero(present).tolist()]
        candidates = Candidates(window.mine(floor), given)
        return Mined(window, floor, candidates, np.flatnonzero(could_be_terms(candidates)), candidates.language())

    def _examine(self, plan: Plan, mined: Mined, counted: Counted, length_ratio: float = 1) -> Examined | None:
        if not has_history(plan, counted.voices):
            return None
        totals, positions = Totals.of(plan, counted.counts), mined.window.symbols
        figures = Figures(plan, self._options, totals, counted.voices, positions, length_ratio=length_ratio)
        size = min(max(_SHORTLIST, _TERMS_A_ROW * self._options.top), _LONGEST_SHORTLIST)
        shortlist = Shortlist(mined, figures, self._lexicon, size)
        found = features(mined, shortlist, figures, counted.counts) if shortlist.names else None
        return Examined(mined, counted, figures, shortlist, found)

    def _list(
        self, examined: Examined, assessment: Assessment | None, group: Group, *, likeliest: bool = False
    ) -> Listing:
        options, counted, figures = self._options, examined.counted, examined.figures
        stories = assessment.stories if assessment else []
        listed = [story for story in stories if story.is_listed(options.min_confidence)]
        shown = topics.likeliest(listed, options.top, options.min_confidence) if likeliest else listed[: options.top]
        names = [story.name for story in shown]
        labels = []
        if assessment and names:
            found, mined = assessment.features, examined.mined
            wanted = [examples.most_typical(found.sample, name, found.alike[name]) for name in names]
            quoted = _quote(mined.window, mined.candidates.trie(examined.shortlist.terms[names]), wanted)
            labels = [
                self._label(
                    assessment.terms.names[story.name],
                    grouping.related(assessment.terms, story),
                    texts,
                    story.confidence,
                )
                for story, texts in zip(shown, quoted, strict=False)
            ]
        columns = examined.shortlist.columns[names]
        rows = figures.rows(columns, labels, counted.counts[:, columns], group)
        merged = int(counted.merged[: len(figures.plan.periods) + 1].sum())
        return Listing(figures, rows, merged, counted.copies, unlikely=len(stories) - len(listed))

    @staticmethod
    def _label(term: str, related: list[str], quoted: list[examples.Example], confidence: float | None) -> Label:
        ids = [each.id or None for each in quoted] if any(each.id for each in quoted) else []
        texts, times = [each.text for each in quoted], [each.time for each in quoted]
        return Label(term, related, texts, confidence, quoted[0].headline if quoted else None, ids, times)

    def _latest_use(
        self, examined: Examined, group: Group, trie: Trie, counts: Ints
    ) -> tuple[str, list[examples.Example]]:
        """A term's spelling and examples: from the window or, where that has none, from the latest period that has."""
        plan, mined = examined.figures.plan, examined.mined
        seen = np.flatnonzero(counts[: len(plan.periods) + 1])
        if not len(seen):
            return "", []
        window, neither = self._corpus.windows(plan.spans[seen[-1]])[group], np.zeros(1, bool)
        step = functools.partial(usage.usage, trie=trie, voices=counts[seen[-1:]], kept=neither, by_icu=neither)
        (spellings,) = window.gather(step).ranked_spellings()
        sample = window.gather(functools.partial(sampling.sample, trie=trie))
        (quoted,) = _quote(window, trie, [examples.most_typical(sample, 0, np.zeros((sampling.SAMPLE_SIZE,) * 2))])
        return language_of(spellings[0], mined.language).headword(spellings[0], spellings), quoted


def warm_up(texts: pl.Series) -> None:
    """Load what texts like these will need."""
    shipped()
    for text in texts.drop_nulls().str.head(8).head(20):
        language_of(text, LANGUAGES[-1]).frequencies(text)


def _assess(examined: Examined, judge: Judge | None = None) -> Assessment | None:
    return Assessment(examined.shortlist, examined.features, judge or shipped()) if examined.features else None


def _quote(window: Window, trie: Trie, wanted: list[Ints]) -> list[list[examples.Example]]:
    found = window.gather(functools.partial(examples.quotes, trie=trie, wanted=wanted))
    return [found.of(term, fingerprints) for term, fingerprints in enumerate(wanted)]
