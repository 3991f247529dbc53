"""Users' own knowledge: what to ignore, what to keep whole, and which spellings are one."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Note
from hotterms.options import Options, WordList, path_or_entry
from hotterms.reading.decoding import read_lines
from hotterms.reading.raw import encoding_notes
from hotterms.support import han
from hotterms.support.arrays import Flags

_CJK = f"[{han.CHARACTERS}ぁ-ヿ가-힣]"
# A line of a jieba dictionary is "word frequency tag", of which the last two may be missing.
_JIEBA_LINE = re.compile(r"(?P<word>.+?)(?P<frequency>\s+[0-9]+)?(?:\s+(?P<tag>[a-z]{1,5}))?")
_JIEBA_TAGS = re.compile("n|n[grstwz]|nrt|nrfg|v[dgin]|eng")
_AMBIGUOUS_TAGS = re.compile("[a-z]|a[dgn]|[dmrtz]g|mq|u[dgjlvz]")
"""These also end terms, as in "vitamin c"."""
_SEPARATOR = r"=>|[,，、=|\t]"
_CJK_WORDS = re.compile(rf"\S*{_CJK}\S*(\s+\S+)+")


@dataclass(frozen=True)
class Words:
    ignore: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    merge: tuple[tuple[str, ...], ...] = ()
    """Groups that share no spelling. Each is shown as its first."""
    notes: tuple[Note, ...] = field(default=(), compare=False)
    """They name the files that are not in UTF-8."""

    @classmethod
    def of(cls, options: Options) -> "Words":
        ignore, patterns = [], []
        encodings: dict[str, str] = {}
        for entry in _entries(options.ignore, "ignore", encodings):
            if isinstance(entry, re.Pattern):
                patterns.append(_checked("(?i)" * bool(entry.flags & re.IGNORECASE) + entry.pattern))
            elif len(entry) > 2 and entry[0] == entry[-1] == "/":
                patterns.append(_checked("(?i)" + entry[1:-1]))
            else:
                ignore.append(entry)
        keep = tuple(_entries(options.keep, "keep", encodings))
        merge = _groups(_entries(options.merge, "merge", encodings))
        return cls(tuple(ignore), tuple(patterns), keep, merge, tuple(encoding_notes(encodings.items())))

    def match_patterns(self, terms: pl.Series) -> Flags:
        found = np.zeros(len(terms), bool)
        for pattern in self.patterns:
            found |= terms.str.contains(pattern).to_numpy()
        return found


def _entries(words: WordList | None, option: str, encodings: dict[str, str]) -> Iterator[Any]:
    """The entries of a list, with files read and their `encodings` noted.

    Inside a list only a path object is a file, never a string.
    """
    if words is None:
        return
    items: Any = words
    if isinstance(words, str):
        items = [path_or_entry(words)]
    elif isinstance(words, os.PathLike | re.Pattern) or not hasattr(words, "__iter__"):
        items = [words]
    elif isinstance(words, Mapping):
        items = [[to, key] if isinstance(to, str) else [key, *to] for key, to in words.items()]
    for item in items:
        if isinstance(item, os.PathLike):
            lines, encodings[Path(item).name] = read_lines(item)
            entries = [line for line in map(str.strip, lines) if line and not line.startswith("# ")]
            yield from _without_jieba_fields(entries) if option == "keep" else entries
        elif isinstance(item, str):
            yield from filter(None, [item.strip()])
        elif isinstance(item, re.Pattern) and option == "ignore":
            yield item
        elif isinstance(item, list | tuple | set) and option == "merge":
            yield [str(spelling) for spelling in (sorted(item) if isinstance(item, set) else item)]
        else:
            raise Error("words.bad_entry", name=option, value=item)


def _without_jieba_fields(lines: list[str]) -> list[str]:
    """The words of a jieba dictionary, or a plain list as it is. "C++ 3" is like "iPhone 15", so the file decides."""
    entries = [match for match in map(_JIEBA_LINE.fullmatch, lines) if match]
    with_fields = [entry for entry in entries if _may_have_fields(entry)]
    has_tags = any(_has_tag(entry) for entry in with_fields)
    all_have_fields = len(with_fields) == len(entries)
    all_like_products = all(re.search("[A-Za-z0-9]$", entry["word"]) for entry in with_fields)
    is_dictionary = has_tags or (all_have_fields and not all_like_products)
    words = {entry[0]: entry["word"] for entry in with_fields if is_dictionary or _is_cjk_word(entry["word"])}
    return [words.get(line, line) for line in lines]


def _may_have_fields(entry: re.Match[str]) -> bool:
    if not entry["tag"]:
        return bool(entry["frequency"])
    is_known = _JIEBA_TAGS.fullmatch(entry["tag"]) or _AMBIGUOUS_TAGS.fullmatch(entry["tag"])
    return bool(is_known or entry["frequency"]) or _is_cjk_word(entry["word"])


def _has_tag(entry: re.Match[str]) -> bool:
    tag = entry["tag"] or ""
    return bool(_JIEBA_TAGS.fullmatch(tag) or (entry["frequency"] and _AMBIGUOUS_TAGS.fullmatch(tag)))


def _is_cjk_word(text: str) -> bool:
    return bool(re.fullmatch(rf"\S*{_CJK}\S*", text))


def _checked(pattern: str) -> str:
    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.PolarsError as error:
        cause = str(error).split("error: ")[-1].splitlines()[0]
        raise Error("words.bad_pattern", pattern=pattern.removeprefix("(?i)"), cause=cause) from None
    return pattern


def split_terms(line: str, separator: str = _SEPARATOR) -> list[str]:
    """A term that holds a separator is quoted as in CSV. Around any other, quotation marks are part of the term."""
    terms = []
    for inside, plain, after in re.findall(rf'(?s)(?: *"((?:[^"]|"")+)" *|(.*?))({separator}|$)', line):
        unquoted = inside.replace('""', '"') if re.search(_SEPARATOR, inside) else f'"{inside}"'
        terms.append(unquoted if inside else plain.strip())
        if not after:
            break
    return terms


def quoted(term: str) -> str:
    """As `split_terms` reads it."""
    return '"{}"'.format(term.replace('"', '""')) if re.search(_SEPARATOR, term) else term


def _groups(entries: Iterator[Any]) -> tuple[tuple[str, ...], ...]:
    groups: list[list[str]] = []
    for entry in entries:
        spellings = entry
        if isinstance(entry, str):
            spellings = split_terms(entry)
            if len(spellings) == 1 and _CJK_WORDS.fullmatch(entry):
                spellings = entry.split()
            if len(spellings) == 1:
                raise Error("words.lone_spelling", entry=entry)
        groups.append([spelling.strip() for spelling in spellings if spelling.strip()])
    return join_overlapping(groups)


def join_overlapping(groups: list[list[Any]]) -> tuple[tuple[Any, ...], ...]:
    """A=B and B=C make one group, which begins as the earliest of them does."""
    joined: list[dict[Any, None]] = []
    home: dict[Any, int] = {}
    for group in groups:
        first, *others = sorted({home[member] for member in group if member in home}) or [len(joined)]
        joined.append({})
        for other in others:
            joined[first] |= joined[other]
            joined[other] = {}
        joined[first] |= dict.fromkeys(group)
        home |= dict.fromkeys(joined[first], first)
    return tuple(tuple(group) for group in joined if group)
