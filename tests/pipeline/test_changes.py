import math
from dataclasses import astuple
from datetime import datetime

import polars as pl
import pytest
from streams import LAST, Stream, apart, log

import hotterms


def days(*last, usual=2):
    return [usual] * (15 - len(last)) + list(last)


@pytest.fixture(scope="module")
def searches():
    return log(
        {
            "weather": days(usual=2000),
            "fresh": days(60),
            "growing": days(40, 120),
            "level": days(80, 84),
            "easing": days(100, 65),
            "halved": days(160, 40),
            "gone": days(90, 0),
        }
    )


def test_each_row_says_how_it_fares_since_the_window_before(searches):
    rows = hotterms.rank(searches).to_polars().select("term", "previous", "status").rows()
    assert sorted(rows) == [
        ("easing", 100, "cooling"),
        ("fresh", 2, "new"),
        ("growing", 40, "rising"),
        ("halved", 160, "cooling"),
        ("level", 80, "steady"),
    ]


def test_what_lost_half_its_share_has_cooled_by_newtons_law(searches):
    ranking = hotterms.rank(searches)
    assert [(each.term, each.previous, each.count) for each in ranking.cooled] == [("halved", 160, 40), ("gone", 90, 0)]
    halved, gone = ranking.to_dict()["cooled"]
    assert (halved["cooling"], halved["half_life"]) == pytest.approx((math.log(4), 0.5))
    assert gone["cooling"] == pytest.approx(math.log(90 / 0.5))
    assert "12.0 h" in str(ranking)


def test_a_quieter_day_cools_nothing():
    ranking = hotterms.rank(log({"weather": days(2000, 500, usual=2000), "storm": days(200, 50)}))
    assert ([(row.term, row.status) for row in ranking.rows], ranking.cooled) == ([("storm", "steady")], [])


def test_a_share_that_fell_under_a_level_count_has_no_half_life():
    (cooled,) = hotterms.rank(log({"weather": days(500, 2000, usual=500), "storm": days(80, 80)})).cooled
    assert (cooled.cooling, cooled.half_life) == (0, None)


def test_the_window_before_is_the_last_with_rows():
    rows = log({"weather": days(500, 0, 0, 500, usual=500), "storm": days(90, 0, 0, 30)})
    ranking = hotterms.rank(rows, window="1d", at="2024-03-15")
    assert (ranking.before.start, ranking.rows[0].status) == (datetime(2024, 3, 12), "cooling")
    assert ranking.cooled[0].cooling == pytest.approx(math.log(3) / 3)


@pytest.mark.parametrize("options", [{"window": "1d"}, {"window": "6h"}, {"window": "7d"}, {"history": "1d"}])
@pytest.mark.parametrize("words", [{}, {"merge": ["停水,断水"], "keep": ["火山口"]}])
def test_text_agrees_with_a_recount_and_with_the_list_before(options, words):
    stream = Stream(mention=apart).chatter(size=120)
    before = {"6h": {"days": [LAST], "hours": (12, 18)}, "7d": {"days": [LAST - 8]}}.get(options.get("window"))
    before = before or {"days": [LAST - 1]}
    stream.plant("停水", 80, **before).plant("云朵芋泥挞", 40, **before)
    rows = stream.plant("云朵芋泥挞", 120, hours=(18, 24)).plant("停水", 3, hours=(18, 24)).frame()
    rows = rows.with_columns(side=pl.int_range(pl.len()) % 2)
    options = {"by": "side", "copies": False, "min_confidence": 0} | options | words
    ranking = hotterms.rank(rows, at="2024-03-29", **options)

    def recount(found, span):
        mine = rows.filter(pl.col("time").is_between(*span, closed="left"), side=int(found.group))
        return mine["text"].str.contains(found.term, literal=True).sum()

    planted = [row for row in ranking.rows if row.term == "云朵芋泥挞"]
    assert [row.previous for row in planted] == [recount(row, ranking.before) for row in planted]
    assert [row.status for row in planted] == ["rising"] * 2
    assert [(each.group, each.term) for each in ranking.cooled] == [("0", "停水"), ("1", "停水")]
    for each in ranking.cooled:
        assert (each.previous, each.count) == (recount(each, ranking.before), recount(each, ranking.window))
    earlier = hotterms.rank(rows, at=ranking.before.end, **options)
    assert {(each.group, each.term) for each in ranking.cooled} <= {(r.group, r.term) for r in earlier.rows if r.hot}
    (in_timeline,) = hotterms.timeline(rows, start=ranking.window.start, end="2024-03-29", **options).rankings
    assert [astuple(each)[:5] for each in in_timeline.cooled] == [astuple(each)[:5] for each in ranking.cooled]


def test_a_group_with_nothing_to_list_is_quiet():
    shops = {"a": {"x": days(usual=50), "y": days(60)}, "b": {"x": days(usual=50)}, "c": {"x": days(0, usual=50)}}
    rows = pl.concat(log(counts).with_columns(shop=pl.lit(shop)) for shop, counts in shops.items())
    ranking = hotterms.rank(rows, by="shop")
    assert ranking.to_dict()["quiet_groups"] == ["b", "c"]
    assert "shop: b\nNothing stands out." in str(ranking)


def test_an_explanation_has_each_group(searches):
    rows = pl.concat(
        [searches.with_columns(shop=pl.lit("b")), log({"x": days(usual=50)}).with_columns(shop=pl.lit("a"))]
    )
    found = hotterms.explain(rows, "growing", by="shop")
    assert [(each.row.group, each.verdict) for each in found.groups] == [("b", "listed"), ("a", "absent")]
    assert found.row == next(row for row in hotterms.rank(rows, by="shop").rows if row.term == "growing")
    assert found.to_polars().group_by("shop").agg(pl.col("count").sum()).sort("shop")["count"].to_list() == [0, 186]
    gone = hotterms.explain(searches, "gone").row
    assert (gone.previous, gone.status) == (90, "cooling")


def test_a_word_list_that_is_not_in_utf8_is_noted(searches, tmp_path):
    (path := tmp_path / "words.txt").write_bytes("天气预报\n新闻联播\n今日头条\n".encode("gbk"))
    assert any("words.txt" in note.text for note in hotterms.rank(searches, ignore=path).notes)
