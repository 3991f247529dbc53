import polars as pl
import pytest
from streams import Stream, apart, log, notes

import hotterms
from hotterms.scoring.methods import lift_weight


@pytest.fixture(scope="module")
def reviews():
    def side(stars, seed, **planted):
        stream = Stream(mention=apart, seed=seed).chatter(range(3), 150)
        for term, size in planted.items():
            stream.plant(term, size, [0])
        return stream.frame().with_columns(stars=stars)

    rows = pl.concat([side(1, 1, 开屏广告=60, 退款=45), side(3, 2, 开屏广告=4), side(10, 3, 夜间模式=120, 退款=3)])
    return rows.with_columns(shop=pl.int_range(pl.len()) % 2)


def clear(found):
    return set(found.to_polars().filter("hot").select("side", "term").rows())


def test_each_side_has_its_own_topics_with_counts_that_equal_a_recount(reviews):
    found = hotterms.compare(reviews, this="stars<=2", copies=False)
    assert clear(found) == {("this", "开屏广告"), ("this", "退款"), ("against", "夜间模式")}
    texts = {"this": reviews.filter(stars=1)["text"], "against": reviews.filter(pl.col("stars") > 1)["text"]}
    for row in found.to_polars().filter("hot").iter_rows(named=True):
        own, other = texts[row["side"]], texts["against" if row["side"] == "this" else "this"]
        a, b = own.str.contains(row["term"]).sum(), other.str.contains(row["term"]).sum()
        m = lift_weight(len(own))
        assert (row["count"], row["other"], row["share"]) == (a, b, a / len(own))
        assert row["score"] == pytest.approx((a + m) / (b * len(own) / len(other) + m))
        assert all(example in own for example in row["examples"])


def test_against_names_the_other_side_and_swapping_them_swaps_the_lists(reviews):
    one = hotterms.compare(reviews, this="stars=1", against="stars=3")
    other = hotterms.compare(reviews, this=["stars>2", "stars<4"], against="stars=1")
    assert clear(one) == {("this", "开屏广告"), ("this", "退款")}
    assert one.segments[0].rows == other.segments[1].rows


def test_each_group_is_compared_within_itself(reviews):
    found = hotterms.compare(reviews, this="stars<=2", by="shop").to_polars()
    for shop in "01":
        alone = hotterms.compare(reviews, this="stars<=2", where=f"shop={shop}").to_polars()
        assert len(alone)
        assert found.filter(shop=shop).drop("shop").equals(alone)


def test_a_term_log_and_sides_in_time():
    rows = log({"usual": [500, 500], "snow": [80, 5], "sun": [0, 60]})
    found = hotterms.compare(rows, this="time>=2024-03-02").to_polars().filter("hot")
    assert found.select("side", "term", "count", "other").rows() == [("this", "sun", 60, 0), ("against", "snow", 80, 5)]


def test_a_group_with_one_side_is_noted(reviews):
    rows = reviews.with_columns(shop=pl.when(pl.col("stars") == 3).then(7).otherwise("shop"))
    assert "'7'" in notes(hotterms.compare(rows, this="stars=1", by="shop"))["groups"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "Say which rows"),
        ({"this": "stars>0"}, "No row is left"),
        ({"this": "stars=1", "against": "stars<2"}, "No row is left"),
        ({"this": "stars=7"}, "commonest values are '10', '1', '3'"),
        ({"this": "star=1"}, "no column 'star'.*--this"),
        ({"this": "stars=1", "by": "stars"}, "both sides"),
        ({"this": "time=2024-03-01", "start": "2024-03-02"}, "no rows in the range"),
    ],
)
def test_mistakes(reviews, options, words):
    with pytest.raises(hotterms.Error, match=words):
        hotterms.compare(reviews, **options)


def test_what_a_small_side_lacks_by_chance_is_no_difference():
    rows = log({"usual": [5000, 40], "rare": [60, 0]})
    assert hotterms.compare(rows, this="time=2024-03-01").rows == []
    assert next(row.term for row in hotterms.compare(rows, this="time=2024-03-01", min_confidence=0).rows) == "rare"


def test_longer_documents_alone_set_no_side_apart():
    short, long = Stream(seed=1).chatter(range(3), 400), Stream(seed=2)
    long.post(0, ["，".join(long.sentence() for _ in range(4)) for _ in range(900)])
    long.post(0, [f"{long.sentence()}，开屏广告，{long.sentence()}" for _ in range(60)])
    rows = pl.concat([long.frame().with_columns(stars=1), short.frame().with_columns(stars=5)])
    assert clear(hotterms.compare(rows, this="stars=1", copies=False)) == {("this", "开屏广告")}
