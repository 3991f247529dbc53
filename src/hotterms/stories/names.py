"""When two names mean one story."""

import unicodedata
from collections.abc import Sequence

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


def skeleton(name: str) -> str:
    """What two spellings of a name share, such as Pokémon and pokemon, or #BlueMoon and blue moon."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def overlaps(left: str, right: str, least: int = 1) -> bool:
    """Whether one Chinese term ends in a part of the other's start."""
    sizes = range(least, min(len(left), len(right)))
    return not right[0].isascii() and right[0] in left and any(left.endswith(right[:size]) for size in sizes)
