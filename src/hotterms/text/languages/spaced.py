"""What the languages share that put spaces between their words."""

import functools
import gzip
import importlib.util
import re
from collections.abc import Collection
from pathlib import Path

import msgpack

from hotterms.text.languages.traits import (
    CODE,
    FUNCTION_EDGE,
    JOINT,
    LOOSE_END,
    LOOSE_START,
    NO_TERM,
    ONE_WORD,
    SCRAP,
    SPACED,
    WORDY,
)

_NUMBER = re.compile(r"[\d.,:/-]+")
_CODE = re.compile(
    r"(?!(?:19|20)\d\d$|\d+000$|[1-36-9]00$)[1-9]\d{2,6}|\d+(?:\.\d+){2,}|[vV]\d+(?:\.\d+)+|0x[\da-fA-F]+"
)
"""Years and round numbers are no codes."""
_LONGEST_NAME, _LONGEST_WITH_JOINT = 5, 3
"""In words."""


def spaced_traits(term: str, joints: Collection[str] = (), unless_names: Collection[str] = ()) -> int:
    """`joints` make a clause of what holds them. `unless_names` are function words too, but for US or Will Smith."""
    words = term.split()
    if len(words) == 1 and _CODE.fullmatch(term):
        return SPACED | ONE_WORD | CODE
    if len("".join(words)) < 2 or all(_NUMBER.fullmatch(word) or _is_function(word, unless_names) for word in words):
        return NO_TERM
    if len(words) == 1:
        return SPACED | ONE_WORD
    first, last = words[0], words[-1]
    if any(word in unless_names for word in (first, last)):
        return SPACED | FUNCTION_EDGE
    loose = LOOSE_START * _is_function(first, unless_names) | LOOSE_END * _is_function(last, unless_names)
    joint = any(word.lower() in joints for word in words[1:-1])
    too_long = len(words) > (_LONGEST_WITH_JOINT if joint else _LONGEST_NAME)
    return SPACED | loose | (JOINT | WORDY) * joint | SCRAP * too_long


def _is_function(word: str, unless_names: Collection[str]) -> bool:
    return word.lower() in unless_names and not (len(word) > 1 and word.isupper())


def zipf(word: str, code: str) -> float:
    """0 for a word that is not among the language's 30,000 or so commonest."""
    return _frequencies(code).get(word.casefold(), 0)


@functools.cache
def _frequencies(code: str) -> dict[str, float]:
    """From wordfreq's file, whose nth list has the words at n centibels below 1.

    To import the package would add a seventh to a small ranking. So its version has an upper bound, and a test.
    """
    (folder,) = importlib.util.find_spec("wordfreq").submodule_search_locations  # type: ignore[misc, union-attr]
    _, *lists = msgpack.unpackb(gzip.decompress(Path(folder, "data", f"small_{code}.msgpack.gz").read_bytes()))
    return {word: 9 - centibels / 100 for centibels, words in enumerate(lists) for word in words}
