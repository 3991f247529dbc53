"""The judge's view of one shortlist: its stories, and the reason for each term's fate."""

import numpy as np

from hotterms.model.findings import Fate, Verdict
from hotterms.model.messages import Message
from hotterms.stories import grouping
from hotterms.stories.names import holds, skeleton
from hotterms.support.arrays import Flags, Ints
from hotterms.text.terms.features import Features
from hotterms.text.terms.judge import Judge
from hotterms.text.terms.shortlist import Shortlist

_TAG, _RECURS = 0.9, 0.25
"""A term that opens this share of its documents as a tag, and was in this share of the periods, is a recurring tag."""
_VERDICTS: dict[str, Verdict] = {"wording": "common", "position": "common"}
_CLEAR_TIE = 0.6
_RARE = 3
"""On the Zipf scale: once in a million words."""
_MANY, _SHARED, _ALIKE = 20, 0.08, 0.2
"""With this many documents each, two terms of one story share this part of one's, or have this cosine."""


class Assessment:
    def __init__(self, shortlist: Shortlist, features: Features, judge: Judge) -> None:
        self.features, self._judge = features, judge
        found, chosen, columns = shortlist.wholeness, shortlist.chosen, features.terms
        self._documents = found.usage.documents[chosen]
        self._tags = (columns["tags"] >= _TAG) & (columns["presence"] >= _RECURS) & ~shortlist.given
        together = judge.pairs(features)
        first, second = (each[_proven_apart(features, self._documents)] for each in (features.first, features.second))
        together[first, second] = together[second, first] = 0
        # Two spellings are one word only if both surge: an everyday word is no spelling of a new one.
        first, second = (each[features.pairs["same letters"] > 0] for each in (features.first, features.second))
        both_surge = (columns["ratio"][first] > 1) & (columns["ratio"][second] > 1)
        together[first[both_surge], second[both_surge]] = together[second[both_surge], first[both_surge]] = 1
        self.terms = grouping.Judged(
            names=shortlist.names,
            counts=found.now[shortlist.terms],
            commonness=(columns["rarest word"] - _RARE).clip(min=0) * (columns["words"] == 0),
            probabilities=judge.names(columns) * ~self._tags,
            together=together,
            hot=features.hot,
            doubled=(columns["ratio"] >= np.log(2)) | features.hot | shortlist.given,
            whole=found.whole[chosen],
            clause=found.clause[chosen],
            undroppable=features.hot & ~self._tags,
            given=shortlist.given,
        )
        self.stories = grouping.group(self.terms)

    def fate(self, term: int, min_confidence: float) -> Fate:
        """What became of a term that is no row."""
        story = next(story for story in self.stories if term in story.members)
        name, confidence = self.terms.names[story.name], round(self.terms.probabilities.item(term), 3)
        if not story.is_listed(min_confidence):
            weakness = "tag" if self._tags[term] else self._judge.weakness(self.features, term)
            why = Message(f"judge.{weakness}")
            return Fate(_VERDICTS.get(weakness, "unlikely"), why=why, confidence=confidence)
        if term == story.name:
            return Fate("below top", confidence=story.confidence)
        if holds(name, self.terms.names[term]) and not self.terms.whole[term]:
            return Fate("part", name, confidence=confidence)
        return Fate("grouped", name, self._link(term, story), confidence)

    def _link(self, term: int, story: grouping.Story) -> Message:
        """The strongest tie between a term and another member of its story. To hold a part of itself is no tie."""
        terms, bare = self.terms, skeleton(self.terms.names[term])

        def strength(other: int) -> tuple[bool, bool, bool, float]:
            theirs, tie = skeleton(terms.names[other]), terms.together.item(term, other)
            is_apart = other == story.name or theirs == bare or not (theirs in bare or bare in theirs)
            is_row = other == story.name and tie >= _CLEAR_TIE
            return is_row, is_apart and tie > 0, terms.speaks_for_story(other), tie

        other = max((each for each in story.members if each != term), key=strength)
        name, documents = self.terms.names[other], int(self._documents[term])
        shared = round(self.features.shares[term, other] * documents)
        if skeleton(name) == skeleton(self.terms.names[term]):
            return Message("judge.same_letters", other=name)
        if shared and max(self.features.shares[term, other], self.features.shares[other, term]) >= 0.3:
            return Message("judge.shared_documents", other=name, shared=shared, documents=documents)
        return Message("judge.alike_documents", other=name)


def _proven_apart(features: Features, documents: Ints) -> Flags:
    """The judge learned from days, in which a weak tie is often all there is. A month has many by chance."""
    pairs, many = features.pairs, np.minimum(documents[features.first], documents[features.second]) >= _MANY
    tied = (pairs["most share"] >= _SHARED) | (pairs["cosine"] >= _ALIKE) | (pairs["nested"] > 0)
    return many & ~tied
