import json
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import polars as pl
import pytest
from click.testing import CliRunner
from stores import START, searches, surge

import hotterms
from hotterms import demo
from hotterms.alerts.memory import Memory
from hotterms.alerts.watcher import notice
from hotterms.cli import main
from hotterms.model.findings import Row, Span
from hotterms.store import Store

DAY = timedelta(days=1)
MIDNIGHT = START + 15 * DAY


def run(folder, *more):
    return CliRunner().invoke(main, ["watch", str(folder), "--once", *more], catch_exceptions=False)


def alerts(folder, *more):
    result = run(folder, *more)
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def terms(folder, *more):
    return [alert["term"] for alert in alerts(folder, *more)]


def test_a_surge_across_midnight_is_seen_whole_and_sent_once(tmp_path):
    Store(tmp_path).add(pl.concat([searches(), surge("eclipse", MIDNIGHT - timedelta(seconds=570))]))
    (alert,) = alerts(tmp_path)
    assert (alert["term"], alert["count"], alert["end"]) == ("eclipse", 60, "2024-03-16T00:00:21")
    Store(tmp_path).add(pl.concat([surge("eclipse", MIDNIGHT), surge("eclipse glasses", MIDNIGHT)]))
    assert terms(tmp_path) == ["eclipse glasses"]
    assert terms(tmp_path, "--method", "bayes") == []
    assert len(terms(tmp_path, "--state", str(tmp_path / "_elsewhere"))) == 2


def test_old_documents_give_the_hot_rows_of_rank(tmp_path):
    rows = demo.comments().with_columns(pl.col("time").dt.date())
    Store(tmp_path).add(rows)
    expected = [row for row in hotterms.rank(rows).to_dict()["rows"] if row["hot"]]
    assert expected
    assert [{name: alert[name] for name in expected[0]} for alert in alerts(tmp_path)] == expected


def test_the_window_is_in_the_zone_and_ignores_the_future(tmp_path):
    rows = pl.concat([searches(), surge("eclipse", MIDNIGHT), surge("typo", START.replace(year=2924), 1)])
    Store(tmp_path).add(rows.with_columns(pl.col("time").dt.replace_time_zone("UTC")))
    (alert,) = alerts(tmp_path, "--tz", "Asia/Shanghai", "--window", "1h")
    assert (alert["start"], alert["end"]) == ("2024-03-16T07:09:51", "2024-03-16T08:09:51")


def ranking(day, *stories, group=None):
    rows = [Row(1, term, 9.0, 50, 0, 0.0, True, related, [], [], [], "history", group) for term, *related in stories]
    window = Span(START + (day - 1) * DAY, START + day * DAY)
    return SimpleNamespace(rows=rows, window=window, reading=SimpleNamespace(kind="text", zone=None))


@pytest.mark.parametrize(
    ("rounds", "sent"),
    [
        ([ranking(day, ["地震"]) for day in range(9)], ["地震"]),
        ([ranking(1, ["地震"]), ranking(1.5), ranking(2.9, ["地震"])], ["地震"]),
        ([ranking(1, ["地震"]), ranking(2), ranking(3, ["地震"])], ["地震", "地震"]),
        ([ranking(5, ["地震"]), ranking(1, ["地震"]), ranking(6, ["地震"])], ["地震"]),
        (
            [ranking(1, ["地震"]), ranking(1.1, ["北山地震", "地震"]), ranking(1.2, ["救援", "北山地震"])],
            ["地震"],
        ),
        ([ranking(1, ["地震", "救援"]), ranking(1.1, ["地震"], ["救援"], ["停电"])], ["地震", "停电"]),
        ([ranking(1, ["地震"], group="north"), ranking(1, ["地震"], group="south")], ["地震", "地震"]),
    ],
    ids=["stays hot", "dips", "returns", "zone changed", "renamed twice", "splits", "groups"],
)
def test_a_story_fires_once(tmp_path, rounds, sent):
    for each in rounds:
        memory = Memory.load(tmp_path / "memory.json")
        notice(memory, each, DAY)
        memory.save(tmp_path / "memory.json")
    assert [pending.alert["term"] for pending in memory.outbox] == sent


def test_a_running_watcher_waits_for_history_and_follows_the_adds(tmp_path):
    store = Store(tmp_path)
    store.add(surge("usual 1", START, 1))
    command = [sys.executable, "-m", "hotterms", "watch", tmp_path, "--every", "1s"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert b"Waiting for more rows" in process.stderr.readline()
            store.add(pl.concat([searches(), surge("日食", MIDNIGHT)]))
            assert json.loads(process.stdout.readline())["term"] == "日食"
            store.add(surge("flood", MIDNIGHT))
            assert json.loads(process.stdout.readline())["term"] == "flood"
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--at", "2024-03-10"], "--at"),
        (["--every", "often"], "no length"),
        (["--service", "wecom"], "without a webhook"),
        (["--service", "wecom", "--webhook", "http://127.0.0.1/", "--secret", "s"], "has no signature"),
        (["--window", "90d"], "no history"),
    ],
)
def test_mistakes_are_named(tmp_path, more, message):
    Store(tmp_path).add(searches())
    result = run(tmp_path, *more)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_folder_that_is_no_store_is_left_alone(tmp_path):
    assert "not a store" in run(tmp_path).stderr
    assert not list(tmp_path.iterdir())


def test_what_the_first_release_saved_still_counts(tmp_path):
    """0.1.0 wrote this file on the demo's comments, having delivered 云朵芋泥挞 and failed with 小程序闪退."""
    saved = Path(__file__).with_name("memory-format-1.json")
    Store(tmp_path).add(demo.comments())
    assert terms(tmp_path) == ["云朵芋泥挞", "小程序闪退"]
    (path,) = tmp_path.glob("_hotterms/watch/*.json")
    shutil.copy(saved, path)
    assert alerts(tmp_path) == [pending["alert"] for pending in json.loads(saved.read_bytes())["outbox"]] != []
    assert alerts(tmp_path) == []


def test_a_damaged_memory_is_named(tmp_path):
    Store(tmp_path).add(searches())
    assert terms(tmp_path) == []
    (path,) = tmp_path.glob("_hotterms/watch/*.json")
    path.write_text("{")
    assert f"{path} is damaged" in run(tmp_path).stderr
