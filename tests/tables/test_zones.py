import polars as pl
import pytest
from stores import searches

import hotterms


@pytest.mark.parametrize("stray_first", [True, False])
@pytest.mark.parametrize(("suffix", "zone"), [("+08:00", "UTC+08:00"), ("", None)])
def test_one_row_with_another_offset_does_not_move_the_days(tmp_path, suffix, zone, stray_first):
    usual = searches().with_columns(pl.col("time").dt.to_string("%FT%T") + suffix)
    stray, store = pl.DataFrame({"time": ["2024-03-05T10:00:00Z"], "term": "x"}), hotterms.Store(tmp_path / "store")
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    for path, rows in zip(paths, [stray, usual] if stray_first else [usual, stray], strict=True):
        rows.write_csv(path)
        store.add(path)
    alone = hotterms.rank(usual)
    for source in (paths, store):
        ranking = hotterms.rank(source)
        assert (ranking.reading.zone, ranking.window, ranking.voices[-1]) == (zone, alone.window, alone.voices[-1])
        assert sum(ranking.voices) == len(usual) + 1
