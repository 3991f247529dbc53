import json
import random
import shutil
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner
from stores import START, searches, surge

import hotterms
from hotterms import demo
from hotterms.cli import main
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


def test_it_does_not_offer_to_list_what_it_would_never_send(tmp_path):
    Store(tmp_path).add(demo.comments())
    assert "unlikely" in [note.kind for note in hotterms.rank(tmp_path, window="24h").notes]
    assert "--min-confidence" not in run(tmp_path).stderr


def test_the_window_is_in_the_zone_and_ignores_the_future(tmp_path):
    rows = pl.concat([searches(), surge("eclipse", MIDNIGHT), surge("typo", START.replace(year=2924), 1)])
    Store(tmp_path).add(rows.with_columns(pl.col("time").dt.replace_time_zone("UTC")))
    (alert,) = alerts(tmp_path, "--tz", "Asia/Shanghai", "--window", "1h")
    assert (alert["start"], alert["end"]) == ("2024-03-16T07:09:51", "2024-03-16T08:09:51")


def test_a_story_is_sent_again_only_after_it_has_been_quiet(tmp_path):
    usual, sent = searches(days=22), []
    for day in range(14, 22):
        rows = usual.filter(pl.col("time").is_between(START + (day > 14) * day * DAY, START + (day + 1) * DAY))
        size = {14: 20, 15: 60, 21: 200}.get(day, 0)
        Store(tmp_path).add(pl.concat([rows, *[surge("eclipse", START + (day + 0.5) * DAY, size)] * bool(size)]))
        sent += [(day, term) for term in terms(tmp_path)]
    assert sent == [(14, "eclipse"), (21, "eclipse")]


def test_each_group_has_its_own_stories(tmp_path):
    rows = pl.concat([searches(), surge("eclipse", MIDNIGHT)])
    Store(tmp_path).add(pl.concat([rows.with_columns(region=pl.lit(name)) for name in ("north", "south")]))
    assert [alert["group"] for alert in alerts(tmp_path, "--by", "region")] == ["north", "south"]


def comments(*topics):
    """Steady chatter up to 03-29. A topic is the day of March, its texts' subject, and how many there are."""
    draw, rows = random.Random(3), demo.comments().filter(~pl.col("text").str.contains("闪退|芋泥|烘焙|半价|抽奖"))
    usual = rows["text"].to_list()
    added = [
        (
            START + timedelta(days=day - 1, seconds=draw.randrange(7 * 3600, 86_400)),
            f"{subject}，{draw.choice(usual)}",
            f"w{draw.random()}",
            "app",
        )
        for day, subject, count in topics
        for _ in range(count)
    ]
    return pl.concat([rows, pl.DataFrame(added, schema=rows.schema, orient="row")])


def replay(folder, rows, hours):
    """What is sent during 03-28 and 03-29, by a watcher that looks every so many hours."""
    sent, ends = [], [START + 27 * DAY + timedelta(hours=hour) for hour in range(0, 49, hours)]
    for start, end in zip([START, *ends], ends, strict=False):
        if len(part := rows.filter(pl.col("time").is_between(start, end, closed="left"))):
            Store(folder).add(part)
        sent += terms(folder)
    return sent


@pytest.mark.parametrize("hours", [3, 24, 48])
@pytest.mark.parametrize(
    ("topics", "sent"),
    [
        ([(28, "小程序", 60), (29, "小程序闪退", 60)], ["小程序", "小程序闪退"]),
        ([(28, "小程序", 60), (28, "小程序闪退", 2), (29, "小程序闪退", 60)], ["小程序", "小程序闪退"]),
        ([(28, "小程序", 35), (28, "小程序闪退", 25), (29, "小程序闪退", 90)], 1),
        ([(28, "小程序闪退", 60), (29, "闪退", 90)], ["小程序闪退"]),
    ],
    ids=["new event", "all but new", "grows into a longer name", "shortened"],
)
def test_a_new_event_on_an_old_subject_is_sent_and_a_renaming_is_not(tmp_path, hours, topics, sent):
    found = replay(tmp_path, comments(*topics), hours)
    assert sent in (found, len(found))


def test_windows_between_two_looks_are_ranked(tmp_path):
    # The terms take turns: in a hundred windows of random ones, chance would make one hot.
    usual = searches(days=17, per_day=2000).with_columns(term=pl.format("usual {}", pl.int_range(pl.len()) % 12))
    Store(tmp_path).add(usual.filter(pl.col("time") < MIDNIGHT))
    assert terms(tmp_path, "--window", "1h") == []
    surges = surge("eclipse", MIDNIGHT + timedelta(hours=9, minutes=55)), surge("flood", MIDNIGHT + DAY)
    Store(tmp_path).add(pl.concat([usual.filter(pl.col("time") >= MIDNIGHT), *surges]))
    found = alerts(tmp_path, "--window", "1h")
    assert [(alert["term"], alert["count"]) for alert in found] == [("eclipse", 60), ("flood", 60)]
    assert terms(tmp_path, "--window", "1h") == []


@pytest.mark.parametrize("window", ["week", "month", "24h", "7d"])
@pytest.mark.parametrize("times", [pl.Datetime, pl.Date])
def test_so_are_windows_of_every_kind(tmp_path, window, times):
    rows = pl.concat([searches(days=100), surge("eclipse", START + 88 * DAY, 200)])
    sent = []
    for part in (pl.col("time") < START + 85 * DAY, pl.col("time") >= START + 85 * DAY):
        Store(tmp_path).add(rows.filter(part).cast({"time": times}))
        sent.append([(alert["term"], alert["count"]) for alert in alerts(tmp_path, "--window", window)])
    assert sent == [[], [("eclipse", 200)]]


@pytest.mark.parametrize("per_day", [20, 2000])
@pytest.mark.parametrize("looks_between", [False, True])
def test_a_row_from_a_fast_clock_hides_nothing(tmp_path, per_day, looks_between):
    Store(tmp_path).add(pl.concat([searches(per_day=per_day), surge("usual 1", MIDNIGHT + timedelta(hours=8), 1)]))
    if looks_between:
        assert terms(tmp_path, "--window", "1h") == []
    Store(tmp_path).add(surge("eclipse", MIDNIGHT))
    assert terms(tmp_path, "--window", "1h") + terms(tmp_path, "--window", "1h") == ["eclipse"]


def test_rows_that_lag_are_ranked_and_a_backfill_is_not(tmp_path):
    Store(tmp_path).add(searches(per_day=2000))
    assert terms(tmp_path, "--window", "1h") == []
    Store(tmp_path).add(pl.concat([surge("late", MIDNIGHT - timedelta(hours=6)), surge("old", MIDNIGHT - 5 * DAY)]))
    assert terms(tmp_path, "--window", "1h") == ["late"]


@pytest.mark.parametrize("more", [["--top", "3"], ["--method", "newton"]])
def test_top_caps_no_alerts(tmp_path, more):
    Store(tmp_path).add(pl.concat([searches(), *(surge(f"story {number}", MIDNIGHT) for number in range(30))]))
    assert len(terms(tmp_path, *more)) == 30


def test_a_running_watcher_waits_for_a_store_and_follows_the_adds(tmp_path):
    store = Store(tmp_path)
    command = [sys.executable, "-m", "hotterms", "watch", tmp_path, "--every", "1s"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert b"Waiting for more rows" in process.stderr.readline()
            assert not list(tmp_path.iterdir())
            store.add(surge("usual 1", START, 1))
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
    (tmp_path / "notes.txt").touch()
    for folder in (tmp_path, tmp_path / "typo"):
        result = CliRunner().invoke(main, ["watch", str(folder)])
        assert (result.exit_code, "not a store" in result.stderr) == (2, True)
    assert len(list(tmp_path.iterdir())) == 1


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
