"""Terms that share documents become one row."""

from dataclasses import dataclass, field

import numpy as np

from hotterms.stories.names import holds
from hotterms.support.arrays import Flags, Floats, Ints

SHARED = 0.5
"""Two terms tell one story if this much of the documents of the one with the lower score hold the other."""

_MINOR = 0.2
"""A hot term is not given up for a name that is in fewer of its documents than this."""

MOST_RELATED = 8
_FULL_LIST = 10


@dataclass(frozen=True)
class Terms:
    """Whole terms, numbered from the best score down."""

    names: list[str]
    documents: Ints
    merit: Floats
    """How well each would name its story."""
    weak: Flags
    """Those that say too little to be a story of their own, unless the list is short or has nothing hot."""
    hot: Flags
    rising: Flags
    """Those that have risen enough to be worth naming beside another, even in few of its documents."""
    clause: Flags
    """Those that may be no more than another term and what followed it."""


@dataclass
class Story:
    name: int
    members: dict[int, float] = field(default_factory=dict)
    """Each with the share of the name's documents that hold it; 0 where that is not known."""


def group(terms: Terms, first: Ints, second: Ints, both: Ints) -> list[Story]:
    """The stories, best first. `both[i]` documents hold the term `first[i]` and the worse term `second[i]`."""
    close = _close_terms(terms.documents, first, second, both)
    weak, hot, any_hot = terms.weak.tolist(), terms.hot.tolist(), False
    documents = terms.documents.tolist()
    stories: dict[int, Story] = {}
    for term in np.lexsort((np.where(terms.weak, 0, -terms.merit), terms.weak)).tolist():
        matches = [(other, share) for other, share in close.get(term, ()) if other in stories]
        if matches and (weak[term] or not hot[term] or matches[0][1] >= _MINOR):
            match, share = matches[0]
            stories[match].members[term] = share * documents[term] / documents[match]
        elif not weak[term] or (not any_hot if hot[term] else len(stories) < _FULL_LIST):
            minor = [stories.pop(other) for other, _ in matches]
            stories[term] = Story(term, {each: 0 for story in minor for each in (story.name, *story.members)})
            any_hot |= hot[term]
    return [stories[name] for name in sorted(stories)]


def _close_terms(documents: Ints, first: Ints, second: Ints, both: Ints) -> dict[int, list[tuple[int, float]]]:
    """For each term, those that it can't be listed beside, with its share of documents in each, largest first."""
    ours, theirs, both = np.append(first, second), np.append(second, first), np.append(both, both)
    share = both / documents[ours]
    linked = np.flatnonzero((share >= SHARED) | (both >= SHARED * documents[np.maximum(ours, theirs)]))
    linked = linked[np.lexsort((theirs[linked], -share[linked]))]
    close: dict[int, list[tuple[int, float]]] = {}
    for term, other, part in zip(ours[linked].tolist(), theirs[linked].tolist(), share[linked].tolist(), strict=True):
        close.setdefault(term, []).append((other, part))
    return close


def related(terms: Terms, story: Story) -> list[str]:
    """The other members, best first, without those that cut into the name or say again what is already said."""
    name = terms.names[story.name]
    found: list[str] = []
    for member, share in sorted(story.members.items()):
        if not (terms.rising[member] or share >= SHARED):
            continue
        other = terms.names[member]
        if name in other:
            padded = terms.clause[member] or share < _MINOR
        else:
            padded = _overlap(name, other) or _overlap(other, name)
        if not (padded or any(holds(a, other) or holds(other, a) for a in found)):
            found.append(other)
        if len(found) == MOST_RELATED:
            break
    return found


def _overlap(left: str, right: str) -> bool:
    """Whether one Chinese term ends in a part of the other's start."""
    sizes = range(1, min(len(left), len(right)))
    return not right[0].isascii() and right[0] in left and any(left.endswith(right[:size]) for size in sizes)
