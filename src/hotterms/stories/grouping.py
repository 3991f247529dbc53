"""Terms become stories, by what the judge says of each term and of each two."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hotterms.stories.names import holds, overlaps, skeleton
from hotterms.support.arrays import Flags, Floats, Ints

JOINS = 0.3
"""How likely a term must tell a story to join it. It is low, since a repeat costs a reader more than a miss."""
_HOT_JOINS, _LEAST = 0.5, 0.1
"""The same for a hot term: this share of its probability as a name, and no less than this."""
_SPEAKS_FOR = 0.15
"""From this probability as a name, a member can bring others into its story."""
_FOUNDER = 0.5
"""The weight of a story's first member in a match. The rest goes to its closest, so a story can't wander far."""
_BREADTH, _HOT_BONUS, _VAGUE = 0.15, 1.15, 0.15
"""Between good names, the better has more voices, is hot itself, and is specific: the storm's name, not "storm"."""
_CLOSE, _TELLS = 0.6, 0.1
"""A related term is this likely to tell the story, or else this likely to be a name."""
_ANY_TIE = 0.3
"""Related terms go by their merit, and by their tie to the name with this added."""
MOST_RELATED, _LEADING = 8, 3
"""Hot terms take the places of others, but not of the leading ones."""


@dataclass(frozen=True)
class Judged:
    """A window's shortlisted terms, numbered from the best score down."""

    names: list[str]
    counts: Ints
    commonness: Floats
    """For a single word, how far it is above the rare ones on the Zipf scale. 0 for a phrase."""
    probabilities: Floats
    """That each is a good name for a story."""
    together: Floats
    """That each two tell one story."""
    hot: Flags
    doubled: Flags
    """At twice its usual count. A word that is below that goes with a story by chance."""
    whole: Flags
    clause: Flags
    undroppable: Flags
    """Hot and well formed."""
    given: Flags
    """From the user's word lists, and so preferred as names."""

    @cached_property
    def merit(self) -> Floats:
        """How good each is as a name."""
        appeal: Floats = self.counts**_BREADTH * np.where(self.hot, _HOT_BONUS, 1) * np.exp(-_VAGUE * self.commonness)
        return self.probabilities * appeal

    def speaks_for_story(self, term: int) -> bool:
        return bool(self.probabilities[term] >= _SPEAKS_FOR or self.hot[term])


@dataclass(frozen=True)
class Story:
    name: int
    members: list[int]
    """The likeliest name first."""
    confidence: float
    undroppable: bool

    def is_listed(self, min_confidence: float) -> bool:
        return self.undroppable or self.confidence >= min_confidence


def group(terms: Judged) -> list[Story]:
    """Every term is in one story. The likeliest names found stories first, and the others join them if they can."""
    size, together = len(terms.names), terms.together
    founders, closest = np.zeros((2, size, size))
    # A hot term must stand somewhere. A poor name had better join a story, and a sure one make a row.
    bars = np.where(terms.hot, np.maximum(_HOT_JOINS * terms.probabilities, _LEAST), JOINS)
    stories: list[list[int]] = []
    for term in np.argsort(-terms.probabilities, kind="stable").tolist():
        matches = _FOUNDER * founders[: len(stories), term] + (1 - _FOUNDER) * closest[: len(stories), term]
        if stories and matches[best := int(matches.argmax())] > bars[term]:
            stories[best].append(term)
            if terms.speaks_for_story(term):
                np.maximum(closest[best], together[term], out=closest[best])
        else:
            founders[len(stories)] = closest[len(stories)] = together[term]
            stories.append([term])
    merit, given, undroppable = terms.merit.tolist(), terms.given.tolist(), terms.undroppable.tolist()
    found = [
        Story(
            name=max(members, key=lambda term: (given[term], merit[term])),
            members=members,
            confidence=round(terms.probabilities.item(members[0]), 3),
            undroppable=any(undroppable[term] for term in members),
        )
        for members in stories
    ]
    return sorted(found, key=lambda story: story.name)


def related(terms: Judged, story: Story) -> list[str]:
    """The other members, best first, without those that cut into the name or say again what is already said."""
    name = terms.names[story.name]
    said = [skeleton(name)]
    found: dict[str, bool] = {}
    weight = terms.merit * (_ANY_TIE + terms.together[story.name])
    for term in sorted(story.members, key=lambda term: -weight[term]):
        is_full = len(found) >= MOST_RELATED and not terms.undroppable[term]
        if is_full or not terms.doubled[term]:
            continue
        member = _in_full(terms, story, term)
        other, likely = terms.names[member], terms.probabilities[member] >= _TELLS
        padded = said[0] in skeleton(other)
        nested = padded or holds(name, other)
        close = not nested and (terms.together[story.name, member] >= _CLOSE or terms.undroppable[member])
        cuts_name = not nested and (overlaps(name, other) or overlaps(other, name))
        repeats = skeleton(other) in said or any(holds(a, other) or holds(other, a) for a in found)
        reads_well = terms.whole[member] and not (terms.clause[member] and (padded or not likely))
        if reads_well and (likely or close) and not (cuts_name or repeats):
            found[other] = bool(terms.undroppable[term]) or len(found) < _LEADING
            said.append(skeleton(other))
    kept = sorted(found, key=lambda other: not found[other])[:MOST_RELATED]
    return [other for other in found if other in kept]


def _in_full(terms: Judged, story: Story, term: int) -> int:
    """A first name is given with the surname that half of its voices add."""
    names = (each for each in story.members if terms.whole[each] and not terms.clause[each] and each != story.name)
    used = (each for each in names if 2 * terms.counts[each] >= terms.counts[term] and terms.speaks_for_story(each))
    return next((each for each in used if each != term and holds(terms.names[each], terms.names[term])), term)
