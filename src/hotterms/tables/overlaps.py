"""Rows that several sources share count once, whether the sources are ranked together or added to a store in turn.

Each source is compared with all the rows before it. Rows that resemble none of those pass at once. The others wait
until the source's end, when all its rows have had their say in whether it is an export of the same data.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import ALWAYS, Span
from hotterms.reading import Input
from hotterms.tables import fingerprints
from hotterms.tables.fingerprints import ENTRY, IdMatches, among, key, with_known_id
from hotterms.tables.spill import RowBuffer

KNOWN = "known"
"""A batch with this column is an earlier state of its own source, and is neither passed on nor compared with it."""

_ROW = "row:"
_DAY, _TICK = timedelta(days=1), timedelta.resolution
_SMALL_ROWS, _PIECE_ROWS = 50_000, 1 << 20
_WITH_IDS = 0.9
"""The share of the rows that are alike that must have ids on both sides, for the ids to decide."""
_NEGLIGIBLE = 0.01
"""The share of rows up to which an overlap is taken for chance, such as the second in which a log was rotated."""


class _Buffer:
    """Rows by time. Small frames are joined, so that thousands of small files are quick to search."""

    def __init__(self) -> None:
        self._large = RowBuffer()
        self._small: pl.DataFrame | None = None

    def add(self, rows: pl.DataFrame) -> None:
        if self._small is None:
            self._small = rows.clear()
            self._large.add(self._small)
        self._small = pl.concat([self._small, rows], rechunk=len(rows) < _SMALL_ROWS)
        if len(self._small) >= _SMALL_ROWS:
            self._large.add(self._small)
            self._small = rows.clear()

    def between(self, span: Span) -> pl.DataFrame:
        assert self._small is not None
        small, large = self._small.filter(_within(span)), self._large.between(span)
        return pl.concat([large, small]) if len(large) else small


class _Verdict(NamedTuple):
    """Which of a source's rows are repeats."""

    by_id: bool = False
    """Those with an earlier id."""
    same: Span | None = None
    """In this span, those that are like earlier rows."""
    ids_differ: bool = False
    """But none with a new id, however like another it is."""
    certain: pl.DataFrame | None = None
    """And these entries: a text that one author wrote at one moment."""


class Overlaps:
    def __init__(self, mode: str | None, stored: Callable[[Span], Iterable[pl.DataFrame]] = lambda _: ()) -> None:
        """`mode` is the option `overlap`. `stored` gives a store's rows whose instants are in a span."""
        self.repeats = 0
        self._mode, self._stored = mode, stored
        self._loaded: Span | None = None
        self._seen = _Buffer()
        """Fingerprints with the number of their `source`: 0 for the store, and negated for `KNOWN` rows."""
        self._spans: list[Span] = []
        """Where earlier sources have rows."""
        self._source = 0
        self._checksums: set[int] = set()

    def new_rows(
        self, source: Input, *, last: bool = False, by_id_only: bool = False, known: bool = False
    ) -> Iterator[pl.DataFrame]:
        """The source's rows that no earlier one has. A `known` source came before, and may have lost rows since."""
        if self._mode == "add" and not known:
            yield from (batch for batch in source.batches if KNOWN not in batch.columns)
            return
        self._source += 1
        incoming = _Incoming(source, by_id_only and self._mode is None, known)
        for batch in filter(len, source.batches):
            if KNOWN in batch.columns:
                self._remember(incoming.fingerprint(batch), -self._source)
                continue
            incoming.spans.append(span := _span_of(fingerprints.instants(batch)))
            earlier = self._earlier(span)
            if earlier is not None or not last:
                batch, prints = incoming.hold_back(batch, earlier)
                self._remember(prints, self._source)
            yield batch
        if incoming.columns:
            yield from self._release(incoming)
        self._spans += incoming.spans
        self._checksums.add(incoming.checksum)

    def _release(self, incoming: "_Incoming") -> Iterator[pl.DataFrame]:
        verdict = self._judge(incoming)
        finds_repeats = verdict.by_id or verdict.same or verdict.certain is not None
        for piece in incoming.pieces():
            rows = incoming.held.between(piece)
            if finds_repeats and (earlier := self._earlier(piece)) is not None:
                counts = _new_counts(rows, earlier, verdict)
                self.repeats += int((counts == 0).sum())
                rows = rows.with_columns(count=counts).filter(counts > 0)
            self._remember(rows.select(fingerprints.COLUMNS), self._source)
            yield rows.select(pl.col(name if name == "count" else _ROW + name).alias(name) for name in incoming.columns)

    def _judge(self, incoming: "_Incoming") -> _Verdict:
        pieces = incoming.pieces()
        ours = _hull(incoming.spans)
        theirs = _hull([_span_of(rows["time"]) for rows in map(self._earlier, pieces) if rows is not None])
        common = Span(max(ours.start, theirs.start), min(ours.end, theirs.end) - _TICK)
        ids, sums, certain = IdMatches(), [], []
        for piece in pieces:
            if (earlier := self._earlier(piece)) is not None:
                wider = Span(piece.start - _DAY, piece.end + _DAY)
                parts = self._seen.between(wider).filter(source=self._source), incoming.held.between(wider)
                rows = pl.concat(part.select(fingerprints.COLUMNS) for part in parts)
                ids += IdMatches.of(rows.filter(_within(piece)), earlier)
                step = fingerprints.sampling_step(rows.filter(pl.col("time").is_between(*common)))
                rows, earlier = fingerprints.sample(rows, step), fingerprints.sample(earlier, step)
                entries = fingerprints.compare(rows, earlier).filter(_within(piece))
                sums.append(fingerprints.by_day(entries, earlier, common).with_columns(pl.col("shared") * step))
                certain.append(entries.filter("certain").select(ENTRY))
        days, numbered = pl.concat(sums), incoming.source.numbered
        by_id = ids.identify_rows(numbered=numbered)
        is_copy = incoming.checksum in self._checksums
        if incoming.by_id_only or not days["found"].sum():
            return _Verdict(by_id)
        if self._mode == "once" or is_copy:
            return _Verdict(by_id, ALWAYS)
        shared = days["shared"].sum()
        unclear = Error(
            "tables.unclear_overlap", source=incoming.source.name, rows=shared, first=common.start, last=common.end
        )
        ids_tell = not numbered and (by_id or not ids.seen)
        if ids_tell and days["both_have_ids"].sum() >= _WITH_IDS * int(days["found"].sum()):
            if not by_id and fingerprints.same_documents(days):  # A crawler may make new ids each time.
                raise unclear
            return _Verdict(by_id, ALWAYS if by_id else None, ids_differ=True)
        same = fingerprints.same_span(days, known=incoming.known)
        matters = shared > _NEGLIGIBLE * sum(incoming.days[day] for day in days["day"].unique())
        if matters and not (same or by_id) and fingerprints.unclear(days):
            raise unclear
        # Searches for different keywords share some posts. A rare one is somebody who wrote it twice.
        entries = pl.concat(certain)
        return _Verdict(
            by_id, same, certain=entries if len(entries) > _NEGLIGIBLE * int(days["possible"].sum()) else None
        )

    def _remember(self, prints: pl.DataFrame, source: int) -> None:
        self._seen.add(prints.with_columns(source=pl.lit(source, pl.Int32)))

    def _earlier(self, span: Span) -> pl.DataFrame | None:
        """The fingerprints of the span's rows from other sources, if there are any."""
        self._load(span)
        if not any(each.start < span.end and span.start < each.end for each in self._spans):
            return None
        seen = self._seen.between(span)
        rows = seen.filter(pl.col("source") >= 0, pl.col("source") != self._source)
        if len(own := seen.filter(source=-self._source)):
            rows = rows.filter(~among(rows, own, *ENTRY, "author", "id"))
        return rows if len(rows) else None

    def _load(self, span: Span) -> None:
        """What is loaded of the store stays one span, which grows at either end."""
        loaded = self._loaded or Span(span.start, span.start)
        self._loaded = wider = _hull([loaded, span])
        for missing in (Span(wider.start, loaded.start), Span(loaded.end, wider.end)):
            for rows in filter(len, self._stored(missing) if missing.start < missing.end else ()):
                self._remember(prints := fingerprints.of(rows), 0)
                self._spans.append(_span_of(prints["time"]))


class _Incoming:
    """The source that is being read."""

    def __init__(self, source: Input, by_id_only: bool, known: bool) -> None:
        self.source, self.by_id_only, self.known = source, by_id_only, known
        self.spans: list[Span] = []
        self.days: Counter[datetime] = Counter()
        """Its counts by day, where there are earlier rows about."""
        self.checksum = 0
        self.held = _Buffer()
        self.columns: list[str] = []
        """Those of the rows that are held."""

    def fingerprint(self, batch: pl.DataFrame) -> pl.DataFrame:
        prints = fingerprints.of(batch)
        self.checksum = (self.checksum + int(prints.hash_rows().sum())) % 2**64
        return prints

    def hold_back(self, batch: pl.DataFrame, earlier: pl.DataFrame | None) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Keep the rows that are like earlier ones. Returns the others, and their fingerprints."""
        prints = self.fingerprint(batch)
        if earlier is None:
            return batch, prints
        self.days.update(dict(prints.group_by(pl.col("time").dt.truncate("1d")).agg(pl.sum("count")).iter_rows()))
        alike = among(prints, earlier, *ENTRY) | with_known_id(prints, earlier)
        if not alike.any():
            return batch, prints
        rows = batch if "offset" in batch.columns else batch.with_columns(offset=pl.lit(None, pl.Int32))
        self.columns = self.columns or rows.columns
        self.held.add(prints.with_columns(rows.select(pl.col(self.columns).name.prefix(_ROW))).filter(alike))
        return batch.filter(~alike), prints.filter(~alike)

    def pieces(self) -> list[Span]:
        """Runs of whole days that fit in memory."""
        pieces: list[Span] = []
        room = 0
        for day in sorted(self.days):
            start, room = (day, _PIECE_ROWS) if room <= 0 else (pieces.pop().start, room)
            pieces.append(Span(start, day + _DAY))
            room -= self.days[day]
        return pieces


def _new_counts(rows: pl.DataFrame, earlier: pl.DataFrame, verdict: _Verdict) -> pl.Series:
    """What each row adds. An entry ends up with the larger of its two counts, so identical rows stay real events."""
    repeat = pl.zeros(len(rows), pl.Boolean, eager=True)
    if verdict.by_id:
        repeat |= with_known_id(rows, earlier, "time") | with_known_id(rows, earlier, "words")
    if verdict.certain is not None:
        repeat |= among(rows, verdict.certain, *ENTRY)
    counts, count = rows["count"].clone(), pl.col("count")
    if verdict.same:
        comparable = _within(verdict.same) & (pl.col("id") == 0 if verdict.ids_differ else True)
        before = earlier.filter(comparable).group_by(key(*ENTRY)).agg(before=count.sum())
        alike = rows.select(*fingerprints.COLUMNS, key(*ENTRY), repeat=repeat).with_row_index().filter(comparable)
        counts.scatter(alike["index"], 0)
        totals = alike.group_by("key").agg(count.sum()).join(before, on="key", how="left").fill_null(0)
        grown = alike.join(totals.filter(count > pl.col("before")).drop("count"), on="key")
        # Of an entry that has grown, the rows that are most like the earlier ones are the repeats.
        same_author = among(grown, earlier, *ENTRY, "author")
        grown = grown.sort(~pl.col("repeat"), ~same_author, "index")
        surplus = (count.cum_sum().over("key") - pl.col("before")).clip(0, count)
        counts.scatter(grown["index"], grown.select(surplus).to_series())
    return counts * ~repeat


def _within(span: Span) -> pl.Expr:
    return pl.col("time").is_between(*span, closed="left")


def _span_of(times: pl.Series) -> Span:
    first, last = times.min(), times.max()
    assert isinstance(first, datetime) and isinstance(last, datetime)
    return Span(first, last + _TICK)


def _hull(spans: list[Span]) -> Span:
    return Span(min(span.start for span in spans), max(span.end for span in spans))
