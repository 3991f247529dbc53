"""English, and whatever else is written in words with spaces between them."""

from collections.abc import Iterable

from hotterms.text.languages.traits import (
    ENGLISH,
    JOINT,
    NO_TERM,
    ONE_WORD,
    SCRAP,
    WORDY,
    between_joints,
)

FUNCTION_WORDS = """
an the this that these those some any each every all both no not nor and or but if so as than then because
while of in on at to for from by with without about into onto over under after before between through during
against via vs per up out off me my we our you your he him his she her its they them their there here what
which whose when where why how is are was were be been being has have had do does did would can could should
must might just also very too more most much many such only now still don't doesn't didn't isn't aren't wasn't
won't can't i'm i've you're we're they're get gets got say says said tell tells told announce announces
announced according today yesterday tomorrow tonight rt http https
"""
_UNLESS_CAPITALS = frozenset(["it", "us", "who", "am", "will"])
"""IT, US and WHO are names."""
_UNLESS_ATTACHED = frozenset(["a", "i"])
"""A股 and Vitamin A are names."""

MONTHS = """january february march april may june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec"""
CALENDAR_WORDS = f"""{MONTHS}
monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri
one two three four five six seven eight nine ten first second third
"""
"""Alone these are no terms, but they may be part of one: Black Friday, Air Force One."""
MAGNITUDES = "thousand million billion trillion mln bln bn"
UNITS = f"percent pct dollars euros yuan usd rmb am pm a.m p.m {MONTHS}"
NUMBER_PREFIXES = f"usd rmb cny eur gbp hkd jpy {MONTHS}"
ORDINAL_ENDINGS = "st nd rd th"
UNIT_ENDINGS = "k m am pm kg km cm mm ml bn mn"
"""Written onto the number: 5km."""

_JOINTS = frozenset(FUNCTION_WORDS.split()) - {"of", "the", "and"} | _UNLESS_CAPITALS


def writes(term: str) -> bool:
    return True


def traits(term: str) -> int:
    return ENGLISH | _english(term.split()) if term else NO_TERM


def pieces(clause: str) -> Iterable[str]:
    return between_joints((word + " ", word.lower() in _JOINTS) for word in clause.split())


def _english(words: list[str]) -> int:
    first, last = words[0], words[-1]
    # A capital at the end belongs to the name: Vitamin A.
    if first.lower() in _UNLESS_ATTACHED or last in ("a", "i", "I") or len("".join(words)) == 1:
        return NO_TERM
    if any(word.lower() in _UNLESS_CAPITALS and not word.isupper() for word in (first, last)):
        return NO_TERM
    if len(words) == 1:
        return ONE_WORD
    joint = any(word.lower() in _JOINTS for word in words[1:-1])
    return (JOINT | WORDY) * joint | SCRAP * (len(words) > (3 if joint else 5))
