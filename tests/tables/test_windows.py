"""Which rows are current and which are history."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest
from streams import DAYS, START, log, notes, searches

import hotterms
from hotterms.options import Options
from hotterms.tables.table import calendar_of
from hotterms.tables.windows import plan_ranking

HOURLY = pl.DataFrame({"time": pl.datetime_range(datetime(2024, 1, 1), datetime(2024, 3, 29, 23), "1h", eager=True)})
HOURLY = HOURLY.with_columns(term=pl.lit("tick"), count=3)
END = datetime(2024, 3, 30)


def rank(rows, **options):
    return hotterms.rank(rows, method="bayes", **options)


def at_times(*times):
    return pl.DataFrame({"time": times, "term": "tick"})


@pytest.mark.parametrize(
    ("options", "end", "window_hours", "history_hours"),
    [
        ({}, END, 24, 28 * 24),
        ({"at": "2024-03-10"}, datetime(2024, 3, 11), 24, 28 * 24),
        ({"at": date(2024, 3, 10)}, datetime(2024, 3, 11), 24, 28 * 24),
        ({"at": "2024/3/10"}, datetime(2024, 3, 11), 24, 28 * 24),
        ({"at": "2024年3月10日"}, datetime(2024, 3, 11), 24, 28 * 24),
        ({"at": "20240310"}, datetime(2024, 3, 11), 24, 28 * 24),
        ({"at": "10/03/2024", "date_order": "dmy"}, datetime(2024, 3, 11), 24, 28 * 24),
        ({"at": "2024-03-10 00:00"}, datetime(2024, 3, 10), 24, 28 * 24),
        ({"at": datetime(2024, 3, 10)}, datetime(2024, 3, 10), 24, 28 * 24),
        ({"at": "2024-03-10T09:00", "window": "2h"}, datetime(2024, 3, 10, 9), 2, 28 * 24),
        ({"at": "2024-03-10 09:30", "window": "30m", "history": "3h"}, datetime(2024, 3, 10, 9, 30), 1, 3),
        ({"window": "1h"}, datetime(2024, 3, 29, 23, 0, 1), 1, 28 * 24),
        ({"window": "7d"}, END, 7 * 24, 56 * 24),
        ({"window": "7d", "history": "10d"}, END, 7 * 24, 10 * 24),
        ({"history": "999d"}, END, 24, 88 * 24),
        ({"split": "2024-01-10"}, END, 79 * 24, 10 * 24),
        ({"split": "2024-03-29 12:00"}, END, 12, 88 * 24 + 12),
    ],
)
def test_window_and_history(options, end, window_hours, history_hours):
    ranking = rank(HOURLY, **options)
    assert ranking.window.end == end
    assert (ranking.rows[0].count, ranking.rows[0].history) == (3 * window_hours, 3 * history_hours)


def test_periods_are_counted_back_and_a_partial_oldest_one_is_kept():
    assert rank(HOURLY, window="7d", history="17d").rows[0].counts == [3 * 24 * days for days in (3, 7, 7, 7)]


@pytest.mark.parametrize(
    ("days", "window"), [([50] * 20, "1d"), ([49] * 20, "7d"), ([900] + [9] * 19, "7d"), ([60, 0, 0] * 7 + [60], "1d")]
)
def test_the_default_window_follows_the_median_day_with_rows(days, window):
    ranking = rank(log({"tick": days}))
    assert ranking.settings.window == window
    assert f"({window})" in repr(ranking)


def test_rows_of_one_date_get_an_hour():
    ranking = rank(HOURLY.head(12))
    assert (ranking.settings.window, ranking.rows[0].count, ranking.rows[0].history) == ("1h", 3, 33)


@pytest.mark.parametrize("window", [None, "1h"])
def test_future_rows_are_reported_and_move_nothing(window):
    later = HOURLY.head(2).with_columns(pl.col("time").dt.offset_by("150y"))
    ranking, plain = rank(pl.concat([later, HOURLY]), window=window), rank(HOURLY, window=window)
    assert (ranking.window, ranking.rows) == (plain.window, plain.rows)
    assert "future" in notes(ranking)


def test_a_stray_ancient_row_changes_nothing():
    stray = HOURLY.head(1).with_columns(time=datetime(1970, 1, 1))
    assert rank(pl.concat([stray, HOURLY])).rows == rank(HOURLY).rows


def test_an_author_counts_once_in_each_period():
    rows = log({"tick": [4] * DAYS}).with_columns(who=pl.Series(["ann", "ann", None, " "] * DAYS))
    row = rank(rows, author="who", window="1d").rows[0]
    assert (row.count, row.history) == (3, 3 * 28)
    assert rank(rows, author="who", window="7d").rows[0].count == 1 + 2 * 7


SHANGHAI = ["2024-01-19T12:00+08:00", "2024-01-20T23:30+08:00", "2024-01-21T00:30+08:00"]
MIXED = ["2024-01-19T12:00Z", "2024-01-20T15:30Z", "2024-01-21 00:30+08:00"]
UNIX = [int(datetime.fromisoformat(time).timestamp()) for time in SHANGHAI]
PLAIN = [time[:16] for time in SHANGHAI]


@pytest.mark.parametrize(
    ("times", "tz", "zone", "day", "count"),
    [
        (SHANGHAI, None, "+08:00", 21, 1),
        (SHANGHAI, "UTC", "UTC", 20, 2),
        (MIXED, None, "UTC", 20, 2),
        (MIXED, "Asia/Shanghai", "Asia/Shanghai", 21, 1),
        (MIXED, "-05:00", "-05:00", 20, 2),
        (UNIX, None, "UTC", 20, 2),
        (UNIX, "+08:00", "+08:00", 21, 1),
        (PLAIN, "America/New_York", "America/New_York", 21, 1),
    ],
)
def test_zones(times, tz, zone, day, count):
    ranking = rank(at_times(*times), tz=tz, window="1d")
    assert (ranking.window.start, ranking.rows[0].count) == (datetime(2024, 1, day), count)
    assert zone in repr(ranking)


@pytest.mark.parametrize("at", ["2024-01-20T16:00Z", datetime(2024, 1, 20, 16, tzinfo=UTC), "2024-01-21 00:00"])
def test_at_is_converted_like_the_rows(at):
    assert rank(at_times(*SHANGHAI), at=at, window="1d").window.end == datetime(2024, 1, 21)


@pytest.mark.parametrize(("day", "hours"), [("2024-03-10", 23), ("2024-03-11", 24), ("2024-11-03", 25)])
def test_days_begin_at_midnight_across_daylight_saving(day, hours):
    times = pl.datetime_range(datetime(2024, 3, 1), datetime(2024, 11, 9), "1h", time_zone="UTC", eager=True)
    assert rank(at_times(*times), tz="America/New_York", at=day, window="1d").rows[0].count == hours


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": "0d"}, "30m, 1h"),
        ({"window": "-1d"}, "30m, 1h"),
        ({"window": "1M"}, "30m, 1h"),
        ({"window": 7}, "30m, 1h"),
        ({"history": "99999999d"}, "100 years"),
        ({"at": "soon"}, "soon"),
        ({"at": "2024-02-30"}, "2024-02-30"),
        ({"at": "03/04/2024"}, "Write it like 2024-03-05"),
        ({"at": "9999-12-31"}, "9999"),
        ({"at": date.min}, "0001"),
        ({"at": 3.5}, "3.5"),
        ({"split": "2024-03-10", "window": "1d"}, "split"),
        ({"tz": "Mars/Olympus"}, "Asia/Shanghai"),
        ({"tz": "Asia"}, "Asia/Shanghai"),
        ({"window": "90d"}, "no history"),
        ({"top": 0}, "top"),
        ({"top": "5"}, "top"),
        ({"method": "magic"}, "lift"),
        ({"prior_weight": -1}, "prior_weight"),
        ({"prior_weight": float("nan")}, "prior_weight"),
        ({"windw": "1d"}, "window"),
        ({"by": "shop"}, "shop"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(hotterms.Error, match=message):
        hotterms.rank(HOURLY, **options)


def test_too_many_periods_or_windows_are_refused():
    rows = at_times(START - timedelta(days=9000), START)
    with pytest.raises(hotterms.Error, match=r"periods; the limit"):
        rank(rows, window="1d", history="9999d")
    with pytest.raises(hotterms.Error, match=r"windows; the limit"):
        hotterms.timeline(searches(), start="2024-03-01", window="1m")


@pytest.mark.parametrize("window", ["10m", "1h", "24h", "72h"])
def test_the_history_of_a_rolling_window_stays_put_and_holds_the_windows_hours(window):
    def plan(seconds):
        rows = pl.DataFrame({"time": [END - timedelta(days=60), END + timedelta(hours=9, seconds=seconds)]})
        days = {(END - timedelta(days=back)).date(): 100 for back in range(61)}
        return plan_ranking(replace(calendar_of(rows, None), days=days), Options(window=window))

    first, later = plan(1), plan(140)
    assert first.window != later.window
    assert [*set(first.spans) - set(later.spans)] == [first.window]
    assert [each.end for each in later.periods[:-1]] == [each.start for each in later.periods[1:]]
    assert (later.periods[0].start, later.periods[-1].end) == (
        later.history.end - timedelta(days=28),
        later.history.end,
    )
    for start, end in later.baselines.get("hours", [])[-1:]:
        assert start <= later.window.start - timedelta(days=1) < later.window.end - timedelta(days=1) <= end
    if first.length <= timedelta(days=1):
        assert plan(7200).periods[1:-1] == first.periods[1:-1]
