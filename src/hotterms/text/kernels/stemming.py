"""Takes the endings off a word, so that its forms are one symbol. The languages' modules list the endings."""

import functools

import numpy as np

from hotterms.support.arrays import Ints
from hotterms.text.kernels import characters
from hotterms.text.kernels.jit import helper
from hotterms.text.languages import LANGUAGES

_BUCKETS, _LONGEST = 4096, 10
_WRITTEN, _REPLACEMENT, _STEM, _FINAL, _LETTERS = range(5)
"""A rule holds two lengths, its shortest stem (-1 for none at all) and its flag, and then the letters of both."""
_RULE = _LETTERS + 2 * _LONGEST


@functools.cache
def rules() -> Ints:
    """For each bucket of last letters, where its rules start; and then the rules, the longest ending first."""
    table, found = characters.table(), []
    for ending in (ending for language in LANGUAGES for ending in language.endings):
        written, replacement = ([table.item(ord(letter)) for letter in text] for text in ending[:2])
        stem = -1 if ending.shortest_stem is None else ending.shortest_stem
        letters = [*written[::-1], *[0] * (_LONGEST - len(written)), *replacement, *[0] * (_LONGEST - len(replacement))]
        found.append([len(written), len(replacement), stem, ending.final, *letters])
    found.sort(key=lambda rule: (_bucket(*rule[_LETTERS : _LETTERS + 2]), -rule[_WRITTEN]))
    firsts = np.searchsorted([_bucket(*rule[_LETTERS : _LETTERS + 2]) for rule in found], np.arange(_BUCKETS + 1))
    return np.append(_BUCKETS + 1 + _RULE * firsts, found)


@helper
def _bucket(last: int, before: int) -> int:
    """Of an ending's last two letters. An ending of one letter has 0 before it."""
    return (last * 37 + before) & _BUCKETS - 1


@helper
def stem(chars: Ints, start: int, end: int, rules: Ints) -> int:
    """Rewrite the word's end in place, and return where it now is. No replacement is longer than its ending."""
    while True:
        rule = _find(chars, start, end, rules, _bucket(chars[np.uint64(end - 1)], chars[np.uint64(end - 2)]))
        rule = rule or _find(chars, start, end, rules, _bucket(chars[np.uint64(end - 1)], 0))
        if not rule:
            return end
        end -= rules[rule + _WRITTEN]
        for at in range(rules[rule + _REPLACEMENT]):
            chars[end] = rules[rule + _LETTERS + _LONGEST + at]
            end += 1
        if rules[rule + _FINAL]:
            return end


@helper
def _find(chars: Ints, start: int, end: int, rules: Ints, bucket: int) -> int:
    """Where the bucket's first rule stands that applies; 0 if none does."""
    rule, last = rules[np.uint64(bucket)], rules[np.uint64(bucket + 1)]
    while rule < last and not _applies(chars, start, end, rules, rule):
        rule += _RULE
    return int(rule * (rule < last))


@helper
def _applies(chars: Ints, start: int, end: int, rules: Ints, rule: int) -> bool:
    length, shortest = rules[np.uint64(rule + _WRITTEN)], rules[np.uint64(rule + _STEM)]
    if end - start - length < max(shortest, 0) or (shortest < 0 and end - start != length):
        return False
    for back in range(length):  # noqa: SIM110 (Numba has no generators)
        if chars[np.uint64(end - 1 - back)] != rules[np.uint64(rule + _LETTERS + back)]:
            return False
    return True
