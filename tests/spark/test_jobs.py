"""Settings and files as Spark has them."""

import polars as pl
from saved_tables import ROWS, read


def test_shuffle_partitions_may_be_auto(spark, rank, monkeypatch):
    frame = spark.createDataFrame([(str(time), text[:2]) for time, text in ROWS], ["time", "term"])
    expected = rank(frame).rows
    # Only Databricks lets the setting be made.
    get = type(spark.conf).get
    monkeypatch.setattr(
        type(spark.conf),
        "get",
        lambda conf, key, *rest: "auto" if "shuffle.partitions" in key else get(conf, key, *rest),
    )
    assert expected
    assert rank(frame).rows == expected


def test_the_parquet_that_spark_writes_holds_instants(spark, tmp_path):
    spark.sql("SELECT timestamp'2024-03-05 07:30:00+08:00' AS time, 'a' AS term").write.parquet(str(tmp_path / "out"))
    rows, _ = read(tmp_path / "out")
    assert rows.select(pl.col("time").dt.strftime("%d %H:%M"), "offset").rows() == [("04 23:30", 0)]
