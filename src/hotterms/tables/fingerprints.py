"""Rows as a few numbers, and what those say of whether two sources hold the same rows.

No single row can tell: two servers log the same term at the same time all day. But they do so a different number
of times, and each logs much that the other lacks, whereas two exports of one source agree in nearly all that falls
into their common span. So the unit is an *entry*, all the rows with one time and one text or term, and the measure
is the share of entries that are equal in both sources.
"""

import functools
import operator
from dataclasses import astuple, dataclass
from datetime import timedelta

import polars as pl

from hotterms.model.findings import ALWAYS, Span

COLUMNS = ["time", "words", "long", "count", "author", "id"]
ENTRY = ["time", "words"]
_DAY = timedelta(days=1)
_LONG_BYTES = 16
_SAMPLE = 20_000

_SAME, _SAME_DAY, _SUSPICIOUS = 0.8, 0.9, 0.5
"""Shares of equal entries. Posts get deleted and edited between exports; independent counts are equal up to 37%."""
_ABOVE_ROUTINE = 0.15
"""Sources that are about as like each other as each is like its own next day share only their habits."""
_ENOUGH, _ENOUGH_FOR_A_DAY = 5, 40
"""Of `evidence`, in which an equal entry counts about as many bits as it is unlikely."""


def instants(rows: pl.DataFrame) -> pl.Series:
    """Exports of one source may write its times with different offsets."""
    if "offset" not in rows.columns:
        return rows["time"]
    return rows.select(pl.col("time") - pl.duration(seconds=pl.col("offset").fill_null(0))).to_series()


def of(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows' instants, counts and hashes. A hash is 0 for a blank, and holds for one run only."""

    def hashed(name: str) -> pl.Expr:
        if name not in rows.columns:
            return pl.lit(0, pl.UInt64)
        return pl.when(pl.col(name).is_not_null()).then(pl.col(name).hash(len(name))).otherwise(0)

    is_text = "text" in rows.columns
    if "id" in rows.columns:  # pandas writes whole numbers so in a column that has a blank.
        rows = rows.with_columns(pl.col("id").str.strip_suffix(".0"))
    return rows.select(
        time=instants(rows),
        words=pl.col("text" if is_text else "term").hash() ^ hashed("origin"),
        long=pl.col("text").str.len_bytes() >= _LONG_BYTES if is_text else pl.lit(False),
        count=pl.col("count") if "count" in rows.columns else pl.lit(1, pl.Int64),
        author=hashed("author"),
        id=hashed("id"),
    )


def key(*names: str) -> pl.Expr:
    """One number for these columns, which is quicker to look up and group by."""
    return functools.reduce(operator.xor, (pl.col(name).hash(seed) for seed, name in enumerate(names))).alias("key")


def among(rows: pl.DataFrame, others: pl.DataFrame, *names: str) -> pl.Series:
    """Whether each row is like some of the others in these columns."""
    ours, theirs = (frame.select(key(*names)).to_series() for frame in (rows, others))
    if len(theirs) > 4 * len(ours):  # The set is made of the smaller side.
        theirs = theirs.filter(theirs.is_in(ours.implode()))
    return ours.is_in(theirs.implode())


def sampling_step(rows: pl.DataFrame) -> int:
    """One in how many entries is enough to judge by. Documents are all compared, since each may be `certain`."""
    return 1 if rows["long"].any() else int(rows.select(key(*ENTRY).approx_n_unique()).item()) // _SAMPLE + 1


def sample(rows: pl.DataFrame, step: int) -> pl.DataFrame:
    """The same entries of either side, and of each day."""
    return rows if step == 1 else rows.filter((pl.col("time").dt.time().hash() ^ pl.col("words")) % step == 0)


def with_known_id(rows: pl.DataFrame, earlier: pl.DataFrame, *names: str) -> pl.Series:
    has_id = rows["id"] != 0
    return has_id & among(rows, earlier, "id", *names) if has_id.any() else has_id


def _entries(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by(ENTRY).agg(pl.col("count", "author").sum(), pl.col("long").first(), pl.col("id").max())


def compare(rows: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """The entries of the rows, each with what the earlier rows say of it."""
    ours = _entries(rows)
    theirs = _entries(earlier.filter(among(earlier, ours, *ENTRY))).drop("long")
    neighbours = pl.concat(ours.with_columns(pl.col("time") + step) for step in (_DAY, -_DAY))
    # What recurs every day would be equal in two sources of the same routine, too.
    ours = ours.with_columns(routine=among(ours, neighbours, *ENTRY, "count", "author"))
    found = pl.col("count_right").is_not_null()
    document = pl.col("long") & pl.col("words").is_unique()
    timed = pl.col("time") != pl.col("time").dt.truncate("1d")
    same_author = (pl.col("author") == pl.col("author_right")).fill_null(False)
    same_count = pl.col("count").eq_missing(pl.col("count_right"))
    anonymous = (pl.col("author") == 0) | (pl.col("author_right") == 0)
    return ours.join(theirs, on=ENTRY, how="left").select(
        *ENTRY,
        "count",
        "routine",
        earlier=pl.col("count_right").fill_null(0),
        equal=found & (document & timed | same_count & (same_author | anonymous | document)),
        certain=document & timed & same_author & ~anonymous,
        both_have_ids=found & (pl.col("id") != 0) & (pl.col("id_right") != 0),
        bits=1 + pl.col("count").log(2) + 4 * document + 3 * (timed & same_author & ~anonymous),
        timed=timed,
        documents=found & document & timed,
    )


def by_day(entries: pl.DataFrame, earlier: pl.DataFrame, common: Span) -> pl.DataFrame:
    """Sums of the entries in the span that both sides cover, with those of its first and last instant apart."""
    keys = [pl.col("time").dt.truncate("1d").alias("day"), pl.col("time").is_in(list(common)).alias("edge")]
    inside, telling = pl.col("time").is_between(*common), pl.col("equal") & ~pl.col("routine")
    theirs = earlier.filter(inside).group_by(keys).len("theirs")
    sums = (
        entries.filter(inside)
        .group_by(keys)
        .agg(
            pl.col("equal", "routine", "both_have_ids", "documents").sum(),
            ours=pl.len(),
            found=(pl.col("earlier") > 0).sum(),
            shared=pl.min_horizontal("count", "earlier").sum(),
            evidence=pl.col("bits").filter(telling).sum() + pl.col("time").filter(telling & pl.col("timed")).n_unique(),
        )
    )
    # The smaller side counts, since one export may be filtered or have a gap.
    return sums.join(theirs, on=["day", "edge"]).with_columns(possible=pl.min_horizontal("ours", "theirs"))


def _agree(share: float, evidence: float) -> pl.Expr:
    unequal, irregular = 1 - pl.col("equal") / pl.col("possible"), 1 - pl.col("routine") / pl.col("ours")
    return (unequal <= 1 - share) & (unequal <= irregular / 2) & (pl.col("evidence") >= evidence)


def _totals(days: pl.DataFrame) -> pl.DataFrame:
    """An export may begin or end partway through a date, so the edges count only where there is little else."""
    inner = days.filter(~pl.col("edge"))
    return (inner if inner["possible"].sum() >= _ENOUGH else days).drop("day", "edge").sum()


def same_span(days: pl.DataFrame, *, known: bool) -> Span | None:
    """Where the sides are exports of one source. One that is `known` to have come before needs no more evidence."""
    totals = _totals(days)
    if totals.select(_agree(_SAME, _ENOUGH)).item() or (known and _mostly_equal(totals)):
        return ALWAYS
    # On its other days the earlier rows may come from another source.
    alike = days.filter(_agree(_SAME_DAY, _ENOUGH_FOR_A_DAY))["day"].sort()
    return Span(alike[0] - _DAY, alike[-1] + 2 * _DAY) if len(alike) else None


def _mostly_equal(totals: pl.DataFrame) -> bool:
    return bool(totals["equal"].item() >= max(1, _SUSPICIOUS * totals["possible"].item()))


def same_documents(days: pl.DataFrame) -> bool:
    """Whether the sides have the same long texts at the same times, too often for two sources."""
    totals = _totals(days)
    return bool(totals["documents"].item() >= max(_ENOUGH, _SUSPICIOUS * totals["possible"].item()))


def unclear(days: pl.DataFrame) -> bool:
    """Whether sides that are not plainly the same agree in too much to be added up."""
    totals = _totals(days)
    if not _mostly_equal(totals) or totals["equal"].item() < _ENOUGH:
        return False
    equal, routine = totals.select(pl.col("equal") / pl.col("possible"), pl.col("routine") / pl.col("ours")).row(0)
    return bool(equal >= _SAME or equal > routine + _ABOVE_ROUTINE)


@dataclass(frozen=True)
class IdMatches:
    """How many rows have an id that came before, and what became of them."""

    seen: int = 0
    unchanged: int = 0
    documents: int = 0
    """Of the unchanged, those with a long text that no other row has."""

    @classmethod
    def of(cls, rows: pl.DataFrame, earlier: pl.DataFrame) -> "IdMatches":
        if not (seen := int(with_known_id(rows, earlier).sum())):
            return cls()
        document = rows["long"] & rows["words"].is_unique() & with_known_id(rows, earlier, "words")
        unchanged = document | with_known_id(rows, earlier, *ENTRY, "author")
        return cls(seen, int(unchanged.sum()), int(document.sum()))

    def __add__(self, other: "IdMatches") -> "IdMatches":
        return IdMatches(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def identify_rows(self, *, numbered: bool) -> bool:
        """Whether equal ids mean the same row. Row numbers meet too, and by chance with the same short term."""
        if 2 * self.documents >= self.seen > 0:
            return True
        return not numbered and self.unchanged >= _SAME * self.seen > 0
