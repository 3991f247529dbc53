"""The classic table, and what every method promises for text and for term logs."""

import math
from datetime import date, datetime

import polars as pl
import pytest
from streams import log, terms

import hotterms
from hotterms.options import METHODS

COUNTS = {
    "下横线": (10, 200),
    "六合彩": (1106, 1702),
    "无穷小": (200, 200),
    "线性回归": (400, 200),
    "修正": (1106, 100),
}
SCORES = {
    "bayes": [0.568446, 0.563838, 0.495763, 0.468985, 0.458960],
    "newton": [2.995732, 0.431054, 0, -0.693147, -2.403335],
    "bayes-newton": [0.536766, 0.292222, 0.055447, -0.055920, -0.149645],
}
SMALL = {"apple": (5, 4, 30), "berry": (0, 0, 9), "cherry": (20, 25, 22), "damson": (9, 9, 4), "elder": (3, 0, 0)}


@pytest.mark.parametrize("when", [{"split": "2024-03-01"}, {}, {"at": "2024-03-02", "window": "1d", "history": "28d"}])
@pytest.mark.parametrize("method", SCORES)
def test_the_classic_table(method, when):
    rows = hotterms.rank(log(COUNTS), method=method, **when).rows
    assert [(row.term, (row.history, row.count)) for row in rows] == list(COUNTS.items())
    assert [round(row.score, 6) for row in rows] == SCORES[method]


FORMS = {
    "polars": lambda rows: rows,
    "pandas": lambda rows: rows.to_pandas(),
    "strings": lambda rows: rows.with_columns(pl.col("time").dt.strftime("%Y-%m-%d %H:%M")).to_pandas(),
    "dates": lambda rows: rows.with_columns(pl.col("time").dt.date()),
    "categories": lambda rows: rows.to_pandas().astype({"term": "category"}),
    "numbered columns": lambda rows: rows.to_pandas().set_axis([0, 1], axis=1),
    "misleading names": lambda rows: rows.select(time="term", text="time", count=7, user=pl.lit("ann")),
    "aware": lambda rows: rows.with_columns(pl.col("time").dt.replace_time_zone("America/New_York")).to_pandas(),
}


@pytest.mark.parametrize("base", ["2024-03-01", date(2024, 3, 1), "2024-03-01 23:00", datetime(2024, 3, 1, 23)])
@pytest.mark.parametrize("form", FORMS)
def test_the_classic_call(form, base):
    rows = FORMS[form](log(COUNTS))
    found = hotterms.bayes_average_rank(rows, base)
    assert type(found) is type(rows)
    assert list(found.columns) == ["word", "Btp", "Atp", "TpSum", "R", "wr"]
    expected = [(term, b, a, a + b, a / (a + b)) for term, (b, a) in COUNTS.items()]
    assert list(zip(*(found[name] for name in found.columns[:5]), strict=True)) == expected
    assert [round(score, 6) for score in found["wr"]] == SCORES["bayes"]


def test_the_classic_call_returns_terms_that_only_the_history_has():
    found = hotterms.bayes_average_rank(log(SMALL), "2024-03-02")
    assert set(found["word"]) == set(SMALL)
    ranking = hotterms.rank(log(SMALL), split="2024-03-02", method="bayes")
    listed = dict(found.filter(pl.col("Atp") > 0).select("word", "wr").iter_rows())
    assert {row.term: row.score for row in ranking.rows} == pytest.approx(listed)


@pytest.mark.parametrize(
    ("times", "cause", "options"),
    [
        (["01/03/2024", "02/03/2024"], "date_order", {"date_order": "dmy"}),
        (["3月1日", "3月2日"], "year", {"year": 2024}),
        (["2024-03-01", "2024-03-02", "soon"], "allow_skipped", {"allow_skipped": True}),
    ],
)
def test_the_classic_call_takes_what_its_errors_advise(times, cause, options):
    rows = pl.DataFrame({"term": "storm", "time": times * 20})
    with pytest.raises(hotterms.Error, match=cause):
        hotterms.bayes_average_rank(rows, "2024-03-01")
    found = hotterms.bayes_average_rank(rows, "2024-03-01", **options)
    assert found.select("word", "Btp", "Atp").rows() == [("storm", 20, 20)]


@pytest.mark.parametrize("base", ["2024-02-29", "2024-03-03"])
def test_the_classic_call_refuses_an_empty_side(base):
    with pytest.raises(hotterms.Error, match=r"no rows.*2024-03-01.*2024-03-03"):
        hotterms.bayes_average_rank(log(SMALL), base)


def test_heating_is_per_day_and_takes_zero_as_a_half():
    scores = {row.term: row.score for row in hotterms.rank(log(SMALL), window="1d", method="newton").rows}
    assert scores["apple"] == pytest.approx(math.log(30 / (9 / 2)) / 1.5)
    assert scores["berry"] == pytest.approx(math.log(9 / (0.5 / 2)) / 1.5)


@pytest.mark.parametrize("scale", [1, 100])
def test_lift_is_so_many_times_the_usual(scale):
    ranking = hotterms.rank(log(SMALL).with_columns(count=scale), window="1d")
    m, expected = max(3, math.sqrt(65 * scale) / 6), 65 * scale * 9 / 75
    assert terms(ranking) == ["berry", "apple"]
    assert ranking.rows[1].expected == pytest.approx(expected)
    assert ranking.rows[1].score == pytest.approx((30 * scale + m) / (expected + m))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("column", ["term", "text"])
class TestEveryMethod:
    @pytest.fixture
    def rank(self, column, method):
        def rank(counts, change=lambda rows: rows, **options):
            everything = {"method": method, "window": "1d", "min_confidence": 0}
            return hotterms.rank(change(log(counts, column)), **everything | options)

        return rank

    def test_from_nothing_outranks_doubling(self, rank):
        listed = terms(rank(COUNTS | {"火山": (0, 100), "冰川": (100, 200)}))
        assert listed.index("火山") < listed.index("冰川")

    def test_zeros_give_finite_scores_and_absent_terms_no_row(self, rank):
        ranking = rank(SMALL)
        assert "berry" in terms(ranking)
        assert "elder" not in terms(ranking)
        assert all(math.isfinite(row.score) and math.isfinite(row.expected) for row in ranking.rows)

    def test_one_term(self, rank, method):
        rows = rank({"apple": (5, 9)}).rows
        assert [math.isfinite(row.score) and not row.hot for row in rows] == [True] * (method != "lift")

    @pytest.mark.parametrize(("split", "cause"), [("2024-02-29", "no history"), ("2024-03-03", "no rows")])
    def test_an_empty_side_is_an_error(self, rank, split, cause):
        with pytest.raises(hotterms.Error, match=cause):
            rank(SMALL, window=None, split=split)

    def test_row_order_changes_nothing(self, rank):
        assert rank(SMALL, lambda rows: rows.sample(fraction=1, shuffle=True, seed=0)).rows == rank(SMALL).rows

    def test_ties_go_by_term(self, rank):
        tied = dict.fromkeys(["pear", "fig", "lime", "kiwi"], (1, 12)) | {"cherry": (90, 50)}
        assert terms(rank(tied))[:4] == ["fig", "kiwi", "lime", "pear"]
        assert terms(rank(tied, top=2)) == ["fig", "kiwi"]

    def test_a_count_stands_for_that_many_rows(self, rank):
        assert rank(SMALL, lambda rows: rows.group_by(pl.all()).len("count")).rows == rank(SMALL).rows

    def test_prior_weight_is_m(self, rank, method):
        counts = {"apple": (5, 30), "berry": (40, 10)}
        r, v, prior = {
            "lift": (30 / (40 / 9), 40 / 9, 1),
            "bayes": (30 / 35, 30, (30 / 35 + 10 / 50) / 2),
            "bayes-newton": (math.log(6), 30, (math.log(6) + math.log(1 / 4)) / 2),
            "newton": (math.log(6), 1, math.log(6)),
        }[method]
        for m in (0, 7.5):
            assert rank(counts, prior_weight=m).rows[0].score == pytest.approx((v * r + m * prior) / (v + m))

    def test_a_short_list_is_the_start_of_a_longer_one(self, rank):
        counts = {f"Item{i}": (i % 7, 3 + i % 11) for i in range(40)} | {"cherry": (300, 50)}
        rows = rank(counts, top=20).rows
        assert [row.rank for row in rows] == list(range(1, 21))
        assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)
        assert all(rank(counts, top=top).rows == rows[:top] for top in (1, 7))
