from datetime import timedelta

import pytest
from streams import DAYS, LAST, START, Stream, apart, eventful, log, searches

import hotterms
from hotterms.options import METHODS


@pytest.fixture(scope="module")
def rows():
    stream = eventful(mention=apart).plant("罕见", 2).plant("冰川", 20, range(LAST)).plant("冰川", 5)
    return stream.plant("泸定地震", 20).plant("泸定地震，救援队", 15).frame()


@pytest.mark.parametrize(
    ("term", "options", "verdict", "reason"),
    [
        ("云朵芋泥挞", {}, "listed", "rank 1"),
        (" ＯＲＢＩＴ nine ", {}, "listed", "rank"),
        ("云朵芋泥挞", {"ignore": ["云朵芋泥挞"]}, "ignored", "ignore"),
        ("云朵芋泥挞", {"ignore": ["/芋泥/"]}, "ignored", "ignore"),
        ("停水", {}, "absent", "no voices"),
        ("never written", {}, "absent", "no voices"),
        ("罕见", {}, "few voices", "2 in the window"),
        ("芋泥", {}, "part", "云朵芋泥挞"),
        ("Orbit", {}, "part", "Orbit Nine"),
        ("挞", {}, "not a term", "keep"),
        ("冰川", {}, "not rising", "5 in the window"),
        ("救援队", {}, "grouped", "泸定地震"),
        ("Orbit Nine", {"top": 1}, "below top", "top 1"),
    ],
)
def test_verdicts(rows, term, options, verdict, reason):
    found = hotterms.explain(rows, term, **options)
    assert (found.verdict, bool(found.row.rank)) == (verdict, verdict == "listed")
    assert reason in found.reason.text


@pytest.mark.parametrize(
    ("term", "verdict"),
    [("berry", "listed"), ("apple", "below top"), ("Berry", "absent"), ("cherry", "not rising"), ("fig", "ignored")],
)
def test_verdicts_in_a_log(term, verdict):
    rows = log({"apple": (5, 20), "berry": (0, 20), "cherry": (90, 50), "fig": (0, 30)})
    assert hotterms.explain(rows, term, top=1, ignore=["fig"]).verdict == verdict


def test_a_reason_names_no_row_that_is_off_the_list(rows):
    assert hotterms.explain(rows, "救援队", top=1).verdict == "below top"


@pytest.mark.parametrize(("counts", "why"), [((0, 4), "at least 5"), ((20, 30), "2 times"), ((2, 6), "chance alone")])
def test_a_listed_term_that_is_not_hot_says_why(counts, why):
    found = hotterms.explain(log({"apple": (500, 500), "berry": counts}), "berry")
    assert (found.verdict, found.row.hot) == ("listed", False)
    assert why in found.reason.text
    assert not any("e-" in test.text for test in found.tests)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", ["text", "log"])
def test_figures_are_the_rankings_whether_listed_or_not(rows, kind, method):
    rows = rows if kind == "text" else searches()
    listed = hotterms.rank(rows, method=method, top=4).rows
    for row in listed:
        assert hotterms.explain(rows, row.term, method=method, top=4).row == row
        found = hotterms.explain(rows, row.term, method=method, top=1)
        assert (found.row.counts, found.row.expected, found.row.hot) == (row.counts, row.expected, row.hot)
        assert found.row.score == pytest.approx(row.score)
        assert found.formula.endswith(f"= {row.score:.6g}")
        assert all("passed" in test.text for test in found.tests) == row.hot


def test_a_term_of_the_history_has_its_counts_examples_and_first_time(rows):
    found = hotterms.explain(rows, "停水")
    assert found.row.counts == [0] * (LAST - 2) + [15, 0, 0]
    assert found.first_seen == rows.filter(rows["text"].str.contains("停水"))["time"].min()
    assert ["停水" in example for example in found.row.examples] == [True] * 3
    assert {*zip(found.row.example_times, found.row.examples, strict=True)} <= {*rows.select("time", "text").rows()}


def test_rows_merged_as_copies(rows):
    found = hotterms.explain(rows, "抽奖")
    assert (found.row.count, found.merged, [group.rows for group in found.copies]) == (1, 29, [29])
    assert hotterms.explain(rows, "抽奖", copies=False).row.count == 30


@pytest.mark.parametrize(
    ("baseline", "days", "hours", "options"),
    [
        ("weekday", range(0, DAYS, 7), (0, 24), {}),
        ("hours", range(DAYS), (8, 9), {"window": "1h", "at": START + timedelta(days=LAST, hours=9)}),
    ],
)
def test_the_expected_count_is_the_highest_baseline(baseline, days, hours, options):
    found = hotterms.explain(Stream().chatter().plant("例会", 40, days, hours=hours).frame(), "例会", **options)
    assert found.row.expected == max(found.baselines.values()) == pytest.approx(40, rel=0.2)
    assert found.baselines[baseline] > 3 * found.baselines["history"]
    assert found.row.expected == found.baselines[found.row.baseline]


@pytest.mark.parametrize("term", ["", "  ", "！？", None, "x" * 2000])
def test_what_can_be_no_term_is_an_error(rows, term):
    with pytest.raises(hotterms.Error, match="term"):
        hotterms.explain(rows, term)


@pytest.mark.parametrize("at", [None, "2024-03-20"])
@pytest.mark.parametrize("kind", ["text", "term"])
@pytest.mark.parametrize("place", ["frame", "file", "store"])
def test_first_seen_covers_the_whole_source(place, kind, at, tmp_path):
    stream = Stream().chatter(size=60).post(-1500, ["冰川"]).post(19, ["冰川"] * 9)
    source = rows = stream.frame().rename({"text": kind})
    if place == "file":
        rows.write_csv(source := tmp_path / "rows.csv")
    elif place == "store":
        hotterms.Store(source := tmp_path / "store").add(rows)
    assert hotterms.explain(source, "冰川", at=at).first_seen == rows["time"].min()
