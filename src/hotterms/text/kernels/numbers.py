"""Tells the dates, amounts and hashes, which make no term, from error codes and versions, which do."""

from hotterms.support.arrays import Ints
from hotterms.text.kernels.characters import DIGIT, KIND_SHIFT, LETTER, POINT
from hotterms.text.kernels.jit import helper
from hotterms.text.kernels.scanning import DOT, HYPHEN, in_word, kind
from hotterms.text.languages import en

PLAIN, NAME, AMOUNT, MIXED_AMOUNT = range(4)
"""A number that may be part of a term; a word or version; a date or an amount, without letters and with them."""

_PERCENT, _A, _F = map(ord, "%af")
_V = ord("v") | LETTER << KIND_SHIFT
_CURRENCIES = tuple(map(ord, "$¥£€"))
_ORDINAL_ENDINGS = tuple(map(int.from_bytes, en.ORDINAL_ENDINGS.encode().split()))
_UNIT_ENDINGS = tuple(map(int.from_bytes, en.UNIT_ENDINGS.encode().split()))
_LONGEST_CODE = 7
"""Longer numbers are telephones, accounts and orders."""
_SHORTEST_HASH = 7


@helper
def opens_version(chars: Ints, at: int, end: int) -> bool:
    """Whether the word is v1.2, which is the same as 1.2."""
    if chars[at] != _V:
        return False
    at += 1
    first = at
    while at < end and kind(chars[at]) == DIGIT:
        at += 1
    return bool(first < at < end and chars[at] == DOT)


@helper
def is_hash(chars: Ints, start: int, end: int) -> bool:
    """A commit's hash or a UUID: hexadecimal, with both letters and digits, and more than one turn between them."""
    if end - start < _SHORTEST_HASH:
        return False
    turns = 0
    for at in range(start, end):
        if kind(chars[at]) != DIGIT and chars[at] != HYPHEN and not _A <= chars[at] & POINT <= _F:
            return False
        turns += at > start and (kind(chars[at]) == DIGIT) != (kind(chars[at - 1]) == DIGIT)
    return turns > 1


@helper
def form(chars: Ints, start: int, end: int) -> int:
    """What a word is that starts with a digit."""
    letters, dots, marks, groups, ending = 0, 0, 0, 0, 0
    for at in range(start, end):
        if chars[at] == DOT:
            dots, groups = dots + 1, groups << 4
        elif not in_word(chars[at]):
            marks += 1
        elif kind(chars[at]) == LETTER:
            letters, ending = letters + 1, (ending << 8 | chars[at] & 0xFF) & 0xFFFFFF
        else:
            groups, ending = groups + (groups & 15 < 15), 0
    measured = (
        chars[start - 1] in _CURRENCIES or chars[end] == _PERCENT or (ending in _UNIT_ENDINGS and end - start > 2)
    )
    if letters and ending not in _ORDINAL_ENDINGS:
        return MIXED_AMOUNT if measured or marks > 1 or (dots and chars[start - 1] != _V) else NAME
    if dots > 1 and not marks and (chars[start - 1] == _V or _is_version(dots, groups)):
        return NAME
    return AMOUNT if measured or marks or dots > 1 or end - start > _LONGEST_CODE else PLAIN


@helper
def _is_version(dots: int, groups: int) -> bool:
    """`groups` has the lengths of the groups of digits, a hexadecimal digit each. 8.0.47 is 0x112.

    Dates (2024.3.5, 5.3.2024, 15.03.24), amounts (1.200.000), telephones and IP addresses are none.
    """
    if dots == 2:
        return groups >> 8 <= 2 and groups & 15 <= 3 and groups != 0x222 and groups & 0xFF != 0x33
    return dots == 3 and groups >> 4 & 15 >= 4 and groups >> 8 & 15 == 1
