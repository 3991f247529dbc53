"""When two names mean one story."""

import functools
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import combinations

from hotterms.support.han import has_han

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


class NameIndex:
    """Finds the few stories that a row may tell, so that it need not be compared with all."""

    def __init__(self, stories: Iterable[tuple[Sequence[str], Sequence[str]]]) -> None:
        """Each is given as the terms that it has had, and its related terms."""
        self._by_term: dict[str, list[int]] = {}
        self._by_part: dict[str, list[int]] = {}
        for at, (terms, related) in enumerate(stories):
            for term in terms:
                self._by_term.setdefault(term.casefold(), []).append(at)
            for part in {*map(str.casefold, related[:_CLOSEST]), *(part for term in terms for part in _parts(term))}:
                self._by_part.setdefault(part, []).append(at)

    def near(self, term: str, related: Sequence[str]) -> list[int]:
        """The places of all for which `same_story` may hold, and of those that have had one of the related terms."""
        names = [*_parts(term), *map(str.casefold, related)]
        found = {at for name in names for at in self._by_term.get(name, ())}
        return sorted(found.union(self._by_part.get(term.casefold(), ())))


def _parts(term: str) -> list[str]:
    """All that it `holds`, in lower case."""
    name = term.casefold()
    edges = [at for at in range(len(name) + 1) if not _inside_word(name, at)]
    return [name[start:end] for start, end in combinations(edges, 2)]


def holds(longer: str, shorter: str) -> bool:
    """Words match whole, but in Chinese, which does not mark them."""
    start = longer.find(shorter) if shorter else -1
    while start >= 0:
        end = start + len(shorter)
        if not (_inside_word(longer, start) or _inside_word(longer, end)):
            return True
        start = longer.find(shorter, start + 1)
    return False


def _inside_word(text: str, at: int) -> bool:
    pair = text[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and pair.isalnum() and not has_han(pair)


@functools.lru_cache(maxsize=1 << 14)
def skeleton(name: str) -> str:
    """What two spellings of a name share, such as Pokémon and pokemon, or #BlueMoon and blue moon."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def overlaps(left: str, right: str, least: int = 1) -> bool:
    """Whether one Chinese term ends in a part of the other's start."""
    sizes = range(least, min(len(left), len(right)))
    return not right[0].isascii() and right[0] in left and any(left.endswith(right[:size]) for size in sizes)
