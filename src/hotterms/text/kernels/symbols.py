"""Text becomes symbols: one for each character of Han, kana or Thai, one for each word or number.

A symbol is a 64-bit integer, the same wherever the text is folded:

- `BREAK`, which ends every document and stands for punctuation and markup;
- such a character's folded code point;
- the hash of a word without its endings, with the bit `WORD` set, and `NUMBER` too if it has no letter;
- the negative of one of those, where it is *muted*: part of a date or an amount. No phrase is discovered
  across a muted symbol, but a known phrase is counted there, so users can keep a term such as 618.
"""

import functools
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hotterms.support import buffers
from hotterms.support.arrays import Bytes, Flags, Ints
from hotterms.text import languages
from hotterms.text.kernels import characters, numbers, stemming
from hotterms.text.kernels.characters import DIGIT, LETTER, POINT, SPACE, UNSPACED
from hotterms.text.kernels.hashing import Strings, mix
from hotterms.text.kernels.jit import helper, kernel
from hotterms.text.kernels.scanning import (
    AT,
    DOLLAR,
    DOT,
    HASH,
    HYPHEN,
    PADDING,
    decode,
    ends_in_initial,
    in_word,
    kind,
    link_end,
    markup_end,
    without_possessive,
    word_end,
)
from hotterms.text.languages import zh

BREAK = 0
WORD = 1 << 62
NUMBER = 1 << 61

SENTENCE, LINE, PARAGRAPH = range(1, 4)
LEVEL_BITS = 2

_MIDDLE_DOT, _NEWLINE = map(ord, "·\n")
_FULL_STOPS = tuple(map(ord, "。!?"))
_DAY, _MONTH, _NUMBERED, _ORDINAL = map(ord, (zh.DAY, zh.MONTH, zh.NUMBERED, zh.ORDINAL))
_DATELINE_ENDINGS, _UNIT_ENDINGS = tuple(map(ord, zh.DATELINE_ENDINGS)), tuple(map(ord, zh.UNIT_ENDINGS))
_FIRST_HAN = 0x3000
"""Kana follow; the other unspaced scripts come before."""
_TAG = -1
_LONGEST_DATELINE = 12
_LONGEST_WORD = 64
"""Anything longer is a key or a blob, and breaks as a link does."""


class Symbols(NamedTuple):
    """Document i is `values[bounds[i]:bounds[i + 1]]`, and `sizes[i]` of its symbols add to its `length`."""

    values: Ints
    bounds: Ints
    sizes: Ints
    stops: Ints
    stop_bounds: Ints
    """Where a document's second and later sentences and lines start, as `position << LEVEL_BITS | level`."""
    byte_ranges: Ints
    """If asked for, each symbol's first byte and the byte after its last."""


def fold(strings: Strings, rows: Ints | None = None, *, locate: bool = False) -> Symbols:
    """Fold the strings, or those of `rows`, in that order."""
    symbols, figures = _split(strings, rows, locate)
    _mute(symbols.values, figures, word_list("magnitudes"), word_list("units"), word_list("number_prefixes"))
    return symbols


def fold_terms(terms: Iterable[str]) -> list[tuple[int, ...]]:
    """Each term as the symbols that are looked for; empty for one that is all punctuation."""
    symbols, _ = _split(Strings.of_list(terms), None, False)
    values, bounds = np.abs(symbols.values).tolist(), symbols.bounds.tolist()
    return [tuple(values[start : end - 1]) for start, end in pairwise(bounds)]


@functools.cache
def word_symbols(words: str) -> Ints:
    """The symbols of words and Han characters that are written apart by spaces."""
    return np.array([symbols[0] for symbols in fold_terms(words.split())], np.int64)


@functools.cache
def word_list(*names: str) -> Ints:
    """Some of the languages' lists, as sorted symbols."""
    return np.unique(np.concatenate([word_symbols(languages.words(name)) for name in names]))


def is_listed(symbols: Ints, *names: str) -> Flags:
    words = word_list(*names)
    return np.equal(words.take(np.searchsorted(words, symbols), mode="clip"), symbols)


def _split(strings: Strings, rows: Ints | None, locate: bool) -> tuple[Symbols, Ints]:
    """With the positions of the numbers."""
    starts, ends = strings.offsets[:-1], strings.offsets[1:]
    if rows is not None:
        starts, ends = starts[rows], ends[rows]
    lengths = ends - starts
    room = int(lengths.sum()) + len(lengths)
    values, byte_ranges = buffers.empty("symbols", room), np.empty((room if locate else 0, 2), np.int64)
    bounds, sizes = np.zeros(len(starts) + 1, np.int64), np.empty(len(starts), np.int64)
    scratch = np.zeros((2, int(lengths.max(initial=0)) + PADDING + 1), np.int64)
    stops, stop_bounds = buffers.empty("stops", room // 2), np.zeros(len(starts) + 1, np.int64)
    figures = buffers.empty("numbers", room // 2 + 1)
    tables = characters.table(), characters.entities(), characters.compositions(), stemming.rules()
    parts = values, bounds, sizes, stops, stop_bounds, byte_ranges
    found = _fold(strings.data, starts, ends, *tables, scratch[0], scratch[1], *parts, figures)
    values, stops = buffers.shortened(values, int(bounds[-1])), buffers.shortened(stops, int(stop_bounds[-1]))
    return Symbols(values, bounds, sizes, stops, stop_bounds, byte_ranges), figures[:found]


@kernel
def _fold(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    table: Ints,
    entities: Ints,
    accents: Ints,
    endings: Ints,
    chars: Ints,
    offsets: Ints,
    values: Ints,
    bounds: Ints,
    sizes: Ints,
    stops: Ints,
    stop_bounds: Ints,
    byte_ranges: Ints,
    figures: Ints,
) -> int:
    out, stopped, found = 0, 0, 0
    for row in range(len(starts)):
        end = decode(data, starts[row], ends[row], table, entities, accents, chars, offsets)
        at, size, previous, level = 1, 0, 0, 0
        while at < end:
            entry = chars[np.uint64(at)]
            start = at
            at += 1
            stop, symbol, current = at, entry & POINT, kind(entry)
            if current == UNSPACED:
                # A space parts Han from Han, as in a list of keywords, but not from a word: "B 站".
                apart = previous == UNSPACED and kind(chars[np.uint64(start - 1)]) == SPACE
            elif current == SPACE or _joins(chars, start):
                continue
            elif current >= LETTER or _opens_tag(chars, start):
                first = start if current >= LETTER else at
                at = word_end(chars, offsets, first)
                stop = without_possessive(chars, first, at)
                current = LETTER if first == start else _TAG
                apart = current == _TAG and previous == _TAG
                is_blob = at - first > _LONGEST_WORD or numbers.is_hash(chars, first, at)
                link = link_end(chars, offsets, first, at) or at * is_blob
                if link:
                    at, symbol, apart = link, BREAK, previous != 0
                else:
                    symbol = _word(chars, first if entry == HASH else start, stop, endings)
                    if ends_in_initial(chars, first, at):
                        at = stop = at + 1
            else:
                at, symbol, apart = markup_end(chars, start, end), BREAK, previous != 0
                if entry == _NEWLINE:
                    level = PARAGRAPH if level >= LINE else LINE
                elif entry in _FULL_STOPS or (entry == DOT and kind(chars[at]) == SPACE):
                    level = max(level, SENTENCE)
                elif entry == AT and _is_reply(chars, start):
                    out, size, apart = bounds[row], 0, False
            if apart:
                values[np.uint64(out)] = BREAK
                out += 1
            previous = 0
            if symbol != BREAK:
                if level and out > bounds[row]:
                    stops[stopped] = out << LEVEL_BITS | level
                    stopped += 1
                level = 0
                values[np.uint64(out)], figures[np.uint64(found)] = symbol, out
                found += abs(symbol) & NUMBER > 0
                if len(byte_ranges):
                    byte_ranges[out, 0], byte_ranges[out, 1] = offsets[start], offsets[stop]
                out, size, previous = out + 1, size + length(symbol), current
                # The usual case, in short.
                while previous == UNSPACED and _is_han(chars[np.uint64(at)]) and not len(byte_ranges):
                    values[np.uint64(out)] = chars[np.uint64(at)] & POINT
                    at, out, size = at + 1, out + 1, size + 1
        if previous != 0 or out == bounds[row]:
            values[np.uint64(out)] = BREAK
            out += 1
        bounds[row + 1], sizes[row], stop_bounds[row + 1] = out, size, stopped
    return found


_REPLY = tuple(ord(character) | UNSPACED << characters.KIND_SHIFT for character in zh.REPLY)


@helper
def length(symbol: int) -> bool:
    """Whether a symbol adds to a text's length. Thai and its kin spell with letters, so only one in four does."""
    return symbol != BREAK and not (0 < symbol < _FIRST_HAN and symbol & 3 != 0)


@helper
def _is_han(entry: int) -> bool:
    return _FIRST_HAN <= entry - (UNSPACED << characters.KIND_SHIFT) <= POINT


@helper
def _is_reply(chars: Ints, at: int) -> bool:
    return bool(at == 3 and chars[1] == _REPLY[0] and chars[2] == _REPLY[1])


@helper
def _joins(chars: Ints, at: int) -> bool:
    """The mark in 迈克尔·乔丹 or 歼-20 neither breaks nor counts."""
    return chars[at] in (_MIDDLE_DOT, HYPHEN) and kind(chars[at - 1]) >= UNSPACED and kind(chars[at + 1]) >= UNSPACED


@helper
def _opens_tag(chars: Ints, at: int) -> bool:
    return chars[at] in (DOLLAR, HASH) and kind(chars[at + 1]) == LETTER and not in_word(chars[at - 1])


@helper
def _word(chars: Ints, start: int, end: int, endings: Ints) -> int:
    """GPT-4 and GPT4 are one word, and so are voucher and vouchers. A date or an amount is muted."""
    start += numbers.opens_version(chars, start, end)
    form = numbers.NAME
    if kind(chars[start]) == DIGIT:
        form = numbers.form(chars, start, end)
    elif chars[start] != DOLLAR:
        end = stemming.stem(chars, start, end, endings)
    state = 0
    for at in range(start, end):
        entry = chars[np.uint64(at)]
        if entry != HYPHEN or kind(chars[at - 1]) == kind(chars[at + 1]):
            state = mix(state, entry)
    symbol = state & (NUMBER - 1) | WORD | NUMBER * (form in (numbers.PLAIN, numbers.AMOUNT))
    return -symbol if form >= numbers.AMOUNT else symbol


@kernel
def _mute(values: Ints, figures: Ints, magnitudes: Ints, units: Ints, prefixes: Ints) -> None:
    """Mute each number that has a unit or a month beside it, with those words, and any dateline before it."""
    for at in figures:
        start, end = at, at + 1
        while among(values[end], magnitudes):
            end += 1
        if among(values[end], units) or (values[end] == _NUMBERED and values[at - 1] in (-_MONTH, _ORDINAL)):
            end += 1
        elif 0 < values[end] < NUMBER and values[end + 1] in _UNIT_ENDINGS:
            end += 2
        if among(values[at - 1], prefixes):
            start -= 1
        if abs(values[end - 1]) == _DAY and values[end] in _DATELINE_ENDINGS:
            end += 1
            while values[start - 1] != BREAK and start > at - _LONGEST_DATELINE:
                start -= 1
        if end - start > 1:
            for inside in range(start, end):
                values[inside] = -abs(values[inside])


@helper
def among(symbol: int, symbols: Ints) -> bool:
    found = 0
    for at in range(len(symbols)):  # To the end, which lets the processor compare several at once.
        found |= symbols[at] == symbol
    return found > 0
