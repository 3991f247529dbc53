"""What a phrase's words say about it: whether it reads as a name, an everyday word or a piece of a sentence.

The segmenter's dictionary knows old words only, and its parts of speech are wrong for most titles. So only a
function word condemns a short phrase by itself; the other traits are weighed against counts.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

# A phrase's traits are bits, so that those of many phrases can be tested as an array.
NO_TERM = 1 << 0
"""It is a time, an amount or a stray letter."""
FUNCTION_EDGE = 1 << 1
"""It starts or ends with a function word."""
LOOSE_START, LOOSE_END = 1 << 2, 1 << 3
"""At that edge is a lone character that is no noun: the rim of a title (出发吧) or of a clause (黄金跌)."""
PREPOSITION = 1 << 4
"""It starts with one, as a few names do."""
ENGLISH = 1 << 5
"""It has no Han character."""
ONE_WORD = 1 << 6
PLAIN = 1 << 7
"""One everyday word, which says less than a name."""
FREQUENT = 1 << 8
"""So common a word that only a sharp rise makes it news."""
PROPER = 1 << 9
"""It ends in a name that the dictionary knows."""
ACTION = 1 << 10
"""It starts or ends with a verb, an adjective or an adverb, and so says what happened and not to whom."""
WORDY = 1 << 11
"""It has a function word inside."""
VERB, JOINT = 1 << 12, 1 << 13
"""It is a clause: longer than an idiom, and with a verb or with a function word inside."""
SCRAP = 1 << 14
"""A clause that is longer than titles are, or has a function word that titles don't."""
ORDINARY = 1 << 15
"""One or two words of the dictionary, neither of them a name."""
PAIRED_END = 1 << 16
"""It ends in two lone characters of which the first is a noun: likely a word that the dictionary lacks (营收)."""


def between_joints(words: Iterable[tuple[str, bool]]) -> Iterator[str]:
    """Each run of words that are not marked as joints."""
    for parts, run in groupby(words, key=lambda word: word[1]):
        if not parts:
            yield "".join(word for word, _ in run).strip()
