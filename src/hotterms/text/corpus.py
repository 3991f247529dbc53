"""What the pipeline asks of the documents, wherever they are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, Self, TypeVar

import numpy as np

from hotterms.model.findings import Copies, Group, Span
from hotterms.support.arrays import Ints
from hotterms.text.documents import Documents
from hotterms.text.kernels import mining
from hotterms.text.kernels.matching import Trie


class Partial(Protocol):
    """What a step finds in one piece of a window. Partials merge in any order, so the cut does not matter."""

    def merge(self, other: Self) -> Self: ...


P = TypeVar("P", bound=Partial)

Tries = Mapping[Group, Trie] | Trie
"""The terms to count: each group's own, or the same in all groups."""


def trie_for(tries: Tries, group: Group) -> Trie | None:
    return tries if isinstance(tries, Trie) else tries.get(group)


class Window(Protocol):
    """One group's documents in one span."""

    voices: int
    documents: int
    symbols: int

    def mine(self, floor: float) -> mining.Phrases:
        """The phrases with at least `floor` voices."""

    def gather(self, step: Callable[[Documents], P]) -> P:
        """Run a step on every piece, and merge what it gives."""


@dataclass
class Counted:
    """One group's figures, with a row for each span."""

    counts: Ints
    voices: Ints
    merged: Ints
    copies: list[Copies]

    @classmethod
    def empty(cls, spans: int, terms: int) -> "Counted":
        return cls(np.zeros((spans, terms), np.int64), np.zeros(spans, np.int64), np.zeros(spans, np.int64), [])


class Corpus(Protocol):
    def prepare(self, spans: Sequence[Span], *, often: bool) -> None:
        """These spans are asked for next: once, or `often`, which makes them worth keeping ready."""

    def threads(self, window: Span) -> int:
        """How many windows of this size are best worked on at once."""

    def windows(self, window: Span) -> Mapping[Group, Window]:
        """The groups that have rows in the span."""

    def count(self, tries: Tries, spans: Sequence[Span]) -> Mapping[Group, Counted]:
        """Count terms in each span, for the groups that have rows in any."""

    def copies_with(self, trie: Trie, span: Span) -> Mapping[Group, tuple[int, list[Copies]]]:
        """How many rows that hold a term were merged as copies, and the largest groups among them."""

    def first_seen(self, trie: Trie, span: Span) -> Mapping[Group, Mapping[int, datetime]]:
        """The time of the first row in the span, copy or not, that holds each term."""
