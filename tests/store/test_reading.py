import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime, timedelta
from importlib.util import find_spec
from pathlib import Path

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from stores import ALWAYS, START, rows_of, searches, surge, terms_of

import hotterms
from hotterms import Error, demo
from hotterms.model.findings import Span
from hotterms.options import Options
from hotterms.pipeline.sources import open_table
from hotterms.store import Store, StoreError, transaction
from hotterms.tables import zones

FORMAT_1 = Path(__file__).parent / "format-1"


def written(*offsets, users=30):
    """A log with a surge, across a change of clocks in New York, whose rows take the offsets in turn."""
    rows = pl.concat([searches(), surge("eclipse", datetime(2024, 3, 15, 9))]).with_row_index()
    turn = pl.col("index")
    return rows.select(
        time=pl.col("time").dt.to_string("%FT%T") + pl.lit(pl.Series(offsets)).gather(turn % len(offsets)),
        term="term",
        count=turn % 3 + 1,
        user=pl.format("u{}", turn % users),
        shop=pl.lit(pl.Series(["north", 'so"uth', None])).gather(turn // 7 % 3),
    )


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (written(""), {}),
        (written(""), {"tz": "Asia/Shanghai", "by": "shop"}),
        (written("", users=19), {}),
        (written("", users=3), {"author": "user"}),
        (written("", users=3), {"by": "user"}),
        (written(""), {"author": "shop", "term": "term", "time": "time"}),
        (written("+08:00"), {}),
        (written("Z"), {"tz": "Asia/Kathmandu"}),
        (written("Z"), {"tz": "+08:07"}),
        (written("+08:00", "-05:00", ""), {}),
        (written("+08:00", "+05:37"), {"tz": "America/New_York"}),
    ],
)
def test_a_store_ranks_as_its_files_do(tmp_path, rows, options):
    store = Store(tmp_path / "store")
    rows.write_csv(tmp_path / "all.csv")
    for number, part in enumerate(rows.sample(fraction=1, shuffle=True, seed=1).iter_slices(500)):
        part.write_csv(tmp_path / f"{number}.csv")
        store.add(tmp_path / f"{number}.csv")
    ours, theirs = (open_table(source, Options(**options)) for source in (store, tmp_path / "all.csv"))
    assert ours.calendar == theirs.calendar
    assert ours.reading == replace(theirs.reading, files=[str(store.folder)], notes=ours.reading.notes)
    for span in (
        Span(START, START + timedelta(days=20)),
        Span(datetime(2024, 3, 9, 7), datetime(2024, 3, 10, 3)),
    ):
        assert_frame_equal(
            ours.between(span),
            theirs.between(span),
            check_row_order=False,
            check_column_order=False,
        )
    assert hotterms.rank(store, **options).to_dict() == hotterms.rank(tmp_path / "all.csv", **options).to_dict()


def test_documents_rank_as_their_file_does(tmp_path):
    demo.comments().write_csv(path := tmp_path / "comments.csv")
    Store(tmp_path / "store").add(path)
    for options in ({}, {"by": "channel", "method": "bayes"}, {"window": "6h"}):
        assert hotterms.rank(tmp_path / "store", **options).to_dict() == hotterms.rank(path, **options).to_dict()


def test_future_rows_count_once_their_time_has_come(tmp_path, monkeypatch):
    store = Store(tmp_path)
    store.add(surge("x", START, rows=10))
    for seconds, future in ((-1, 10), (35, 6), (90, 0)):
        for module in (zones, hotterms.tables.table):
            monkeypatch.setattr(module, "horizon", lambda zone, now=START + timedelta(seconds=seconds): now)
        calendar = store.table(Options()).calendar
        assert (calendar.future, calendar.last) == (
            future,
            START + timedelta(seconds=30 if future == 6 else 90),
        )


def test_only_the_days_needed_are_read(tmp_path):
    store = Store(tmp_path)
    store.add(written("Z"))
    expected = hotterms.rank(store, history="7d", tz="Asia/Kolkata").to_dict()
    for path in store.files()[:6]:
        path.unlink()
    assert hotterms.rank(tmp_path, history="7d", tz="Asia/Kolkata").to_dict() == expected


def test_a_stamp_changes_only_with_its_rows(tmp_path):
    store = Store(tmp_path)
    store.add(searches(days=2).with_columns(shop=pl.lit("north")))
    days = [Span(START + timedelta(days=n), START + timedelta(days=n + 1)) for n in range(2)]
    before = [store.table(Options()).stamp(day) for day in days]
    store.add(surge("x", days[1].start))
    assert [store.table(Options()).stamp(day) == old for day, old in zip(days, before, strict=True)] == [
        True,
        False,
    ]
    assert store.table(Options(by="shop")).stamp(days[0]) != before[0]


def test_a_table_outlives_compaction_and_pruning(tmp_path):
    store = Store(tmp_path)
    store.add(searches(days=2))
    table = store.table(Options())
    for _ in range(transaction.MOST_FILES):
        store.add(surge("x", START + timedelta(days=1)))
    store.prune("2024-03-02")
    assert_frame_equal(table.between(ALWAYS), searches(days=2), check_row_order=False)
    del table
    store.prune("2024-03-02")
    assert not list((tmp_path / "_hotterms" / "old").iterdir())


def test_a_reader_that_never_ends_does_not_fill_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "RETENTION", -1)
    store = Store(tmp_path)
    store.add(searches(days=2))
    table = store.table(Options())
    store.prune("2024-03-02")
    with pytest.raises(StoreError, match="is missing"):
        table.between(ALWAYS)


@pytest.mark.parametrize(
    "options",
    [{"sheet": "a"}, {"encoding": "gbk"}, {"year": 2024}, {"text": "term"}, {"time": "shop"}, {"by": "town"}],
)
def test_options_that_cannot_apply_are_named(tmp_path, options):
    Store(tmp_path).add(written(""))
    with pytest.raises(Error, match=f"^--{next(iter(options))} "):
        Store(tmp_path).table(Options(**options))


def flip(content):
    return content[:40] + bytes([content[40] ^ 1]) + content[41:]


@pytest.mark.parametrize(
    ("pattern", "spoil", "message"),
    [
        ("day=*/*", flip, "is damaged"),
        ("day=*/*", lambda content: content[:-9], "is damaged"),
        ("day=*/*", None, "is missing"),
        ("*/catalog.sqlite", lambda content: b"", "is damaged"),
        ("*/catalog.sqlite", lambda content: content[:3000], "is damaged"),
        ("*/catalog.sqlite", lambda content: b"x" * len(content), "is damaged"),
        ("*/catalog.sqlite", None, "No such file|cannot find"),
        ("*/format.json", lambda content: b"{", "is damaged"),
        ("*/format.json", lambda content: b'{"format": 99}', "format 99.*Upgrade"),
    ],
)
def test_damage_and_newer_formats_are_named(tmp_path, pattern, spoil, message):
    Store(tmp_path).add(searches(days=1))
    (path,) = tmp_path.glob(pattern)
    path.write_bytes(spoil(path.read_bytes())) if spoil else path.unlink()
    with pytest.raises(StoreError, match=message) as caught:
        rows_of(tmp_path)
    assert path.name in str(caught.value)
    if "day" not in pattern:
        with pytest.raises(StoreError, match=message):
            Store(tmp_path).add(searches(days=1))
        assert len(list(tmp_path.glob("day=*/*"))) == 1


@pytest.fixture
def mixed(tmp_path):
    store = Store(tmp_path / "store")
    store.add(pl.DataFrame({"time": ["2024-03-01 10:00"], "term": ["x"]}))
    table = store.table(Options())  # Keeps the merged files on the disk.
    for _ in range(6):
        store.add([{"time": "2024-03-02T01:00+08:00", "term": "y", "count": 2, "user": "u", "shop": "north"}])
    yield store.folder
    del table


def test_duckdb_reads_each_row_once(mixed):
    query = """SELECT day::text, time::text, "offset", term, author, other->>'shop', sum(count)
        FROM '{}' GROUP BY ALL"""
    for glob in ("day=*/*.parquet", "**/*.parquet"):
        assert sorted(duckdb.sql(query.format(mixed / glob)).fetchall()) == [
            ("2024-03-01", "2024-03-01 10:00:00", None, "x", None, None, 1),
            ("2024-03-02", "2024-03-02 01:00:00", 28_800, "y", "u", "north", 12),
        ]


@pytest.mark.skipif(not (find_spec("pyspark") and shutil.which("java")), reason="needs PySpark and Java")
def test_spark_reads_the_folder_in_any_session_zone(mixed):
    script = """
import sys
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[1]").config("spark.sql.session.timeZone", "Asia/Tokyo")
spark = spark.config("spark.driver.host", "127.0.0.1").config("spark.ui.enabled", "false").getOrCreate()
rows = spark.read.parquet(sys.argv[1])
print(dict(rows.dtypes)["time"], *sorted(f"{row.time:%d %H} {row.offset}" for row in rows.collect()), sep=",")
"""
    result = subprocess.run([sys.executable, "-c", script, mixed], capture_output=True, text=True, check=True)
    assert result.stdout.strip().split(",") == ["timestamp_ntz", "01 10 None", *["02 01 28800"] * 6]


def test_a_store_of_format_1_still_works(tmp_path):
    """It was made once, from the files beside it. Never make it anew: it stands for the stores of users."""
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    store = Store(tmp_path / "store")
    assert rows_of(store, by="shop", tz="UTC").sort("time").rows() == [
        (datetime(2024, 3, 1, 17), "桂花", 2, "u1", "north"),
        (datetime(2024, 3, 2, 9), "tea", 1, None, "南店"),
        (datetime(2024, 3, 3, 10), "te", 1, None, ""),
    ]
    assert store.table(Options(tz="UTC")).calendar.days == {
        START.date() + timedelta(n): k for n, k in enumerate((2, 1, 1))
    }
    pl.read_csv(tmp_path / "shops.csv", infer_schema=False).write_parquet(tmp_path / "shops.parquet")
    assert store.add(tmp_path / "shops.parquet").added == 0
    assert store.add([{"id": "2", "time": "2024-03-09", "term": "x"}], id="id").added == 0
    assert store.add([{"time": "2024-02-01", "term": "pruned"}], key="first").added == 0
    (tmp_path / "cut.csv").write_bytes((tmp_path / "cut.csv").read_bytes() + b"apot\n")
    store.add(tmp_path / "cut.csv")
    assert terms_of(store) == ["tea", "teapot", "桂花"]


def test_a_header_that_has_had_two_roles_is_offered_once(tmp_path):
    rows = [{"time": "2024-03-01", "term": "tea", "who": "ann"}]
    Store(tmp_path).add(rows)
    Store(tmp_path).add(rows, author="who")
    with pytest.raises(hotterms.Error, match="shop") as raised:
        hotterms.rank(tmp_path, by="shop")
    assert str(raised.value).count("'who'") == 1
