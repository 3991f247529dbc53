"""The classic call: every term's Bayesian average, with the columns of the table that circulates."""

from typing import Any

import polars as pl

from hotterms.errors import Error, NoData
from hotterms.options import Moment, Options
from hotterms.scoring.methods import novelty, toward_mean
from hotterms.tables.loading import Profile, read
from hotterms.tables.windows import instant, is_bare_date


class _Rows(Profile):
    """The frame is in memory and has two sides only, so its rows need no sorting into days."""

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self.batches: list[pl.DataFrame] = []

    def _add(self, rows: pl.DataFrame) -> None:
        super()._add(rows)
        self.batches.append(rows)


def bayes_average_rank(
    frame: Any,
    base_time: Moment,
    *,
    prior_weight: float | None = None,
    date_order: str | None = None,
    year: int | None = None,
    allow_skipped: bool = False,
) -> Any:
    """Rank every term of a frame whose first two columns are term and time.

    Rows up to and including `base_time` are history; a bare date includes all of its day. The result has the
    columns word, Btp (history), Atp (after it), TpSum, R and wr, best first: pandas for pandas, else Polars.
    """
    is_pandas = hasattr(frame, "iloc")
    if not (is_pandas or isinstance(frame, pl.DataFrame | pl.LazyFrame)) or _width(frame) < 2:
        raise Error("ranking.classic_frame")
    if is_pandas:
        pairs = frame.iloc[:, :2].set_axis(["term", "time"], axis="columns")
    else:
        pairs = frame.select(term=pl.nth(0), time=pl.nth(1))
    options = Options(
        term="term",
        time="time",
        prior_weight=prior_weight,
        date_order=date_order,
        year=year,
        allow_skipped=allow_skipped,
    )
    rows = read(pairs, options, _Rows)
    calendar = rows.calendar
    split = instant(base_time, options, calendar)
    current = pl.col("time") >= split if is_bare_date(base_time, options) else pl.col("time") > split
    sides = pl.concat(rows.batches).lazy().group_by("term").agg(a=current.sum(), total=pl.len())
    counts = sides.collect(engine="streaming").cast({"a": pl.Int64, "total": pl.Int64})
    a, b = counts["a"].to_numpy(), (counts["total"] - counts["a"]).to_numpy()
    if not (a.any() and b.any()):
        key = "ranking.classic_no_window" if b.any() else "ranking.classic_no_history"
        raise NoData(key, base=base_time, first=calendar.first, last=calendar.last)
    scores = toward_mean(novelty, a, b, prior_weight).values
    columns = {"Btp": b, "Atp": a, "TpSum": counts["total"], "R": novelty(a, b), "wr": scores}
    ranked = pl.DataFrame({"word": counts["term"], **columns})
    ranked = ranked.sort("wr", "word", descending=[True, False])
    return ranked.to_pandas() if is_pandas else ranked


def _width(frame: Any) -> int:
    return len(frame.collect_schema() if isinstance(frame, pl.LazyFrame) else frame.columns)
