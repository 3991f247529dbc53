"""Spark's result is the local one, to the last digit and example."""

import json
import os
import random
import shutil
import subprocess
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import counting
import polars as pl
import pytest

import hotterms
from hotterms import demo
from hotterms.options import METHODS, Options
from hotterms.pipeline.explaining import explain

EXAMPLE = Path(__file__).parents[2] / "examples" / "rank_on_spark.py"
WEEK = pl.col("time") >= datetime(2024, 3, 22)


def comments():
    """The demo's last days, with near-copies, twins, counts, a flooding author and anonymous rows."""
    draw, rows = random.Random(1), demo.comments().filter(WEEK).rows()
    stock = ["".join(chr(0x4E00 + draw.randrange(3000)) for _ in range(12)) for _ in range(30)]
    for _ in range(500):
        time = datetime(2024, 3, draw.choice([23, 28, 29]), draw.randrange(21, 24))
        row = (
            time,
            "".join(draw.sample(stock, draw.randint(2, 4))),
            f"u{draw.randrange(9)}",
            draw.choice(["app", "web"]),
        )
        rows += [row] * draw.choice([1, 1, 3])
    rows += [(datetime(2024, 3, 29, 23, 0, i % 60), f"刷屏专用{i}号", "flooder", "app") for i in range(1500)]
    footer = "本条留言经由门店意见箱转发，如需回复请在三个工作日内联系值班经理"
    rows += [(datetime(2024, 3, 29, 8, i), f"蓝莓星球{stock[i]}。{footer}", f"v{i}", "app") for i in range(25)]
    rows += [(datetime(2024, 3, 29, 7, i), f"RT @u1: {stock[i % 2]}", f"r{i}", "web") for i in range(12)]
    rows += [(datetime(2024, 3, 29, 9), "新渠道", "u1", "mail"), (datetime(2024, 3, 23, 9), "旧渠道", "u1", "fax")]
    frame = pl.DataFrame(rows, schema=["time", "text", "user", "channel"], orient="row")
    return frame.with_columns(
        user=pl.when(~pl.col("user").str.ends_with("7")).then("user"), count=pl.col("text").str.len_chars() % 3 + 1
    ).cast({"count": pl.Int64})


def searches():
    draw = random.Random(2)
    rows = [
        (
            datetime(2024, 3, 15) + timedelta(days=day, seconds=draw.randrange(86_400)),
            f"q{int(400 ** draw.random()) + 3 * (day == 14)}",
            draw.choice([None, f"u{draw.randrange(40)}"]),
            draw.choice(["north", "south", None]),
            draw.randrange(4),
        )
        for day in range(15)
        for _ in range(400)
    ]
    return pl.DataFrame(rows, schema=["time", "term", "user", "region", "count"], orient="row")


def assert_same(found, expected):
    assert expected.rows
    assert found.to_dict() == expected.to_dict()
    assert vars(found) == vars(expected) | {"reading": replace(expected.reading, files=[])}


@pytest.fixture
def distribute(spark, tmp_path):
    def distribute(rows, files=1):
        """The rows in their order, in this many partitions."""
        size = -(-len(rows) // files)
        frames = []
        for i, part in enumerate(rows.iter_slices(size)):
            part.write_parquet(tmp_path / f"{i}.parquet")
            frames.append(spark.read.parquet(str(tmp_path / f"{i}.parquet")))
        for frame in frames[1:]:
            frames[0] = frames[0].union(frame)
        return frames[0]

    return distribute


@pytest.mark.parametrize(
    ("partition", "options"),
    [
        (lambda frame: frame.repartition(5), {}),
        (lambda frame: frame.repartition(4, "channel"), {"by": "channel", "window": "3h", "method": "bayes"}),
        (
            lambda frame: frame,
            {
                "split": "2024-03-27",
                "copies": False,
                "ignore": ["烘焙课", "/刷屏/"],
                "keep": ["半价日", "不存在"],
                "merge": [["小程序闪退", "没法下单"]],
            },
        ),
    ],
    ids=["copies", "groups by the hour", "split and word lists"],
)
def test_text(rank, distribute, partition, options):
    rows, options = comments(), options | {"author": "user"}
    expected = hotterms.rank(rows, **options)
    assert bool(expected.copies) == options.get("copies", True)
    assert_same(rank(partition(distribute(rows)), **options), expected)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        *((["user", "count"], {"method": method, "author": "user"}) for method in METHODS),
        (["user", "count"], {}),
        (["count", "region"], {"where": ["region!=south", "count>1", "time>2024-03-16"]}),
        ([], {"method": "bayes", "window": "6h", "top": 500}),
        (["user", "region"], {"method": "bayes", "by": "region", "merge": [["q4", "q5"]], "ignore": ["/q1./"]}),
    ],
)
def test_term_logs(rank, distribute, columns, options):
    rows = searches().select("time", "term", *columns)
    assert_same(rank(distribute(rows).repartition(3), **options), hotterms.rank(rows, **options))


TIME = pl.col("time")
LATE = datetime(2024, 3, 25) <= TIME
WRITTEN = TIME.dt.to_string("%Y-%m-%d %H:%M:%S")
EARLY_DAYS = (TIME - pl.duration(days=14)).dt.to_string("%d/%m/%Y %H:%M")
FORMS = {
    "instants": ({"time": TIME.dt.replace_time_zone("UTC")}, "America/Los_Angeles", {}),
    "instants in a zone": ({"time": TIME.dt.replace_time_zone("UTC")}, "+05:30", {"tz": "Europe/Berlin"}),
    "wall clocks": ({"time": TIME}, "Asia/Shanghai", {}),
    "dates": ({"time": TIME.dt.date()}, "Pacific/Kiritimati", {}),
    "Unix times": ({"time": TIME.dt.epoch("ms")}, "Asia/Shanghai", {}),
    "an offset in each partition": (
        {"time": WRITTEN + pl.when(LATE).then(pl.lit("+08:00")).otherwise(pl.lit("-03:00"))},
        "UTC",
        {},
    ),
    "an offset in the last": (
        {"time": WRITTEN + pl.when(LATE).then(pl.lit("+08:00")).otherwise(pl.lit(""))},
        "UTC",
        {},
    ),
    "order proved by the last": ({"time": EARLY_DAYS}, "UTC", {}),
    "skipped rows in the last": (
        {"time": pl.when(LATE & (TIME.dt.minute() < 8)).then(pl.lit("?")).otherwise(WRITTEN)},
        "UTC",
        {},
    ),
    "one stray offset in the first": (
        {"time": WRITTEN + pl.when(pl.row_index() == 0).then(pl.lit("Z")).otherwise(pl.lit("+08:00"))},
        "UTC",
        {},
    ),
    "enough authors only together": ({"user": "u" + (pl.row_index() // 1000).cast(pl.String)}, "UTC", {}),
    "two authors": ({"user": "u" + (pl.row_index() % 2).cast(pl.String)}, "UTC", {}),
    "placeholders": ({"user": pl.row_index() % 9 * (pl.row_index() % 2)}, "UTC", {}),
    "no authors wanted": ({"user": pl.row_index() % 30}, "UTC", {"author": False}),
    "a named id": ({"ref": pl.when(pl.row_index() % 7 > 0).then(pl.row_index() % 5000)}, "UTC", {"id": "ref"}),
    "odd headers": ({"a.b `c`": pl.struct(who="term")}, "UTC", {"author": "a.b `c`.who"}),
}


@pytest.mark.parametrize(("columns", "session_zone", "options"), FORMS.values(), ids=FORMS)
def test_reading(rank, spark, distribute, columns, session_zone, options):
    rows = searches().select("time", "term").with_columns(**columns)
    spark.conf.set("spark.sql.session.timeZone", session_zone)
    try:
        assert_same(rank(distribute(rows, 3), **options), hotterms.rank(rows, **options))
    finally:
        spark.conf.unset("spark.sql.session.timeZone")


MISTAKES = {
    "too many skipped": (lambda rows: rows.with_columns(term=pl.when(~LATE).then("term")), {}),
    "a bad count": (lambda rows: rows.with_columns(count=pl.when(LATE).then(-1).otherwise(1)), {}),
    "no proof": (lambda rows: rows.filter(~LATE).with_columns(time=EARLY_DAYS), {}),
    "no such column": (lambda rows: rows, {"by": "city"}),
    "an empty window": (lambda rows: rows.filter(TIME.dt.day() != 20), {"at": "2024-03-20"}),
}


@pytest.mark.parametrize(("change", "options"), MISTAKES.values(), ids=MISTAKES)
def test_mistakes_have_the_local_message(rank, distribute, change, options):
    rows = change(searches().select("time", "term"))
    with pytest.raises(hotterms.Error) as expected:
        hotterms.rank(rows, **options)
    with pytest.raises(expected.type) as found:
        rank(distribute(rows, 3), **options)
    assert str(found.value) == str(expected.value)


def test_other_columns_of_any_type(rank, distribute):
    values = ["map('a', 1)", "array(now())", "1.50BD", "null", "X'ff'", "parse_json('[1]')", "interval 1 year"]
    rows = searches().select("time", "term")
    frame = distribute(rows).selectExpr("*", *(f"{value} AS other" for value in values))
    assert_same(rank(frame), hotterms.rank(rows))


def test_no_rows_and_no_spark_frame(rank, distribute):
    with pytest.raises(hotterms.Error, match="no rows in the frame"):
        rank(distribute(searches()).limit(0))
    with pytest.raises(hotterms.Error, match="no Spark DataFrame"):
        rank(searches())


def test_a_store(rank, spark, tmp_path):
    store = hotterms.Store(tmp_path / "the store")
    few_authors = pl.col("user").str.head(2)
    store.add(searches().with_columns(WRITTEN + "+08:00", few_authors), author="user")
    for options in ({}, {"by": "region", "tz": "UTC"}, {"where": "region=north"}):
        assert_same(rank(spark.read.parquet(str(store.folder)), **options), hotterms.rank(store, **options))


def test_documents_carry_their_ids(rank, spark, distribute, tmp_path):
    from hotterms.model.findings import Span
    from hotterms.spark.table import SparkTable

    rows = demo.comments().filter(WEEK).with_columns(id=pl.when(pl.row_index() > 0).then(pl.row_index() + 100))
    (store := hotterms.Store(tmp_path / "store")).add(rows)
    for frame in (distribute(rows, 2), spark.read.parquet(str(store.folder))):
        table = SparkTable(frame, Options())
        found = table.in_spans([Span(datetime(2024, 3, 1), datetime(2024, 4, 1))]).select("text", "id")
        assert table.reading.columns["id"] == "id"
        assert Counter(map(tuple, found.collect())) == Counter(rows.select("text", pl.col("id").cast(str)).rows())
    assert_same(rank(frame, id="id"), hotterms.rank(store, id="id"))


def test_a_store_without_its_catalog(rank, spark, tmp_path):
    store = hotterms.Store(tmp_path / "store")
    store.add(searches().rename({"user": "author"}))
    copy = shutil.copytree(store.folder, tmp_path / "copy", ignore=shutil.ignore_patterns("_*"))
    assert_same(rank(spark.read.parquet(str(copy)), by="region"), hotterms.rank(store, by="region"))


def test_the_example(spark, tmp_path):
    store, output = hotterms.Store(tmp_path / "store"), tmp_path / "hot.json"
    store.add(demo.comments())
    submit = shutil.which("spark-submit", path=Path(os.environ["SPARK_HOME"], "bin"))
    settings = ["--master", "local[1]", "--conf", "spark.ui.enabled=false"]
    subprocess.run([submit, *settings, EXAMPLE, store.folder, output], check=True, cwd=tmp_path)
    assert json.loads(output.read_bytes()) == hotterms.rank(store).to_dict()


@pytest.mark.parametrize("kind", counting.CASES)
def test_given_terms_in_given_spans_and_groups(rank, distribute, kind):
    from hotterms.spark.engine import SparkEngine

    counting.check(kind, lambda rows, options: SparkEngine(distribute(rows, 2), options))


def test_the_steps_of_an_explanation_run_on_either_engine(rank, distribute):
    from hotterms.spark.engine import SparkEngine

    rows = comments()
    with SparkEngine(distribute(rows, 2), Options()) as engine:
        found = hotterms.Explanation(**vars(explain(engine, "抽奖", Options())))
    assert found.merged
    assert found.to_dict() == hotterms.explain(rows, "抽奖").to_dict()
