"""tests/store/format-1 was made once, from the files beside it. Never make it anew: it stands for users' stores."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from stores import ALWAYS, terms_of

from hotterms.options import Options
from hotterms.store import Store, migrations

FORMAT_1 = Path(__file__).parent / "format-1"
OLD_TERMS = ["te", "tea", "桂花"]
ROW = [{"time": "2024-03-09", "term": "x"}]


@pytest.fixture
def store(tmp_path):
    shutil.copytree(FORMAT_1, tmp_path, dirs_exist_ok=True)
    return Store(tmp_path / "store")


def catalog_of(store):
    with closing(sqlite3.connect(store.folder / "_hotterms" / "catalog.sqlite")) as db:
        return migrations.format_of(db), list(db.iterdump())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_reading_an_old_store_writes_nothing(store, monkeypatch):
    monkeypatch.setitem(migrations.STEPS, migrations.latest() + 1, lambda db: db.execute("CREATE TABLE later (x)"))
    before = contents(store.folder)
    assert (terms_of(store), len(store.files())) == (OLD_TERMS, 2)
    assert contents(store.folder) == before


def test_a_write_runs_the_steps_in_order_and_once_while_a_reader_goes_on(store, tmp_path, monkeypatch):
    first = migrations.latest() + 1
    monkeypatch.setitem(migrations.STEPS, first + 1, lambda db: db.execute("ALTER TABLE later ADD COLUMN y"))
    monkeypatch.setitem(migrations.STEPS, first, lambda db: db.execute("CREATE TABLE later (x)"))
    table, new = store.table(Options()), Store(tmp_path / "new")
    for each in (store, store, new):
        each.add(ROW)
    assert table.between(ALWAYS).height == 3
    assert json.loads((store.folder / "_hotterms" / "format.json").read_bytes()) == {"format": first + 1}
    migrated, made = ([line for line in catalog_of(each)[1] if line.startswith("CREATE")] for each in (store, new))
    assert (catalog_of(store)[0], migrated) == (first + 1, made)


@pytest.mark.parametrize("end", ["os._exit(9)", "1 / 0"], ids=["killed", "failed"])
def test_a_migration_is_all_or_nothing(store, end):
    script = f"""
import os, sys
from hotterms.store import Store, migrations
def step(db):
    db.execute("PRAGMA cache_size = 1")  # So that the changes reach the file.
    db.execute("DELETE FROM files")
    db.execute("CREATE TABLE later AS SELECT randomblob(5000000)")
    {end}
migrations.STEPS[migrations.latest() + 1] = step
Store(sys.argv[1]).add({ROW})
"""
    before = catalog_of(store)
    assert subprocess.run([sys.executable, "-c", script, store], capture_output=True).returncode
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(migrations.STEPS, migrations.latest() + 1, lambda db: None)
        assert terms_of(store) == OLD_TERMS
        assert catalog_of(store) == before
        assert store.add(ROW).added == 1
        assert catalog_of(store)[0] == migrations.latest()


def test_format_2_keeps_no_text_in_the_catalog(store, tmp_path):
    path = store.folder / "_hotterms" / "catalog.sqlite"
    assert "南店".encode() in path.read_bytes()
    assert store.add(tmp_path / "shops.csv", restore=True).added == 0
    assert "南店".encode() not in path.read_bytes()


def test_a_damaged_file_of_format_1_is_mended(store, tmp_path):
    store.files()[0].write_bytes(b"spoiled")
    assert store.add(tmp_path / "shops.csv").added == 2
    assert terms_of(store) == OLD_TERMS
