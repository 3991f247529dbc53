"""The ranking commands, as real processes."""

import json
import os
import re
import subprocess
import sys

import polars as pl
import pytest
from streams import eventful, searches

import hotterms


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    eventful().frame().write_csv(folder / "posts.csv")
    searches().write_csv(folder / "log.csv")
    (folder / "bad.csv").write_text("time,text\nsoon,hello\nlater,world\n")
    (folder / "ignore.txt").write_text("云朵芋泥挞\n", "utf-8")
    return folder


@pytest.fixture
def run(folder):
    def run(line, *flags, status=0, **how):
        command, env = [sys.executable, *flags, "-m", "hotterms", *line.split()], os.environ | {"PYTHONUTF8": "1"}
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8", **how)
        assert done.returncode == status, done.stderr
        return done

    return run


def test_demo(run):
    assert re.search(r"下横线.*六合彩.*无穷小.*线性回归.*修正.*Made-up.*云朵芋泥挞", run("demo").stdout, re.DOTALL)


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("rank posts.csv --at 2024-03-28 --top 3", lambda: hotterms.rank("posts.csv", at="2024-03-28", top=3)),
        ("timeline log.csv --start 2024-03-27", lambda: hotterms.timeline("log.csv", start="2024-03-27")),
        ("explain 抽奖 posts.csv --no-copies", lambda: hotterms.explain("posts.csv", "抽奖", copies=False)),
    ],
)
def test_json_is_what_python_gives(run, folder, monkeypatch, line, call):
    monkeypatch.chdir(folder)
    assert json.loads(run(f"{line} --format json").stdout) == call().to_dict()


def test_word_lists_standard_input_and_csv(run, folder):
    line = "rank - --format csv --ignore ignore.txt --ignore /orbit|nine/ --keep 抽奖 --merge 影音,电影,音乐"
    done = run(f"{line} --method newton --top 99 --min-confidence 0", input=(folder / "posts.csv").read_text("utf-8"))
    shown = pl.read_csv(done.stdout.encode())
    assert {"抽奖", "影音"} <= set(shown["term"])
    assert {"云朵芋泥挞", "Orbit Nine", "电影"}.isdisjoint(shown["term"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rank missing.csv", "missing.csv"),
        ("rank posts.csv --text body", "body.*time.*text.*--text"),
        ("rank bad.csv", "soon"),
        ("rank log.csv --at 2020-01-01", "2024-03-01.*2024-03-29.*--at"),
    ],
)
def test_a_mistake_gives_one_message(run, line, message):
    done = run(line, status=2)
    assert done.stdout == ""
    assert re.fullmatch(f"Error: .*{message}.*\n", done.stderr)


@pytest.mark.parametrize(
    ("line", "unneeded"), [("--help", {"numba", "rjieba", "polars", "numpy"}), ("rank log.csv", {"numba", "rjieba"})]
)
def test_heavy_modules_load_only_when_needed(run, line, unneeded):
    loaded = set(re.findall(r"\| +(\w+)", run(line, "-X", "importtime").stderr))
    assert "click" in loaded
    assert loaded.isdisjoint(unneeded)
