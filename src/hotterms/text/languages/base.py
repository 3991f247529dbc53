"""What a language's module can say."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple


def between_joints(words: Iterable[tuple[str, bool]], gap: str = "") -> Iterator[str]:
    """Each run of words that are not marked as joints."""
    for is_joint, run in groupby(words, key=lambda word: word[1]):
        if not is_joint:
            yield gap.join(word for word, _ in run).strip()


class Ending(NamedTuple):
    """One step from an inflected word to the key that all its forms share. The key need not be a word."""

    written: str
    replacement: str = ""
    shortest_stem: int | None = 3
    """How many letters must stand before it; None if it is the whole word."""
    final: bool = False
    """Whether to stop here. Otherwise the next ending is taken off too."""


def whole_words(pairs: str) -> list[Ending]:
    """From `form:key`, or from `word` for one that only looks inflected."""
    return [Ending(pair.split(":")[0], pair.split(":")[-1], None, final=True) for pair in pairs.split()]


@dataclass(frozen=True, kw_only=True, eq=False)
class Language:
    """Word lists are parted by spaces. Patterns are regular expressions of the Rust kind, and ignore case."""

    code: str
    script: str
    """Its letters, for use between the brackets of a regular expression."""
    traits: Callable[[str], int]
    """What a term's words say about it, in the bits of `traits`."""
    frequencies: Callable[[str], list[float]]
    """How common each of a term's words is, on the Zipf scale: the logarithm of its count in a billion words."""
    pieces: Callable[[str], Iterable[str]]
    """What is left of a clause between its verbs and function words: the names that it may be about."""
    headword: Callable[[str, Collection[str]], str] = lambda commonest, _: commonest
    """How to show a term, from its commonest spelling and all of them."""
    needs_icu: bool = False
    """Whether only ICU's dictionary can tell where its words end."""

    function_words: str = ""
    """Single symbols with which no term starts or ends."""
    negations: str = ""
    """The function words with which one may start all the same. Without its "not", a fault reads as its opposite."""
    particles: str = ""
    """Those with which one may end, where they complete a verb: log in."""
    calendar_words: str = ""
    """Alone these are no terms, but they may be part of one: Black Friday, Air Force One."""
    magnitudes: str = ""
    units: str = ""
    number_prefixes: str = ""
    """With a number, these three make an amount or a date."""
    before_nouns: str = ""
    before_predicates: str = ""
    after_predicates: str = ""
    """Single symbols that stand next to one part of speech or the other. They tell it without a dictionary."""
    error_words: str = ""
    """A line that holds one is no template, however many people paste it."""
    endings: tuple[Ending, ...] = ()

    notices: str = ""
    """What a chat program writes in a person's place, parted by |. A * at the start stands for a name."""
    reply_headers: str = ""
    """A pattern for a line below which the earlier mail is quoted."""
    sign_offs: str = ""
    """A pattern for a line with which a signature begins."""
