"""The grammar of a document: where words, links, names and other markup end.

These helpers look at a document's characters as entries of `characters.table`, so a punctuation mark equals
its code point. Zeros follow the last character, which makes looking ahead safe.
"""

from typing import Any

import numpy as np

from hotterms.support.arrays import Bytes, Ints
from hotterms.text.kernels.characters import ACCENT, DIGIT, INVISIBLE, KIND_SHIFT, LETTER, POINT, SPACE, UNSPACED
from hotterms.text.kernels.jit import helper

PADDING = 8

AMPERSAND, APOSTROPHE, AT, COLON, COMMA, DOLLAR, DOT, HASH, HYPHEN, PLUS, SLASH = map(ord, "&'@:,$.#-+/")
_SEMICOLON, _LESS, _GREATER, _OPEN, _CLOSE, _ZERO, _A, _X, _BANG = map(ord, ";<>[]0ax!")
_J, _S, _W = (ord(letter) | LETTER << KIND_SHIFT for letter in "jsw")
_LONGEST_NAME, _LONGEST_EMOTICON, _LONGEST_SHORTCODE = 30, 12, 60


@helper
def kind(entry: int) -> int:
    return entry >> KIND_SHIFT


@helper
def in_word(entry: int) -> bool:
    return entry >> KIND_SHIFT >= LETTER


@helper
def _is_ascii_word(entry: int) -> bool:
    return in_word(entry) and entry & POINT < 128


@helper
def decode(
    data: Bytes, at: int, end: int, table: Ints, entities: Ints, accents: Ints, chars: Ints, offsets: Ints
) -> int:
    """Fold UTF-8 into `chars`, from index 1, with each one's byte offset in `offsets`. Returns their end."""
    count = 1
    while at < end:
        offset = at
        point: Any = np.int64(data[np.uint64(at)])
        at += 1
        if point >> 4 == 0xE:
            point = (point & 0xF) << 12 | (data[np.uint64(at)] & 0x3F) << 6 | data[np.uint64(at + 1)] & 0x3F
            at += 2
        elif point >= 0xC0:
            point, more = (point & 0x1F, 1) if point < 0xE0 else (point & 0x7, 3)
            for _ in range(more):
                point = point << 6 | data[np.uint64(at)] & 0x3F
                at += 1
        elif point == AMPERSAND:
            point, at = _entity(data, at, end, entities)
        entry = table[np.uint64(point)] if point < len(table) else 0
        chars[np.uint64(count)], offsets[np.uint64(count)] = entry, offset
        count += 1
        if INVISIBLE <= kind(entry) <= ACCENT:
            count -= 1
            chars[count - 1] = _composed(chars[count - 1], entry, accents)
    for pad in range(PADDING):
        chars[np.uint64(count + pad)] = 0
    offsets[count] = end
    return count


@helper
def _composed(letter: int, accent: int, accents: Ints) -> int:
    """The letter with the accent that was typed after it, if Unicode has such a letter."""
    key, low, high = (letter & POINT) << KIND_SHIFT | accent & POINT, 0, len(accents) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if accents[middle, 0] < key else (low, middle)
    return int(accents[low, 1]) if accents[low, 0] == key else letter


@helper
def _entity(data: Bytes, start: int, end: int, entities: Ints) -> tuple[int, int]:
    """The character that `&` and what follows stand for, and where that ends."""
    at, name, decimal, hexadecimal = start, 0, 0, 0
    while at < end and at < start + 8 and data[at] != _SEMICOLON:
        name = name << 8 | data[at]
        digit = data[at] - _ZERO if data[at] < _ZERO + 10 else (data[at] | 32) - _A + 10
        if 0 <= digit < 16:
            decimal, hexadecimal = decimal * 10 + digit, hexadecimal * 16 + digit
        at += 1
    if start < at < end and data[at] == _SEMICOLON:
        if data[start] == HASH:
            return hexadecimal if data[start + 1] | 32 == _X else decimal, at + 1
        for row in range(len(entities)):
            if entities[row, 0] == name:
                return entities[row, 1], at + 1
    return AMPERSAND, start


@helper
def word_end(chars: Ints, offsets: Ints, at: int) -> int:
    """GPT-4, node.js, AT&T, don't, 1,000, 12:30, C++ and C# are one word each."""
    start = at
    while True:
        while in_word(chars[np.uint64(at)]):
            at += 1
        mark, before, after = chars[at], kind(chars[at - 1]), kind(chars[at + 1])
        if after < LETTER:
            break
        if before == DIGIT and after == DIGIT:
            joins = mark in (DOT, HYPHEN, COLON, SLASH) or (mark == COMMA and offsets[at + 1] - offsets[at] == 1)
        else:
            joins = mark in (DOT, HYPHEN, AMPERSAND, APOSTROPHE)
        if not joins:
            break
        at += 1
    if before == LETTER and mark == PLUS and after < UNSPACED:
        return at + 2 if chars[at + 1] == PLUS else at + 1
    if before == LETTER and mark == HASH and at == start + 1 and after != LETTER:
        return at + 1
    return at


@helper
def ends_in_initial(chars: Ints, start: int, end: int) -> bool:
    """The full stop after U.S. ends no phrase."""
    is_dotted = chars[end] == DOT and end - start > 2 and chars[start + 1] == DOT and chars[end - 2] == DOT
    return bool(is_dotted and kind(chars[end - 1]) == LETTER)


@helper
def without_possessive(chars: Ints, start: int, end: int) -> int:
    return end - 2 if end - start > 2 and chars[end - 2] == APOSTROPHE and chars[end - 1] == _S else end


@helper
def link_end(chars: Ints, offsets: Ints, start: int, end: int) -> int:
    """Where the link or mail address that begins with this word ends; 0 if there is none."""
    mark = chars[end]
    if mark == COLON:
        found = chars[end + 1] == SLASH and chars[end + 2] == SLASH
    elif mark == SLASH and end - start > 3 and kind(chars[end - 1]) == LETTER:
        script = chars[end - 2] == _J and chars[end - 1] == _S
        found = (chars[end - 3] == DOT and not script) or chars[end - 4] == DOT
    elif mark == AT:
        found = False
        at = end + 1
        while in_word(chars[at]) or chars[at] == HYPHEN:
            at += 1
            found = chars[at] == DOT and in_word(chars[at + 1])
    else:
        found = False
    web = chars[start] == _W and chars[start + 1] == _W and chars[start + 2] == _W and chars[start + 3] == DOT
    if not (found or web):
        return 0
    while 32 < chars[end] & POINT < 127 and (offsets[end + 1] - offsets[end] == 1 or chars[end] == AMPERSAND):
        end += 1
    return end


@helper
def markup_end(chars: Ints, at: int, end: int) -> int:
    """Past the @name, [emoticon], :emoji:, <tag>, stray 's or repost tail that begins here, or else this mark."""
    mark, ahead = chars[at], at + 1
    if mark == AT:
        while ahead <= at + _LONGEST_NAME and (kind(chars[ahead]) >= UNSPACED or chars[ahead] == HYPHEN):
            ahead += 1
        return ahead
    if mark == SLASH and chars[ahead] == SLASH:
        return end if chars[at + 2] == AT or (kind(chars[at + 2]) == SPACE and chars[at + 3] == AT) else ahead
    if mark == APOSTROPHE and chars[ahead] == _S and not in_word(chars[at + 2]):
        return at + 2
    if mark == COLON and not in_word(chars[at - 1]):
        while ahead <= at + _LONGEST_SHORTCODE and (_is_ascii_word(chars[ahead]) or chars[ahead] in (HYPHEN, PLUS)):
            ahead += 1
        if ahead > at + 1 and chars[ahead] == COLON and (chars[at - 1] != COLON or not in_word(chars[ahead + 1])):
            return ahead + 1
    elif mark == _OPEN:
        room = _LONGEST_EMOTICON
        while kind(chars[ahead]) >= UNSPACED and room > 0:
            room -= 2 if kind(chars[ahead]) == UNSPACED else 1
            ahead += 1
        if chars[ahead] == _CLOSE:
            return ahead + 1
    elif mark == _LESS and (chars[ahead] in (SLASH, COLON, AT, HASH, _BANG) or kind(chars[ahead]) == LETTER):
        quoted = False
        while ahead < end and chars[ahead] != _LESS and (quoted or kind(chars[ahead]) != UNSPACED):
            if chars[ahead] == _GREATER:
                return ahead + 1
            quoted ^= chars[ahead] == 34
            ahead += 1
    return at + 1
