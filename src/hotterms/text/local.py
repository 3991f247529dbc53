"""The documents of a table on this machine."""

import functools
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import pairwise

import numpy as np
import polars as pl

from hotterms.model.findings import Copies, Group, Span
from hotterms.model.messages import Message
from hotterms.support import progress
from hotterms.support.arrays import Ints
from hotterms.support.buffers import Recycler
from hotterms.support.cache import Cache
from hotterms.support.threads import CORES, in_threads
from hotterms.tables.table import Table, earliest, identity, in_order
from hotterms.tables.zones import microseconds
from hotterms.text.corpus import Counted, P, Tries, trie_for
from hotterms.text.documents import Documents, Folded, Merged, largest_groups, merge_copies, with_voices
from hotterms.text.kernels import boilerplate, matching, mining
from hotterms.text.kernels.matching import Trie
from hotterms.text.recounting import Recounter, Wanted, cached_bytes, symbols_only
from hotterms.text.terms.mentions import first_mentions, holding

_BLOCK_ROWS = 40_000
"""Neighbouring periods are folded together up to this size."""
_PIECE_SYMBOLS, _THREAD_ROWS = 100_000, 10_000
"""Less than this is not worth a thread."""
_ROWS_AT_ONCE = 4_000_000
"""Bounds the memory that threads take together."""


@dataclass(frozen=True)
class Period:
    """One group's rows in one span."""

    documents: Documents
    merged: Merged | None
    merged_rows: int
    copies: list[Copies]
    recounter: Recounter | None = None
    """In a cache, where the documents have nothing but their symbols."""


class LocalWindow:
    def __init__(self, documents: Documents) -> None:
        self.voices, self.symbols = documents.voices, documents.symbols
        self.documents = int(documents.weights.sum())
        pieces = min(CORES, self.symbols // _PIECE_SYMBOLS)
        self._pieces = documents.split(pieces) if pieces > 1 else [documents]

    def mine(self, floor: float) -> mining.Phrases:
        return mining.mine(self._pieces, floor)

    def gather(self, step: Callable[[Documents], P]) -> P:
        return functools.reduce(lambda a, b: a.merge(b), in_threads(step, self._pieces))


class LocalCorpus:
    """Holds the window, and passes over the history a block at a time, unless a cache keeps it."""

    def __init__(self, table: Table, cache: Cache | None, *, copies: bool) -> None:
        self._table, self._cache, self._copies = table, cache, copies
        self._held: dict[Span, dict[Group, Period]] = {}
        self._windows: dict[Span, dict[Group, Period]] = {}

    def threads(self, window: Span) -> int:
        return CORES if _THREAD_ROWS < self._rows_in([window]) <= _ROWS_AT_ONCE // 2 else 1

    def windows(self, window: Span) -> dict[Group, LocalWindow]:
        return {group: LocalWindow(period.documents) for group, period in self._periods(window).items()}

    def _periods(self, span: Span) -> dict[Group, Period]:
        """With their text, which a cache does not keep."""
        if span in self._held and not self._cache:
            return self._held[span]
        if span not in self._windows:
            self._windows.update(self._fold([span], None))
        return self._windows[span]

    def prepare(self, spans: Sequence[Span], *, often: bool) -> None:
        self._windows = {}
        self._held = self._load(spans) if often else {}

    def count(self, tries: Tries, spans: Sequence[Span]) -> dict[Group, Counted]:
        counted: dict[Group, Counted] = {}
        index = {span: i for i, span in enumerate(spans)}

        windows = [self._windows[span] for span in spans if span in self._windows]

        @functools.cache
        def wanted(group: Group) -> Wanted:
            trie = trie_for(tries, group)
            assert trie is not None
            return Wanted(trie, [window[group].documents for window in windows if group in window])

        def count_span(span: Span, periods: dict[Group, Period]) -> None:
            for group, period in periods.items():
                if (trie := trie_for(tries, group)) is not None:
                    totals = counted.get(group) or counted.setdefault(group, Counted.empty(len(spans), trie.terms))
                    i = index[span]
                    kept = period.recounter
                    totals.counts[i] = kept.count(wanted(group)) if kept else matching.count(period.documents, trie)
                    totals.voices[i], totals.merged[i] = period.documents.voices, period.merged_rows
                    totals.copies.extend(period.copies)

        self._visit(spans, count_span, None if self._cache else Recycler())
        return counted

    def copies_with(self, trie: Trie, span: Span) -> dict[Group, tuple[int, list[Copies]]]:
        found = {}
        for group, period in self._periods(span).items():
            if merged := period.merged:
                folded = period.documents.folded
                mine = holding(folded, merged.rows, trie)
                merged = Merged(merged.rows[mine], merged.originals[mine], merged.counts[mine])
                found[group] = int(merged.counts.sum()), largest_groups(folded, merged, span)
        return found

    def first_seen(self, trie: Trie, span: Span) -> dict[Group, dict[int, datetime]]:
        found = (first_mentions(rows, trie) for rows in in_order(self._table, span))
        return earliest(found, None if "by" in self._table.reading.columns else trie.terms)

    def _load(self, spans: Sequence[Span]) -> dict[Span, dict[Group, Period]]:
        loaded: dict[Span, dict[Group, Period]] = {}
        self._visit(spans, loaded.__setitem__)
        return loaded

    def _visit(
        self, spans: Sequence[Span], use: Callable[[Span, dict[Group, Period]], None], recycler: Recycler | None = None
    ) -> None:
        """Call `use` with each span's periods, from several threads where that pays.

        With a `recycler`, `use` keeps nothing, and the periods have no more than counting needs.
        """
        ready = {span: periods for span in spans if (periods := self._ready(span)) is not None}
        blocks = list(self._blocks(sorted(span for span in spans if span not in ready)))

        def work(block: list[Span]) -> None:
            if block[0] in ready:
                return use(block[0], ready[block[0]])
            progress.say(Message("text.counting", start=block[0].start))
            with recycler.in_use() if recycler else nullcontext():
                for span, periods in self._fold(block, self._cache, quotable=not recycler):
                    use(span, periods)

        rows = sum(len(each.documents.rows) for periods in ready.values() for each in periods.values())
        largest = max((self._rows_in(block) for block in blocks), default=0)
        most = min(CORES, max(2, _ROWS_AT_ONCE // (largest + 1))) if len(blocks) > 1 or rows > _BLOCK_ROWS else 1
        in_threads(work, [*blocks, *([span] for span in ready)], most=most)

    def _rows_in(self, spans: Sequence[Span]) -> int:
        """At most how many rows there are from the first of these spans to the last."""
        first, last = spans[0].start.date(), (spans[-1].end - timedelta.resolution).date()
        return self._table.calendar.rows_between(first, last)

    def _key(self, span: Span) -> Hashable:
        return identity(self._table, span), self._copies

    def _ready(self, span: Span) -> dict[Group, Period] | None:
        periods = self._windows.get(span, self._held.get(span))
        return self._cache.get(self._key(span)) if periods is None and self._cache else periods

    def _blocks(self, spans: list[Span]) -> Iterator[list[Span]]:
        block: list[Span] = []
        for span in spans:
            if block and span.start >= block[0].end and self._rows_in([block[0], span]) > _BLOCK_ROWS:
                yield block
                block = []
            block.append(span)
        if block:
            yield block

    def _fold(
        self, block: list[Span], cache: Cache | None, *, quotable: bool = True
    ) -> Iterator[tuple[Span, dict[Group, Period]]]:
        frame = self._table.between(Span(block[0].start, max(span.end for span in block)))
        folded = Folded(frame, quotable=quotable)
        names: list[Group] = [None]
        if "group" in frame.columns:
            names = frame["group"].unique().sort().to_list()
            codes = frame["group"].rank("dense").to_numpy() - 1
        shared = frame if any(later.start < span.end for span, later in pairwise(block)) else None
        del frame
        order = np.argsort(folded.times) if len(block) > 1 else np.arange(len(folded.times))
        limits = np.array([[microseconds(moment) for moment in span] for span in block])
        cuts = np.searchsorted(folded.times[order], limits).tolist() if len(block) > 1 else [(0, len(order))]
        for span, (start, end) in zip(block, cuts, strict=True):
            rows = order[start:end]
            members = {names[0]: rows} if len(rows) else {}
            if len(names) > 1 and len(rows):
                rows = rows[np.argsort(codes[rows])]
                parts = np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1)
                members = {names[codes[part[0]]]: part for part in parts}
            periods = {group: self._period(folded, part, span, shared) for group, part in members.items()}
            if cache:
                periods = {group: _for_cache(period) for group, period in periods.items()}
                cache.put(self._key(span), periods, 500 + cached_bytes(folded) * len(rows) // max(len(order), 1))
            yield span, periods

    def _period(self, folded: Folded, rows: Ints, span: Span, shared: pl.DataFrame | None) -> Period:
        """`shared` is the frame, if other spans have some of these rows and may need them as they are."""
        if not self._copies:
            return Period(with_voices(folded, rows, copies=False), None, 0, [])
        segments = boilerplate.segments(folded.symbols, rows)
        if (marked := boilerplate.boilerplate(folded.symbols, segments, boilerplate.shared(segments))).any():
            if shared is not None:
                return self._period(Folded(shared[rows]), np.arange(len(rows)), span, None)
            boilerplate.blank(folded.symbols, segments, marked)
        rows, merged = merge_copies(folded, rows)
        documents = with_voices(folded, rows, copies=True)
        return Period(documents, merged, int(merged.counts.sum()), largest_groups(folded, merged, span))


def _for_cache(period: Period) -> Period:
    documents = replace(period.documents, folded=symbols_only(period.documents.folded))
    return replace(period, documents=documents, merged=None, recounter=Recounter(documents))
