"""Rows become documents with voices: copies count once, and so does each author."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from hotterms.model.findings import LARGEST_GROUPS, Copies, Span
from hotterms.support.arrays import Flags, Ints
from hotterms.text.cleaning import blank_notices, cleaned
from hotterms.text.kernels.copies import RUN, SHORTEST_COPY, find_originals
from hotterms.text.kernels.hashing import Strings, add_up
from hotterms.text.kernels.symbols import Symbols, fold

_QUOTED = 200
_RETWEET = "RT @"


class Folded:
    """A frame of rows, cleaned and folded."""

    def __init__(self, frame: pl.DataFrame, *, quotable: bool = True) -> None:
        self.frame = frame.select(name for name in ("text", "id") if quotable and name in frame)
        """The documents as they were written, for examples."""
        self.text = Strings.of(cleaned(frame["text"]))
        self.symbols: Symbols = fold(self.text)
        blank_notices(self.symbols)
        self._retweets: Flags = frame["text"].str.starts_with(_RETWEET).to_numpy()
        self.times: Ints = frame["time"].to_physical().to_numpy()
        nobody, once = (np.broadcast_to(np.int64(value), len(frame)) for value in (0, 1))
        self.authors = Strings.of(frame["author"]).fingerprints() if "author" in frame else nobody
        self.counts: Ints = frame["count"].to_numpy() if "count" in frame else once

    @cached_property
    def fingerprints(self) -> Ints:
        return self.text.fingerprints()

    def may_be_copy(self, rows: Ints) -> Flags:
        """Many people do type the same few words, but nobody types a retweet."""
        return self.symbols.sizes[rows] >= np.where(self._retweets[rows], RUN, SHORTEST_COPY)

    def precedence(self, rows: Ints) -> tuple[Ints, Ints]:
        """What decides which document is first, blind to the order of rows: its time, then a hash."""
        return self.times[rows], self.text.fingerprints(rows) + self.authors[rows]

    @property
    def nbytes(self) -> int:
        return 2 * self.text.data.nbytes + self.symbols.values.nbytes + 64 * len(self.times)


@dataclass(frozen=True)
class Merged:
    """The rows of one period that went into others."""

    rows: Ints
    originals: Ints
    """For each of `rows`, the row that it copies; itself, for the repeats that its `count` stands for."""
    counts: Ints


@dataclass(frozen=True)
class Documents:
    """The documents of one period that are no copies, with each author's together."""

    folded: Folded
    rows: Ints
    voice: Ints
    """A number for each document's voice, equal for neighbours by one author."""
    voice_weights: Ints
    """What that voice counts: 1 for an author, else the document's weight."""
    weights: Ints
    """How many identical documents each stands for."""

    @cached_property
    def voices(self) -> int:
        return int(self.voice_weights[np.flatnonzero(np.diff(self.voice, prepend=-1))].sum())

    @property
    def symbols(self) -> int:
        return int(self.folded.symbols.sizes[self.rows] @ self.weights)

    @cached_property
    def distinct(self) -> "Documents":
        """Identical texts as one, with their weights added up, for steps that don't count voices."""
        _, firsts, weights = add_up(self.folded.fingerprints[self.rows], self.weights)
        return Documents(self.folded, self.rows[firsts], np.arange(len(firsts)), weights, weights)

    def split(self, pieces: int) -> list["Documents"]:
        """Pieces of about equal size that share no voice, so that their counts add up."""
        sizes = np.cumsum(self.folded.symbols.sizes[self.rows])
        inner = self.voice[np.searchsorted(sizes, np.arange(1, pieces) * sizes[-1] // pieces)]
        cuts = [0, *np.searchsorted(self.voice, inner).tolist(), len(self.rows)]
        names = ("rows", "voice", "voice_weights", "weights")
        return [
            replace(self, **{name: getattr(self, name)[start:end] for name in names}) for start, end in pairwise(cuts)
        ]


def with_voices(folded: Folded, rows: Ints, *, copies: bool) -> Documents:
    """The documents of `rows`, from which copies have been taken out if `copies`."""
    authors = folded.authors[rows]
    voice = np.arange(len(rows))
    if authors.any():
        order = np.argsort(authors)
        rows, authors = rows[order], authors[order]
        voice[1:] = np.cumsum((authors[1:] != authors[:-1]) | (authors[1:] == 0))
    weights = np.where(folded.may_be_copy(rows), 1, folded.counts[rows]) if copies else folded.counts[rows]
    return Documents(folded, rows, voice, np.where(authors == 0, weights, 1), weights)


def merge_copies(folded: Folded, rows: Ints) -> tuple[Ints, Merged]:
    """The rows of one period that stay, and those that are merged."""
    may_be_copy = folded.may_be_copy(rows)
    suspects = originals = rows[may_be_copy]
    if len(suspects) > 1:
        times, hashes = folded.precedence(suspects)
        order = np.argsort(hashes)
        suspects = suspects[order[np.argsort(times[order], kind="stable")]]
        originals = suspects[find_originals(folded.symbols, suspects)]
    stays = originals == suspects
    counts = merged_counts(folded, suspects, stays)
    gone = np.flatnonzero(counts)
    return np.concatenate([rows[~may_be_copy], suspects[stays]]), Merged(suspects[gone], originals[gone], counts[gone])


def merged_counts(folded: Folded, suspects: Ints, stays: Flags) -> Ints:
    """How many rows each document that may be a copy loses: all if it is one, else all but one."""
    return folded.counts[suspects] - stays


def largest_first(sizes: Ints, fingerprints: Ints) -> Ints:
    """The places of the groups of copies that one period names, from their sizes and their originals."""
    return np.lexsort((fingerprints, -sizes))[:LARGEST_GROUPS]


def largest_groups(folded: Folded, merged: Merged, period: Span) -> list[Copies]:
    if not len(merged.rows):
        return []
    originals, groups = np.unique(merged.originals, return_inverse=True)
    sizes = np.bincount(groups, merged.counts).astype(np.int64)
    found = []
    for group in largest_first(sizes, folded.text.fingerprints(originals)):
        authors = folded.authors[np.append(merged.rows[groups == group], originals[group])]
        text = quote(folded.text.decode(originals[group]))
        found.append(Copies(text, int(sizes[group]), len(set(authors.tolist()) - {0}), period))
    return found


def quote(text: str) -> str:
    return text if len(text) <= _QUOTED else text[:_QUOTED] + "…"
