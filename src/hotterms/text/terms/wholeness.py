"""Which phrases can be terms at all, and which are plainly whole ones. The judge decides among the rest."""

import numpy as np

from hotterms.support.arrays import Flags, Ints
from hotterms.text.kernels.mining import LONGEST_PHRASE
from hotterms.text.kernels.symbols import NUMBER, WORD, is_listed
from hotterms.text.languages import Language, language_of, traits
from hotterms.text.terms.candidates import Candidates
from hotterms.text.terms.usage import Usage

# Shares of a phrase's voices that a longer one has.
_MOSTLY, _ALWAYS = 0.75, 0.9
_AT_AN_EDGE = 0.3
"""The share of its documents in which a name opens a clause, or a verb's particle closes one."""
_LONGEST_PERSON = 4
"""In Han characters. A singer's name stands before a title too."""
# In voices.
_ENOUGH_TO_TELL, _BEYOND_DOUBT, _SLOGAN = 5, 8, 10


def could_be_terms(candidates: Candidates) -> Flags:
    """What symbols alone rule out: one Han character, most function words at an edge, and dates."""
    phrases = candidates.phrases
    starts_badly, ends_badly = (is_listed(edge, "function_words") for edge in (phrases.first, phrases.last))
    is_number = phrases.first & NUMBER > 0
    bare = starts_badly | is_listed(phrases.first, "calendar_words") | is_number
    for level in phrases.levels[1:]:
        bare[level] &= bare[phrases.suffix[level]]
    single = phrases.prefix < 0
    starts_badly &= ~is_listed(phrases.first, "negations")
    ends_badly &= ~is_listed(phrases.last, "particles")
    fine = ~((bare & ~(single & is_number)) | starts_badly | ends_badly | (single & (phrases.first < WORD)))
    fine &= candidates.term_of < candidates.mined
    return np.concatenate([fine, np.ones(len(candidates.given), bool)])


def in_passage(candidates: Candidates, now: Ints) -> Flags:
    """The pieces of a repeated passage that is too long to be mined whole. They would crowd out all else."""
    found, phrases = np.zeros(len(candidates), bool), candidates.phrases
    if len(phrases.levels) == LONGEST_PHRASE:
        longest, mined = np.zeros(len(phrases), np.int64), now[: len(phrases)]
        longest[phrases.levels[-1]] = mined[phrases.levels[-1]]
        found[: len(phrases)] = np.maximum(longest, phrases.largest_around(longest)) >= _ALWAYS * mined
    return found


class Wholeness:
    """Arrays have an entry for each of `terms`."""

    def __init__(
        self, candidates: Candidates, terms: Ints, usage: Usage, now: Ints, ever: Ints, main: Language
    ) -> None:
        """`now` and `ever` are all candidates' counts: in the window, and with the history too."""
        self._candidates, self._terms, self.now, self.ever, self.usage = candidates, terms, now, ever, usage
        self.given: Flags = terms >= candidates.mined
        spellings = usage.ranked_spellings()
        self.languages = [language_of(written[0], main) for written in spellings]
        self.names = [
            language.headword(each[0], each) for language, each in zip(self.languages, spellings, strict=True)
        ]
        self._traits = np.full(len(terms), traits.NO_TERM)
        for i in np.flatnonzero(2 * usage.aligned >= usage.sampled).tolist():
            self._traits[i] = self.languages[i].traits(self.names[i])
        takes_object = self.has(traits.PARTICLE_END) & (usage.closes < _AT_AN_EDGE * usage.documents)
        # What only ever leads up to a title is no name, whatever the dictionary takes its last word for.
        is_long = np.array([len(name) > _LONGEST_PERSON for name in self.names], bool) & ~self.has(traits.ONE_WORD)
        leads_up = is_long & (usage.introduces >= _MOSTLY * usage.documents)
        # A phrase is counted in datelines too, though it was found elsewhere.
        in_datelines = usage.muted >= _MOSTLY * usage.documents
        self._traits[takes_object | leads_up | in_datelines] = traits.NO_TERM
        self._traits[self.given] = 0

        self.quoted: Flags = (2 * usage.quoted >= usage.documents) & ~self.has(traits.NO_TERM)
        """A title or a topic, which is whole however it is worded."""
        many = (2 * usage.alone >= usage.documents) & (now[terms] >= _SLOGAN)
        self.slogan: Flags = many & self.has(traits.SCRAP | traits.FUNCTION_EDGE) & ~self.quoted
        """A clause is no term, unless many people write just that: 支付页面加载失败, 这是什么."""
        vouched = self.slogan | self.quoted
        self.well_formed: Flags = vouched | (~self.has(traits.NO_TERM | traits.FUNCTION_EDGE) & self._edges_hold())
        self.clause: Flags = (self.has(traits.VERB | traits.JOINT | traits.SCRAP) | self.slogan) & ~self.quoted

        in_clause = self.around(now, self.clause) * self.clause
        sound = (
            self.well_formed
            & ~(self.has(traits.SCRAP) & ~vouched)
            & ~self._cut_from_clause(in_clause < _MOSTLY * now[terms])
        )
        sound &= ~self._framed_names(sound)
        share = np.maximum(self.around(now, sound & ~self.clause), in_clause) / now[terms]
        self.whole: Flags = self.given | (sound & (share < _MOSTLY))
        """Well formed, no scrap, and no part of a longer term. A clause takes in only other clauses."""
        self.possible: Flags = self.given | (sound & ((share < _ALWAYS) | (now[terms] < _BEYOND_DOUBT)))
        """The same, with the parts that a few voices can't prove to be parts."""

    def has(self, wanted: int) -> Flags:
        return self._traits & wanted > 0

    def around(self, counts: Ints, among: Flags | bool) -> Ints:
        """For each term, the highest count of a longer, well-formed one that holds it."""
        candidates = self._candidates
        values = np.zeros(len(candidates), np.int64)
        chosen = self._terms[among & self.well_formed]
        values[chosen] = counts[chosen]
        around = np.zeros(len(candidates), np.int64)
        around[: candidates.mined] = candidates.phrases.largest_around(values[candidates.term_of])
        return around[self._terms]

    def _framed_names(self, sound: Flags) -> Flags:
        """A slogan gives way to a name that it only frames with function words."""
        framed = sound & self.slogan & self.has(traits.JOINT | traits.FUNCTION_EDGE)
        ever = self.ever[self._terms]
        names = {self.names[i]: ever[i] for i in np.flatnonzero(sound & ~self.clause).tolist()} if framed.any() else {}
        for i in np.flatnonzero(framed).tolist():
            framed[i] = any(0 < names.get(piece, 0) <= 2 * ever[i] for piece in self.languages[i].pieces(self.names[i]))
        return framed

    def _cut_from_clause(self, longest: Flags) -> Flags:
        """Where nothing shows a phrase outside a clause, only the clause's grammar can vouch for its edges."""
        inside = self.around(self.ever, self.clause) >= _ALWAYS * self.ever[self._terms]
        cut = inside & self.well_formed & ~self.has(traits.ONE_WORD) & (self.now[self._terms] >= _ENOUGH_TO_TELL)
        if cut.any():
            clauses = np.flatnonzero(self.clause & self.well_formed & longest).tolist()
            pieces = {piece for i in clauses for piece in self.languages[i].pieces(self.names[i])}
            cut[cut] = [self.names[i] not in pieces for i in np.flatnonzero(cut).tolist()]
        return cut

    def _edges_hold(self) -> Flags:
        """A loose edge belongs to a term if the rest hardly occurs without it, and it is no verb before a figure."""
        loose = np.flatnonzero(self.has(traits.LOOSE_START | traits.LOOSE_END))
        terms, phrases, now, ever = self._terms[loose], self._candidates.phrases, self.now, self.ever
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
