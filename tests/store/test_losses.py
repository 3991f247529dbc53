"""What is pruned is gone from the disk, and what was pruned or damaged comes back from its sources."""

import sys
from collections import Counter
from types import SimpleNamespace

import polars as pl
import pytest
from click.testing import CliRunner
from stores import START, rows_of, searches

import hotterms
from hotterms.cli import main
from hotterms.store import Store, StoreError, catalog

ROWS = searches(days=5).with_columns(id=pl.format("r{}", pl.row_index()))
DAY = pl.col("time").dt.day()


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


def saved(folder, *files):
    for number, rows in enumerate(files):
        rows.write_csv(folder / f"{number}.csv")
    return [folder / f"{number}.csv" for number in range(len(files))]


def events(rows):
    return Counter(rows.select("time", "term").rows())


def spoil(store, delete=False):
    path = max(store.folder.glob("day=2024-03-04/*"), key=lambda path: path.stat().st_size)
    path.unlink() if delete else path.write_bytes(b"spoiled")
    return path


def test_no_byte_of_a_pruned_row_is_left(store, tmp_path):
    for number in range(40):
        rows = pl.DataFrame({"time": START, "text": [f"secret text {number} {n}" for n in range(30)]})
        rows = rows.with_columns(user=pl.format("secret user {}", pl.row_index()), id=pl.col("text") + " secret id")
        store.add(saved(tmp_path, rows), id="id")
    store.add([{"time": "2024-03-02", "text": "kept"}] * 50)
    assert store.prune("2024-03-02") == 1200
    assert [path for path in store.folder.rglob("*") if path.is_file() and b"secret" in path.read_bytes()] == []
    assert len(list(store.folder.glob("day=*/*")) + list(store.folder.glob("_hotterms/old/*"))) == 1


@pytest.mark.parametrize("stray", [[], [{"time": "2150-01-01", "term": "x"}]], ids=["plain", "with a stray row"])
@pytest.mark.parametrize("day", ["2042-03-02", "2025-03-02", "2024-03-06"])
def test_a_prune_that_leaves_nothing_must_be_forced(store, day, stray):
    store.add(ROWS.drop("id").with_columns(pl.col("time").cast(pl.String)).to_dicts() + stray)
    refused = CliRunner().invoke(main, ["prune", str(store.folder), "--before", day])
    assert (refused.exit_code, "--force" in refused.stderr) == (2, True)
    assert (
        CliRunner().invoke(main, ["prune", str(store.folder), "--before", day, "--force"]).stdout
        == "Rows removed: 1,000\n"
    )


SOURCES = {
    "one file": ([ROWS.drop("id")], {}),
    "by id": ([pl.concat([ROWS, ROWS.filter(DAY == 4).head(9)])], {"id": "id"}),
    "overlapping exports": ([ROWS.drop("id").head(700), ROWS.drop("id").slice(300)], {}),
    "two servers": ([searches(days=5, seed=seed).with_columns(pl.col("time").dt.date()) for seed in (1, 2)], {}),
    "a grown log": ([ROWS.head(700), ROWS], {}),
}
EACH_SOURCE = pytest.mark.parametrize(("files", "options"), SOURCES.values(), ids=SOURCES)


@EACH_SOURCE
def test_pruned_rows_come_back_on_purpose_and_once(store, tmp_path, files, options):
    paths = saved(tmp_path, *files)
    store.add(paths, **options)
    whole, removed = events(rows_of(store)), store.prune("2024-03-04")
    done = store.add(paths, **options)
    assert (done.added, "--restore" in done.notes[-1].text) == (0, True)
    assert [sum(store.add(path, restore=True, **options).added for path in paths) for _ in range(2)] == [removed, 0]
    assert (events(rows_of(store)), store.add(paths, **options).notes) == (whole, [])


@EACH_SOURCE
@pytest.mark.parametrize("delete", [False, True], ids=["damaged", "missing"])
@pytest.mark.parametrize("merged", [False, True], ids=["added in turn", "added at once"])
def test_adding_the_sources_again_mends_a_file(store, tmp_path, files, options, delete, merged):
    paths = saved(tmp_path, *files)
    for each in [paths] if merged else paths:
        store.add(each, **options)
    whole = events(rows_of(store))
    spoil(store, delete)
    with pytest.raises(StoreError, match="add that day's source files to the store again"):
        rows_of(store)
    for path in paths * 2:
        done = store.add(path, **options)
    assert (done.added, done.notes, events(rows_of(store))) == (0, [], whole)
    assert sorted(store.folder.glob("day=*/*")) == store.files()


def test_rows_that_are_still_lost_are_reported_until_their_frame_restores_them(store, tmp_path):
    posted, path = searches(days=5, seed=2), saved(tmp_path, ROWS)
    for rows in (path, *posted.iter_slices(50)):
        store.add(rows)
    whole = events(rows_of(store))
    spoil(store)
    store.add(path)
    (note,) = (note for note in hotterms.rank(store).notes if note.kind == "lost")
    assert f"lacks {whole.total() - len(rows_of(store))} rows" in note.text
    store.add(posted, restore=True)
    assert events(rows_of(store)) == whole
    assert "lost" not in [note.kind for note in hotterms.rank(store).notes]


def test_another_source_leaves_a_damaged_file_to_its_backup(store, tmp_path):
    large, small = saved(tmp_path, ROWS, searches(days=5, per_day=30, seed=2))
    for path in (large, small):
        store.add(path)
    backup = {path: path.read_bytes() for path in store.files()}
    path = spoil(store)
    assert [note.kind for note in store.add(small).notes] == ["still damaged"]
    path.write_bytes(backup[path])
    assert len(rows_of(store)) == 1150


def test_on_macos_files_and_the_catalog_are_flushed_through_the_drive(store, monkeypatch):
    store.add(ROWS)
    with catalog.writing(store.folder) as db:
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)
    calls = []
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda _, call: calls.append(call)))
    monkeypatch.setattr(catalog, "sys", SimpleNamespace(platform="darwin"))
    catalog.sync(store.files()[0])
    assert calls == [51]
