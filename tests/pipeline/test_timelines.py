from dataclasses import replace
from datetime import datetime, timedelta

import polars as pl
import pytest
from streams import LAST, Stream, apart, eventful, log, notes, searches

import hotterms
from hotterms.pipeline import timelines

SOURCES = {"text": lambda: eventful(authors=True).frame(), "log": searches}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("start", "options", "windows"),
    [
        ("2024-03-25", {}, 5),
        ("2024-03-28", {"method": "bayes", "history": "5d", "top": 3, "copies": False}, 2),
        ("2024-03-16", {"window": "7d"}, 2),
        ("2024-03-29", {"window": "3h"}, 8),
        ("2024-03-27", {"by": "side"}, 3),
        ("2024-03-28", {"merge": ["电影,音乐", "q1,q2"], "ignore": ["停水"], "keep": ["天气"]}, 2),
    ],
)
def test_each_window_equals_its_ranking(source, start, options, windows, monkeypatch):
    monkeypatch.setattr(timelines, "_STRETCH_ROWS", 400)
    rows = SOURCES[source]().with_columns(side=pl.int_range(pl.len()) % 2)
    rankings = hotterms.timeline(rows, start=start, end="2024-03-29", **options).rankings
    assert len(rankings) == windows
    assert (rankings[0].window.start, rankings[-1].window.end) == (datetime.fromisoformat(start), datetime(2024, 3, 30))
    for each in rankings:
        alone = hotterms.rank(rows, at=each.window.end, **options)
        assert [replace(row, new=None, story=None) for row in each.rows] == alone.rows
        assert (each.merged, each.copies) == (alone.merged, alone.copies)


def test_rows_are_new_or_continuing():
    found = hotterms.timeline(eventful().frame(), start="2024-03-27").to_polars().filter("hot")
    assert found.select(pl.col("start").dt.day(), "term", "new").rows() == [
        (27, "停水", True),
        (28, "Orbit Nine", True),
        (29, "云朵芋泥挞", True),
        (29, "Orbit Nine", False),
    ]
    assert set(found["end"] - found["start"]) == {timedelta(days=1)}


def test_windows_without_rows_or_history_are_left_out_and_reported():
    found = hotterms.timeline(Stream().chatter([0, 1, 3]).frame(), start="2024-03-01", end="2024-03-05")
    assert [each.window.start.day for each in found.rankings] == [2, 4]
    assert {"gap", "windows"} <= set(notes(found))


@pytest.mark.parametrize(
    ("start", "end", "message"),
    [("2024-03-20", "2024-03-10", "start before"), ("2025-01-01", "2025-01-09", "2024-03-01.*2024-03-29")],
)
def test_a_range_without_windows_is_an_error(start, end, message):
    with pytest.raises(hotterms.Error, match=message):
        hotterms.timeline(searches(), start=start, end=end)


@pytest.mark.parametrize("start", ["2024-03-11", "2024-03-12", "2024-03-14"])
def test_a_story_is_not_new_for_being_in_the_first_window_or_after_a_gap(start):
    stream = Stream().chatter([*range(11), 13], 80).plant("云朵芋泥挞", 40, [9, 10, 13]).plant("停水", 30, [13])
    found = hotterms.timeline(stream.frame(), start=start).to_polars()
    assert set(found.filter(term="云朵芋泥挞")["new"]) == {False}
    assert found.filter(term="停水")["new"].to_list() == [True]


def test_a_story_has_one_row_under_all_its_names():
    stream = Stream(mention=apart).chatter(size=80).plant("云朵芋泥挞", 30, [20]).plant("停水", 30, [10, 25])
    for day, size in ((21, 60), (22, 20)):
        stream.plant("云朵芋泥挞，星光烘焙坊", size, [day]).plant("星光烘焙坊", size // 2, [day])
    found = hotterms.timeline(stream.frame(), window="1d")
    stories, rows = found.stories(), found.to_polars()
    assert stories.select(pl.col("began", "peak", "ended").dt.day()).rows() == [(21, 22, 23), (11,) * 3, (26,) * 3]
    first = stories.row(0, named=True)
    assert {first["term"], *first["related"]} >= {"云朵芋泥挞", "星光烘焙坊"}
    counts = rows.filter(story=first["story"]).group_by("start").agg(pl.col("count").max())["count"]
    assert (first["peak_count"], first["total"]) == (counts.max(), counts.sum())
    assert hotterms.timeline(stream.frame(), window="1d", stories=True).to_polars().equals(stories)


def test_a_story_keeps_its_id_while_it_is_crowded_off_the_list():
    quiet = [0] * 10
    rows = log({"usual": [500] * 15, "storm": [*quiet, 60, 60, 60, 60, 60], "quake": [*quiet, 0, 100, 200, 400, 0]})
    storm = hotterms.timeline(rows, top=1).to_polars().filter(term="storm")
    assert (storm["start"].dt.day().to_list(), storm["new"].to_list()) == ([11, 15], [True, True])
    assert storm["story"].n_unique() == 1


def test_a_new_event_on_an_old_subject_is_a_new_story():
    stream = Stream(mention=apart).chatter(size=80).plant("小程序", 30, [LAST - 1]).plant("小程序闪退", 40)
    found = hotterms.timeline(stream.frame(), start="2024-03-28").to_polars().filter("hot")
    assert found.select("term", "new").rows() == [("小程序", True), ("小程序闪退", True)]


def test_stories_need_no_data_from_before_the_period():
    rows = log({"usual": [500] * 10, "storm": [90, 0], "quake": [0, 0, 0, 70]})
    found = hotterms.timeline(rows, stories=True)
    assert found.to_polars().select("term", pl.col("began").dt.day()).rows() == [("storm", 1), ("quake", 4)]
    assert "opening" in notes(found)
