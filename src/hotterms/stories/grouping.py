"""Terms become stories, by what the judge says of each term and of each two."""

from dataclasses import dataclass

import numpy as np

from hotterms.stories.names import holds, overlaps, skeleton
from hotterms.support.arrays import Flags, Floats, Ints

JOINS = 0.25
"""How likely a term must tell a story to join it. It is low, since a repeat costs a reader more than a miss."""
_SPEAKS_FOR = 0.15
"""From this probability as a name, a member can bring others into its story."""
_WEAK = 0.2
_FOUNDER = 0.2
"""The weight of a story's first member in a match. The rest goes to its closest, so a story can't wander far."""
_BREADTH, _HOT_BONUS = 0.15, 1.15
"""Between good names, the one that more people use is the better, and so is one that is hot itself."""
_CLOSE, _TELLS = 0.6, 0.1
"""A related term is this likely to tell the story, or else this likely to be a name."""
MOST_RELATED = 8


@dataclass(frozen=True)
class Judged:
    """A window's shortlisted terms, numbered from the best score down."""

    names: list[str]
    counts: Ints
    probabilities: Floats
    """That each is a good name for a story."""
    together: Floats
    """That each two tell one story."""
    hot: Flags
    whole: Flags
    clause: Flags
    undroppable: Flags
    """Hot and well formed."""
    given: Flags
    """From the user's word lists, and so preferred as names."""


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
    # A hot term must stand somewhere, so a poor name joins a story on less evidence, before it makes a row.
    bars = np.where(terms.hot, JOINS * terms.probabilities.clip(min=_WEAK), JOINS)
    stories: list[list[int]] = []
    for term in np.argsort(-terms.probabilities, kind="stable").tolist():
        matches = _FOUNDER * founders[: len(stories), term] + (1 - _FOUNDER) * closest[: len(stories), term]
        if stories and matches[best := int(matches.argmax())] > bars[term]:
            stories[best].append(term)
            if terms.probabilities[term] >= _SPEAKS_FOR or terms.hot[term]:
                np.maximum(closest[best], together[term], out=closest[best])
        else:
            founders[len(stories)] = closest[len(stories)] = together[term]
            stories.append([term])
    merit = (terms.probabilities * terms.counts**_BREADTH * np.where(terms.hot, _HOT_BONUS, 1)).tolist()
    given, undroppable = terms.given.tolist(), terms.undroppable.tolist()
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
    found: list[str] = []
    for member in sorted(story.members, key=lambda term: not terms.undroppable[term]):
        other, likely = terms.names[member], terms.probabilities[member] >= _TELLS
        padded = said[0] in skeleton(other)
        nested = padded or holds(name, other)
        close = not nested and (terms.together[story.name, member] >= _CLOSE or terms.undroppable[member])
        cuts_name = not nested and (overlaps(name, other) or overlaps(other, name))
        repeats = skeleton(other) in said or any(holds(a, other) or holds(other, a) for a in found)
        reads_well = terms.whole[member] and not (terms.clause[member] and (padded or not likely))
        if reads_well and (likely or close) and not (cuts_name or repeats):
            found.append(other)
            said.append(skeleton(other))
        if len(found) == MOST_RELATED:
            break
    return found
