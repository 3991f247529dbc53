"""The default window is the one that was meant, whatever lies at the ends of the data."""

import re
from datetime import datetime, timedelta

import polars as pl
import pytest
from streams import START, Stream, hot, log, notes

import hotterms
from hotterms.options import Options
from hotterms.pipeline.sources import open_table
from hotterms.tables.windows import rolling_end


def day(number, hours=0):
    return START + timedelta(days=number, hours=hours)


def feed(days=15, size=120):
    """A term log with a surge on its last day."""
    stream = Stream(lambda draw: f"q{draw.randrange(12)}").chatter(range(days), size)
    return stream.post(days - 1, ["latte"] * 30)


def rows_of(stream):
    return stream.frame().rename({"text": "term"})


@pytest.mark.parametrize(
    "late",
    [
        [(105, 1, 24)],
        [(17, 1, 24)],
        [(15, 4, 1)],
        [(15, 1, 24)],
        [(15, 18, 5)],
        [(40, 2, 24), (41, 1, 24), (90, 3, 24)],
        [(15, 4, 1), (200, 1, 24)],
        [(200, 12, 24)],
    ],
)
@pytest.mark.parametrize("window", [None, "1d"])
def test_late_slivers_are_set_aside(late, window):
    stream = feed()
    for number, size, until in late:
        stream.chatter([number], size, hours=(0, until))
    rows = rows_of(stream)
    ranking = hotterms.rank(rows, window=window)
    assert (ranking.window, hot(ranking)) == ((day(14), day(15)), ["latte"])
    assert f" {sum(size for _, size, _ in late)} row" in notes(ranking)["set aside"]
    assert "unfinished" not in notes(ranking)
    for at in re.findall("--at '(.*?)'", notes(ranking)["set aside"]):
        assert hotterms.rank(rows, window="1d", at=at).window.end > rows["time"].max()
    assert hotterms.explain(rows, "latte", window=window).row == ranking.rows[0]
    timeline = hotterms.timeline(rows, window=window)
    assert timeline.rankings[-1].window == ranking.window
    assert "set aside" in notes(timeline)


@pytest.mark.parametrize("dates_only", [False, True])
def test_a_surge_in_a_young_day_is_not_hidden(dates_only):
    rows = rows_of(feed().chatter([15], 3, hours=(0, 1)).post(15, ["outage"] * 12, hours=(0, 1)))
    rows = rows.with_columns(pl.col("time").dt.date()) if dates_only else rows
    for ranking in hotterms.rank(rows), hotterms.timeline(rows).rankings[-1], hotterms.explain(rows, "q1").ranking:
        assert (ranking.window.start, hot(ranking)) == (day(15), ["outage"])


@pytest.mark.parametrize(("days", "size"), [(1, 15), (2, 8), (5, 20), (4, 2), (12, 3)])
def test_a_feed_that_has_become_quieter_is_not_hidden(days, size):
    ranking = hotterms.rank(rows_of(feed().chatter(range(15, 15 + days), size)))
    assert ranking.window.end == day(15 + days)
    assert "set aside" not in notes(ranking)


def test_a_time_that_is_given_is_obeyed():
    ranking = hotterms.rank(rows_of(feed().chatter([15], 4, hours=(0, 1))), at="2024-03-16")
    assert (ranking.window.start, ranking.voices[-1]) == (day(15), 4)


@pytest.mark.parametrize(("hour", "ahead", "size"), [(10, 8, 1), (10, 2, 3), (20, 8, 1), (20, 8, 6), (10, 2000, 2)])
@pytest.mark.parametrize("window", ["1h", "30m", "24h"])
def test_a_fast_clock_does_not_move_a_rolling_window(hour, ahead, size, window):
    stream = feed(5, 2000).chatter([5], 80 * hour, hours=(0, hour)).post(5, ["outage"] * 90, hours=(hour - 1, hour))
    plain = hotterms.rank(rows_of(stream), window=window)
    rows = rows_of(stream.chatter([5], size, hours=(hour + ahead - 1, hour + ahead)))
    ranking = hotterms.rank(rows, window=window)
    assert (ranking.window, ranking.rows) == (plain.window, plain.rows)
    assert "outage" in hot(ranking)
    assert f" {size} row" in notes(ranking)["set aside"]
    assert rolling_end(open_table(rows, Options()), Options(window=window)) == plain.window.end


def test_the_first_rows_of_a_morning_are_no_fast_clock():
    stream = Stream(lambda draw: "q").chatter(range(5), 900, hours=(9, 18)).post(5, ["q"], hours=(8, 9))
    assert hotterms.rank(rows_of(stream), window="1h").window.end > day(5, 8)


@pytest.mark.parametrize(("days", "window"), [(1, "1h"), (3, "1d")])
def test_near_empty_early_days_do_not_choose_the_window(days, window):
    stream = Stream(lambda draw: f"q{draw.randrange(12)}").chatter(range(5), 2).chatter(range(5, 5 + days), 900)
    rows = rows_of(stream.post(4 + days, ["latte"] * 60, hours=(23, 24)))
    ranking = hotterms.rank(rows)
    assert (ranking.settings.window, hot(ranking)) == (window, ["latte"])
    assert hotterms.timeline(rows).rankings[0].window.start >= day(5)


@pytest.mark.parametrize(
    ("days", "window"), [([5] * 90 + [300] * 30, "1d"), ([300] * 90 + [5] * 8, "7d"), ([9] * 6, "1d")]
)
def test_the_default_window_suits_the_end_of_the_data(days, window):
    assert hotterms.rank(log({"tick": days})).settings.window == window


@pytest.mark.parametrize(
    "options", [{}, {"split": "2024-03-14"}, {"window": "week"}, {"method": "newton"}, {"history": "36000d"}]
)
def test_a_row_from_1970_changes_nothing(options):
    rows = rows_of(feed())
    dirty = pl.concat([rows, pl.DataFrame({"time": [datetime(1970, 1, 1)], "term": "latte"})])
    ranking, plain = hotterms.rank(dirty, **options), hotterms.rank(rows, **options)
    assert (ranking.rows, ranking.history) == (plain.rows, plain.history)
    assert "1970" in notes(ranking)["set aside early"]
    assert hotterms.explain(dirty, "latte", **options).first_seen >= day(14)


@pytest.mark.parametrize(
    ("days", "options"),
    [
        *((days, {"window": window}) for days in (1, 3, 20) for window in ("year", "quarter", "month", "30d")),
        (3, {"window": "week"}),
        (200, {"window": "year"}),
        (20, {"window": "14d", "at": "2024-03-05"}),
        (20, {"at": "2024-03-01"}),
        (20, {"at": "2023-01-01"}),
        (20, {"at": "2025-01-01"}),
        (20, {"at": "2025-01-01", "window": "1h"}),
    ],
)
def test_the_advice_of_an_error_works(days, options):
    rows = rows_of(feed(days, 300))
    for call in [hotterms.rank] + [hotterms.timeline] * ("at" not in options):
        with pytest.raises(hotterms.Error) as error:
            call(rows, **options)
        name, quoted, bare = re.search(r"--(\w+) (?:'(.*?)'|(\w+))", error.value.message.text).groups()
        assert call(rows, **options | {name: quoted or bare}).to_dict()


def test_a_feed_that_resumes_is_told_the_history_that_reaches_back():
    rows = rows_of(feed().chatter([100], 120))
    with pytest.raises(hotterms.Error, match="--history 114d"):
        hotterms.rank(rows)
    assert hotterms.rank(rows, history="114d").window.start == day(100)
