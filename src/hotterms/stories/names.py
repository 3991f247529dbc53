"""When two names mean one story."""

from collections.abc import Sequence

_CLOSEST = 3


def same_story(ours: Sequence[str], theirs: Sequence[str]) -> bool:
    """Whether two rows, each given as its term and then its related terms, tell one story.

    They do if either's term is among the other's closest names, or if one term has grown into the other.
    """
    for a, b in ((ours, theirs), (theirs, ours)):
        name = a[0].casefold()
        if holds(b[0].casefold(), name) or name in map(str.casefold, b[1 : 1 + _CLOSEST]):
            return True
    return False


def holds(longer: str, shorter: str) -> bool:
    """Latin words match whole."""
    before, found, after = longer.partition(shorter)
    edges = before[-1:] + found[:1], found[-1:] + after[:1]
    return bool(found) and not any(len(edge) == 2 and edge.isascii() and edge.isalnum() for edge in edges)
