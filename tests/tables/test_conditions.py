from datetime import datetime

import polars as pl
import pytest

import hotterms
from hotterms.options import Options
from hotterms.support.conditions import parse
from hotterms.tables.conditions import on_cells, on_times

LONG = "1750000000000000001"


@pytest.mark.parametrize(
    ("condition", "meeting", "failing"),
    [
        ("x<=2", ["1", "2", "2.0", " -3 ", "1e0"], ["10", "2.5", "", None, "n/a", "nan"]),
        ("x > 1,000", ["1001", "1,200", "1.2万", "3k", "10万+", "１００１"], ["999", "1,000", "50%"]),
        ("x＜＝2", ["2"], ["3"]),
        ("x≥50%", ["0.5", "80%"], ["0.4", "8%"]),
        ("x=2", ["2", "2.0", "02"], ["20", "two", None]),
        ('x="12.10"', ["12.10"], ["12.1"]),
        (f"x={LONG}", [LONG], [LONG[:-1] + "2"]),
        ("x == weibo, zhihu", ["weibo", "zhihu"], ["weibo2", "Weibo", None]),
        ("x=微博，知乎", ["微博", "知乎"], ["头条"]),
        ("x!=a,b", ["c", "", None], ["a", "b"]),
        ("x='a, b',c", ["a, b", "c"], ["a", "b"]),
        ("x=", ["", None], ["a"]),
        ("x!=", ["a"], ["", None]),
        ("x=True", ["true", "TRUE"], ["false"]),
        ("x=it's", ["it's"], ["its"]),
        ("x=.*", [".*"], ["a"]),
        ("x=a'); DROP TABLE t; --", ["a'); DROP TABLE t; --"], ["a"]),
        ("x=R&D", ["R&D"], ["R"]),
        ("x>=10.2.0", ["10.2", "10.10.0", "v11.0.1", "10.2.0.31"], ["9.9.9", "10.1.9", "", "beta"]),
        ("x<12.10", ["12.9.0.31", "11"], ["12.10.0.1", "13.0.0"]),
        ("x<=P2", ["P1", "p2"], ["P10", "Q1"]),
        ("x<=2024-03-05", ["2024/3/5", "2024-03-05 23:59", "2023-12-31"], ["2024-03-06", "2024/10/1", ""]),
    ],
)
def test_cells(condition, meeting, failing):
    (parsed,) = parse(condition)
    cells = pl.DataFrame({"x": [*meeting, *failing]}, schema={"x": pl.String})
    found = cells.select(on_cells(parsed, pl.col("x"))).to_series().to_list()
    assert (parsed.column, found) == ("x", [True] * len(meeting) + [False] * len(failing))


@pytest.mark.parametrize(("sign", "days"), [("<", [1]), ("<=", [1, 2]), ("=", [2]), ("!=", [1, 3]), (">", [3])])
def test_a_bare_date_is_its_whole_day(sign, days):
    times = pl.DataFrame({"time": [datetime(2024, 3, day, 12) for day in (1, 2, 3)]})
    (condition,) = parse(f"time{sign}2024年3月2日")
    assert times.filter(on_times(condition, pl.col("time"), Options(), None))["time"].dt.day().to_list() == days


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("stars", "must be a column"),
        ("<=2", "must be a column"),
        ("stars=<2", "must be a column"),
        (2, "must be a column"),
        ("stars<=2 AND likes>3", "more than one condition"),
        ("a=1 or 1=1", "more than one condition"),
        ("a=1&b=2", "more than one condition"),
        ("stars<=two", "no number, date or version"),
        ("stars<=", "no number, date or version"),
    ],
)
def test_a_wrong_condition_gets_its_remedy(condition, words):
    with pytest.raises(hotterms.Error, match=words):
        on_cells(parse([condition])[0], pl.col("x"))
