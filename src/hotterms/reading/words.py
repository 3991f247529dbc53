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
from hotterms.reading.decoding import read_list
from hotterms.reading.raw import encoding_notes
from hotterms.support import han
from hotterms.support.arrays import Flags

_CJK = f"[{han.CHARACTERS}ぁ-ヿ가-힣]"
# jieba's "word frequency tag". A bare number after a Latin word stays, as in "iPhone 15".
_JIEBA_ENTRY = re.compile(rf"(.+?) +\d+ +[a-z]{{1,4}}|(\S*{_CJK}\S*)(?: +\d+| +[a-z]{{1,4}})")
_SEPARATOR = re.compile(r"\s*(?:=>|[,，、=|\t])\s*")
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
            lines, encodings[Path(item).name] = read_list(item)
            entries = (line for line in map(str.strip, lines) if line and not line.startswith("# "))
            yield from map(_without_jieba_fields, entries) if option == "keep" else entries
        elif isinstance(item, str):
            yield from filter(None, [item.strip()])
        elif isinstance(item, re.Pattern) and option == "ignore":
            yield item
        elif isinstance(item, list | tuple | set) and option == "merge":
            yield [str(spelling) for spelling in (sorted(item) if isinstance(item, set) else item)]
        else:
            raise Error("words.bad_entry", name=option, value=item)


def _without_jieba_fields(line: str) -> str:
    match = _JIEBA_ENTRY.fullmatch(line)
    return match[1] or match[2] if match else line


def _checked(pattern: str) -> str:
    try:
        pl.Series([""]).str.contains(pattern)
    except pl.exceptions.PolarsError as error:
        cause = str(error).split("error: ")[-1].splitlines()[0]
        raise Error("words.bad_pattern", pattern=pattern.removeprefix("(?i)"), cause=cause) from None
    return pattern


def _groups(entries: Iterator[Any]) -> tuple[tuple[str, ...], ...]:
    groups: list[list[str]] = []
    for entry in entries:
        spellings = entry
        if isinstance(entry, str):
            spellings = _SEPARATOR.split(entry)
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
