import polars as pl
import pytest
from streams import log

import hotterms

ROWS = log({"usual": [50, 50], "storm": [0, 30]})


@pytest.fixture
def files(tmp_path):
    ROWS.write_parquet(tmp_path / "微博.parquet")
    ROWS.write_ndjson(tmp_path / "v1.2.jsonl")
    (tmp_path / "zhihu.csv").write_text(ROWS.write_csv() + ",\n" * 20)
    return tmp_path / "*"


def test_each_file_is_a_group_even_where_they_have_the_same_rows(files):
    found = hotterms.rank(files, by="file")
    assert found.to_polars().select("file", "count").rows() == [("v1.2", 30), ("zhihu", 30), ("微博", 30)]
    assert found.reading.skipped == 0


def test_conditions_can_name_files(files):
    assert hotterms.rank(files, where="file=微博,zhihu").rows[0].count == 60


def test_a_real_column_comes_first(tmp_path):
    ROWS.with_columns(file=pl.lit("a.py")).write_csv(tmp_path / "x.csv")
    assert hotterms.rank(tmp_path / "x.csv", by="file").rows[0].group == "a.py"
