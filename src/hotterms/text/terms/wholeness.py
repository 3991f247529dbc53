"""Which phrases are whole terms: no fragment of a longer one, and no scrap of a sentence."""

import functools

import numpy as np

from hotterms.support.arrays import Flags, Ints
from hotterms.text import languages
from hotterms.text.kernels.symbols import NUMBER, WORD, word_symbols
from hotterms.text.languages import language_of, traits
from hotterms.text.terms.candidates import Candidates
from hotterms.text.terms.survey import Usage

# Shares of a phrase's voices that a longer one has.
_NOWHERE_ELSE, _MOSTLY, _ALWAYS = 0.6, 0.75, 0.9
_AT_AN_EDGE = 0.3
"""The share of its documents in which a name opens a clause."""
_HALF_A_NAME = 3
"""In characters. A longer term can stand by itself."""
# In voices.
_ENOUGH_TO_TELL, _SLOGAN = 5, 10


@functools.cache
def _word_sets() -> tuple[Ints, Ints]:
    function, calendar = map(languages.words, ("FUNCTION_WORDS", "CALENDAR_WORDS"))
    return np.sort(word_symbols(function)), np.sort(word_symbols(calendar))


def _among(symbols: Ints, words: Ints) -> Flags:
    return words[np.searchsorted(words, symbols).clip(max=len(words) - 1)] == symbols


def could_be_terms(candidates: Candidates) -> Flags:
    """What symbols alone rule out: one Han character, an English function word at an edge, numbers and dates."""
    phrases, (function, calendar) = candidates.phrases, _word_sets()
    starts_badly = _among(phrases.first, function)
    bare = starts_badly | _among(phrases.first, calendar) | (phrases.first & NUMBER > 0)
    for level in phrases.levels[1:]:
        bare[level] &= bare[phrases.suffix[level]]
    character = (phrases.prefix < 0) & (phrases.first < WORD)
    fine = ~(bare | starts_badly | _among(phrases.last, function) | character)
    fine &= candidates.term_of < candidates.mined
    return np.concatenate([fine, np.ones(len(candidates.given), bool)])


class Wholeness:
    """Judges a shortlist of terms. Arrays have a place for each of `terms`."""

    def __init__(self, candidates: Candidates, terms: Ints, usage: Usage, now: Ints, ever: Ints) -> None:
        """`now` and `ever` are all candidates' counts: in the window, and with the history too."""
        self._candidates, self._terms, self._now, self._ever = candidates, terms, now, ever
        self.usage = usage
        self.names = usage.commonest_spellings()
        self.given: Flags = terms >= candidates.mined
        aligned = (2 * usage.aligned >= usage.sampled).tolist()
        found = [
            language_of(name).traits(name) if fits else traits.NO_TERM
            for name, fits in zip(self.names, aligned, strict=True)
        ]
        self._traits = np.where(self.given, 0, np.array(found, np.int64))
        many = (2 * usage.alone >= usage.documents) & (now[terms] >= _SLOGAN)
        self.slogan: Flags = many & self.has(traits.SCRAP | traits.FUNCTION_EDGE)
        """A clause is no term, unless many people write just that: 支付页面加载失败, 这是什么."""
        self.well_formed: Flags = self.slogan | (~self.has(traits.NO_TERM | traits.FUNCTION_EDGE) & self._edges_hold())
        scrap = self.has(traits.SCRAP) & ~self.slogan
        self.whole: Flags = self.given | (self.well_formed & ~self._parts() & ~scrap)

    def has(self, wanted: int) -> Flags:
        return self._traits & wanted > 0

    def _edges_hold(self) -> Flags:
        """A loose edge belongs to a term if the rest hardly occurs without it, and it is no verb before a figure."""
        loose = np.flatnonzero(self.has(traits.LOOSE_START | traits.LOOSE_END))
        terms, phrases, now, ever = self._terms[loose], self._candidates.phrases, self._now, self._ever
        opens = (self.usage.opens >= _AT_AN_EDGE * self.usage.documents)[loose]

        def bound(rest: Ints, vouched: Flags | bool) -> Flags:
            today = (now[terms] >= _MOSTLY * now[rest]) & (now[terms] >= _ENOUGH_TO_TELL)
            return (ever[terms] >= _MOSTLY * ever[rest]) | (today & vouched)

        start = bound(phrases.suffix[terms], opens) & (opens | ~self.has(traits.PREPOSITION)[loose])
        verb = (2 * self.usage.labels > self.usage.documents) & ~self.has(traits.PAIRED_END)
        end = bound(phrases.prefix[terms], True) & ~verb[loose]
        holds = np.ones(len(self._terms), bool)
        holds[loose] = (start | ~self.has(traits.LOOSE_START)[loose]) & (end | ~self.has(traits.LOOSE_END)[loose])
        return holds

    def _parts(self) -> Flags:
        """A term is part of a longer one that has most of its voices. A clause takes in only what needs it."""
        now, ever = self._now[self._terms], self._ever[self._terms]
        clause = self.has(traits.VERB | traits.JOINT | traits.SCRAP) | self.slogan
        part = clause & (self._around(self._now, clause) >= _MOSTLY * now)
        # Where nothing shows a phrase outside a clause, only the clause's grammar can vouch for its edges.
        cut = (self._around(self._ever, clause) >= _ALWAYS * ever) & self.well_formed & ~self.has(traits.ONE_WORD)
        if cut.any():
            longest = np.flatnonzero(clause & self.well_formed & ~part).tolist()
            pieces = frozenset().union(*(language_of(self.names[i]).pieces(self.names[i]) for i in longest))
            cut[cut] = [self.names[i] not in pieces for i in np.flatnonzero(cut).tolist()]
        names = ~clause & ~cut
        return part | cut | (self._around(self._now, names) >= _MOSTLY * now) | self._half_names(names)

    def _around(self, counts: Ints, among: Flags) -> Ints:
        """For each term, the highest count of a longer, well-formed one that holds it."""
        candidates = self._candidates
        values = np.zeros(len(candidates), np.int64)
        chosen = self._terms[among & self.well_formed]
        values[chosen] = counts[chosen]
        around = np.zeros(len(candidates), np.int64)
        around[: candidates.mined] = candidates.phrases.largest_around(values[candidates.term_of])
        return around[self._terms]

    def _half_names(self, among: Flags) -> Flags:
        """Half the voices are enough where the other half of the name occurs nowhere else: Ada, of Ada Lovelace."""
        now, ever = self._now, self._ever
        whole, one, other = self._candidates.phrases.halves(self._terms[among & self.well_formed & ~self.given])
        bound = (2 * now[whole] >= now[one]) & (ever[other] > 0) & (ever[whole] >= _NOWHERE_ELSE * ever[other])
        halves = np.zeros(len(now), bool)
        halves[one[bound]] = True
        halves = halves[self._terms] & ~self.has(traits.PROPER | traits.PLAIN)
        names = (self.names[i] for i in np.flatnonzero(halves).tolist())
        halves[halves] = [
            name.isalpha() and (name.istitle() if name.isascii() else len(name) <= _HALF_A_NAME and not name.isupper())
            for name in names
        ]
        return halves
