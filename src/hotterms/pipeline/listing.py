"""What the steps for text and those for a term log both give back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Protocol

from hotterms.model.findings import Cooled, Copies, Fate, Group, Row, Span
from hotterms.reading.words import Words
from hotterms.scoring.figures import Figures, Label
from hotterms.support.arrays import Ints
from hotterms.tables.plans import Plan


@dataclass
class Listing:
    """One group's list."""

    figures: Figures
    rows: list[Row]
    merged: int = 0
    copies: list[Copies] = field(default_factory=list)
    unlikely: int = 0
    """Stories that were left out for their low confidence."""
    cooled: list[Cooled] = field(default_factory=list)


Lists = dict[Group, Listing | None]
"""A list for each group that has rows in the window; None for one that has no history."""


class Series(NamedTuple):
    """One group's counts of given terms, with a row for each span and a column for each term."""

    counts: Ints
    voices: Ints


@dataclass
class Trace:
    """What is found out about one term for its explanation."""

    listing: Listing
    label: Label
    counts: Ints
    """In each of the plan's spans."""
    fate: Fate
    merged: int = 0
    copies: list[Copies] = field(default_factory=list)


class Lister(Protocol):
    """Makes the lists of a text or of a term log."""

    words: Words

    def prepare(self, plans: Sequence[Plan]) -> None:
        """These plans come next, so work that they share can be done once."""

    def lists(self, plan: Plan) -> Lists: ...

    def lists_at_once(self, plans: Sequence[Plan]) -> list[Lists]:
        """Those of a few plans, in one pass over the spans that they share. It needs no `prepare`."""

    def contrasts(self, plan: Plan) -> Lists:
        """Each side's list in the window, with the other side in place of the plan's one period."""

    def count(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Series]:
        """Count these terms as a list does, in each group that has rows in any of the spans."""

    def count_own(self, terms: Mapping[Group, Sequence[str]], spans: Sequence[Span]) -> dict[Group, Series]:
        """The same for each group's own terms. To count all in each would cost groups times terms."""

    def count_any(self, terms: Sequence[str], spans: Sequence[Span]) -> dict[Group, Ints]:
        """In each span, the count that these terms would have if they were merged."""

    def first_seen(self, terms: Sequence[str], span: Span) -> dict[Group, dict[str, datetime]]:
        """The time of each term's first row in the span. What is never seen is left out."""

    def trace(self, plan: Plan, term: str) -> dict[Group, Trace | None]:
        """Make the lists, and follow one term through each."""


def count_row(lister: Lister, row: Row, spans: Sequence[Span]) -> list[int]:
    """The count of a row's term in each span, in the row's group."""
    series = lister.count([row.term], spans).get(row.group)
    return series.counts[:, 0].tolist() if series else [0] * len(spans)
