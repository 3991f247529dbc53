"""Weeks, months, quarters and years; lengths that roll; and the present."""

from datetime import datetime, timedelta

import polars as pl
import pytest
from streams import hot, notes

import hotterms


def daily(last, first=datetime(2021, 1, 1)):
    days = pl.DataFrame({"time": pl.datetime_range(first, last, "1d", eager=True)})
    return pl.concat([days.with_columns(term=pl.lit(term), count=count) for term, count in [("a", 10), ("b", 30)]])


@pytest.mark.parametrize(
    ("window", "at", "start", "days", "before"),
    [
        ("week", None, "2024-03-18", 3, [7, 7]),
        ("week", "2024-03-03", "2024-02-26", 7, [7, 7]),
        ("month", None, "2024-03-01", 20, [31, 29]),
        ("Month", "2024-02-01", "2024-02-01", 29, [31, 31]),
        ("month", "2024-03-01 00:00", "2024-02-01", 29, [31, 31]),
        ("quarter", "2023-08-09", "2023-07-01", 92, [90, 91]),
        ("year", "2023-12-31", "2023-01-01", 365, [365, 365]),
    ],
)
def test_windows_and_periods_follow_the_calendar(window, at, start, days, before):
    ranking = hotterms.rank(daily(datetime(2024, 3, 20)), window=window, at=at, method="newton")
    assert (ranking.window.start, ranking.settings.window) == (datetime.fromisoformat(start), window.lower())
    row = next(row for row in ranking.rows if row.term == "a")
    assert row.counts[-3:] == [10 * each for each in (*before, days)]
    assert (row.score, row.expected) == (pytest.approx(0), pytest.approx(10 * days))
    assert ("unfinished" in notes(ranking)) == (at is None)


@pytest.mark.parametrize(
    ("window", "last", "regular"),
    [
        ("month", datetime(2024, 3, 8), pl.col("time").dt.day() == 5),
        ("week", datetime(2024, 3, 5), pl.col("time").dt.weekday() == 1),
    ],
)
def test_what_comes_early_in_every_window_is_not_hot_in_an_unfinished_one(window, last, regular, tmp_path):
    rows = daily(last)
    usual = rows.filter(regular, term="a").with_columns(term=pl.lit("pay day"), count=90)
    rows = pl.concat([rows, usual, rows.tail(1).with_columns(term=pl.lit("strike"), count=90)])
    assert hot(hotterms.rank(rows, window=window)) == ["strike"]
    found = hotterms.explain(rows, "pay day", window=window)
    found.save(tmp_path / "page.html")
    voices = found.ranking.voices[-1]
    assert found.row.expected == pytest.approx(voices * 90 / (voices - 90))


def test_a_month_that_has_just_begun_is_not_the_one_meant_but_stays_in_a_timeline(tmp_path):
    rows = daily(datetime(2024, 3, 2))
    ranking = hotterms.rank(rows, window="month")
    assert ranking.window.start == datetime(2024, 2, 1)
    assert "'2024-03-02'" in notes(ranking)["set aside"]
    timeline = hotterms.timeline(rows, window="month", start="2023-12-15")
    assert [each.window.start.month for each in timeline.rankings] == [12, 1, 2, 3]
    timeline.save(tmp_path / "page.html")
    assert "8 months" in (tmp_path / "page.html").read_text("utf-8")


def test_24_hours_roll_and_a_day_does_not():
    times = pl.datetime_range(datetime(2024, 3, 1), datetime(2024, 3, 9, 13), "10m", eager=True)
    rows = pl.DataFrame({"time": times, "term": "a"})
    rolling, whole = hotterms.rank(rows, window="24h"), hotterms.rank(rows, window="1d")
    assert (rolling.settings.window, rolling.window.end, rolling.voices[-1]) == (
        "24h",
        datetime(2024, 3, 9, 13, 0, 1),
        144,
    )
    assert (whole.settings.window, whole.window.end) == ("1d", datetime(2024, 3, 10))


@pytest.mark.parametrize("zone", ["Asia/Shanghai", "America/Chicago"])
def test_now_is_the_present_of_the_datas_zone(zone):
    now = datetime.now().astimezone()
    rows = pl.DataFrame({"time": [now - timedelta(minutes=45 + 60 * back) for back in range(50)], "term": "a"})
    assert hotterms.rank(rows, at="now", window="2h", tz=zone).voices[-1] == 2
