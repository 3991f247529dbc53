"""A ranking from the saved counts is that from the rows, whatever has happened to them."""

import os
import shutil
from datetime import timedelta

import polars as pl
import pytest
from stores import START, searches, surge

import hotterms
from hotterms.store import Store, StoreError, counts, datafiles

ROWS = pl.concat([searches(), surge("eclipse", START + timedelta(days=14, hours=9))]).with_columns(
    user=pl.format("u{}", pl.int_range(pl.len()) % 37), shop=pl.format("s{}", pl.int_range(pl.len()) % 3)
)
OPTIONS = [
    {},
    {"method": "bayes"},
    {"window": "36h"},
    {"window": "2d", "by": "shop"},
    {"merge": ["usual 1,usual 2"]},
    {"author": False},
    {"author": "shop"},
    {"tz": "+05:30"},
]


@pytest.fixture(autouse=True)
def small_files_count(monkeypatch):
    monkeypatch.setattr(counts, "FEWEST_ROWS", 50)


@pytest.fixture
def store(tmp_path):
    (store := Store(tmp_path / "store")).add(ROWS.drop("user"))
    return store


def saved(store):
    return sorted(store.folder.rglob("*.counts"))


def ranked(source, **options):
    return hotterms.rank(source, **{"method": "bayes"} | options).rows


@pytest.mark.parametrize("adds", [1, 3])
@pytest.mark.parametrize("form", ["plain", "authors", "counts", "zoned"])
def test_saved_counts_give_what_the_rows_give(form, adds, tmp_path):
    rows = {
        "plain": ROWS.drop("user"),
        "authors": ROWS,
        "counts": ROWS.drop("user").with_columns(count=1 + pl.int_range(pl.len()) % 5),
        "zoned": ROWS.drop("user").with_columns(pl.col("time").dt.replace_time_zone("UTC")),
    }[form]
    store = Store(tmp_path / "store")
    for part in range(adds):  # Each day has large and small files.
        store.add(rows.filter((pl.int_range(pl.len()) % 7 // 3) % adds == part))
    for options in OPTIONS:
        expected = hotterms.rank(rows, **options).rows
        assert [hotterms.rank(store, **options).rows for _ in range(2)] == [expected] * 2, options
    assert saved(store)


def test_a_ranking_after_an_add_reads_no_history(store, monkeypatch):
    read, days = datafiles.read, set()
    monkeypatch.setattr(
        datafiles, "read", lambda folder, files: days.update(f.day for f in files) or read(folder, files)
    )
    assert ranked(store) == ranked(ROWS.drop("user"))
    assert days <= {"2024-03-14", "2024-03-15"}


@pytest.mark.parametrize("fault", ["missing", "empty", "flipped", "another's"])
def test_bad_counts_are_made_again(fault, store):
    expected, (path, other, *_) = ranked(store), saved(store)
    content = path.read_bytes()
    path.unlink()
    if fault != "missing":
        flipped = content[:50] + bytes([content[50] ^ 1]) + content[51:]
        path.write_bytes({"empty": b"", "flipped": flipped, "another's": other.read_bytes()}[fault])
    assert ranked(store) == expected
    assert pl.read_parquet(path.read_bytes()[4:]).sort("term").equals(pl.read_parquet(content[4:]).sort("term"))


def test_a_store_where_nothing_can_be_saved_ranks(store):
    expected = ranked(store)
    for path in saved(store):  # Unlike permissions, this stops root too.
        path.unlink()
        path.mkdir()
    assert ranked(store) == expected


@pytest.mark.parametrize("fault", ["missing", "changed"])
def test_counts_hide_no_damaged_data_file(fault, store):
    path = store.files()[3]
    if fault == "missing":
        shutil.rmtree(path.parent)
    else:
        path.write_bytes(path.read_bytes()[::-1])
        os.utime(path, (1, 1))
    with pytest.raises(StoreError, match=path.name):
        ranked(store)


def test_prune_and_forget_take_the_counts_along(store):
    ranked(store, by="shop")
    store.prune("2024-03-04")
    store.forget(where="term=eclipse")
    assert {path.name.partition(".")[0] for path in saved(store)} == {path.stem for path in store.files()}
    assert not any("eclipse" in pl.read_parquet(path.read_bytes()[4:])["term"] for path in saved(store))
    assert "eclipse" not in [row.term for row in ranked(store)]


def test_a_reader_that_a_forget_overtook_saves_nothing(store):
    file = store.table(hotterms.options.Options())._snapshot.files[-1]
    for path in saved(store):
        path.unlink()

    def read():
        rows = datafiles.read(store.folder, [file]).select("term", "count").collect()
        store.forget(where=f"time={file.day}")
        return rows

    assert counts.of(store.folder, file, "", read)["count"].sum() == file.rows
    assert [path for path in saved(store) if path.stat().st_size] == []
