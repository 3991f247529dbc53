import json
import random
from datetime import timedelta

import polars as pl
import pytest
from boards import MINUTE, Feed
from click.testing import CliRunner
from stores import START

from hotterms import demo
from hotterms.board.editing import Edits
from hotterms.board.stories import Stories
from hotterms.cli import main
from hotterms.model.findings import Row, Span
from hotterms.store import Decision, Store


@pytest.fixture
def feed(tmp_path):
    return Feed(tmp_path)


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_a_hot_story_enters_at_once_lasts_through_midnight_and_cools_by_its_half_life(feed):
    assert feed.board(half_life="30m") == {}
    first = feed.run(5, {"eclipse": 60}, half_life="30m")["eclipse"]
    assert (first["rank"], first["previous_rank"], first["status"], first["pinned"]) == (1, None, "new", False)
    rows = [feed.run(30, half_life="30m").get("eclipse") for _ in range(9)]
    assert {(row["id"], row["listed_since"], row["previous_rank"]) for row in rows[:5]} == {
        (first["id"], "2024-03-05T23:05:01", 1)
    }
    assert (rows[0]["status"], rows[2]["status"]) == ("steady", "cooling")
    assert rows[3]["heat"] == pytest.approx(rows[2]["heat"] / 2, rel=0.01)
    assert rows[-1] is None


def test_a_story_that_is_not_hot_must_hold(feed):
    assert [bool(feed.run(5, surges)) for surges in ({"drizzle": 4}, {}, {})] == [False, False, True]


def test_a_surge_that_nobody_saw_is_on_the_board_as_it_would_have_been(feed):
    feed.board()
    feed.store.add(feed.rows(5, {"eclipse": 60}))
    row = feed.run(90)["eclipse"]
    assert (row["status"], row["listed_since"] < "2024-03-05T23:30") == ("cooling", True)


def test_a_crowd_of_stories_changes_slowly_and_none_returns_soon(feed):
    rng, boards = random.Random(1), []
    for _ in range(40):
        surges = {f"story {number}": rng.randint(1, 2) for number in rng.sample(range(25), 12)}
        boards.append(set(feed.run(5, surges)))
    assert len(boards[-1]) == 10
    assert sum(len(boards[n] - boards[n - 1]) for n in range(10, 40)) <= 0.7 * 30
    assert not any((boards[n - 1] - boards[n]) & later for n in range(1, 40) for later in boards[n : n + 7])
    assert "earthquake" in feed.run(1, {"earthquake": 80})


def test_one_that_was_displaced_stays_out_for_a_while_however_hot(feed):
    feed.run(5, {"first": 20})
    assert "first" not in feed.run(5, {f"story {number}": 60 for number in range(10)})
    assert ["first" in feed.run(minutes, {"first": 200}) for minutes in (5, 25, 10)] == [False, False, True]


def test_decisions_show_at_once_and_are_undone(feed):
    store, before = feed.store, feed.run(5, {"哪吒2": 90, "eclipse": 60, "flood": 30})
    store.decide("block", "哪吒")
    run("edit", store.folder, "rename", before["eclipse"]["id"], "Total eclipse")
    run("edit", store.folder, "pin", "Flood")
    store.decide("pin", "notice")
    edited = feed.board()
    assert [(label, row["pinned"]) for label, row in edited.items()] == [
        ("flood", True),
        ("notice", True),
        ("Total eclipse", False),
    ]
    assert edited["Total eclipse"]["id"] == before["eclipse"]["id"]
    assert feed.run(5)["notice"]["id"] == edited["notice"]["id"]
    for which in ([], ["Total eclipse"], [1], []):
        run("edit", store.folder, "undo", *which)
    assert [row["id"] for row in feed.board().values()] == [row["id"] for row in before.values()]
    listed = json.loads(run("edit", store.folder, "list", "--format", "json"))["rows"]
    assert [(each["action"], bool(each["undone"])) for each in listed] == [
        (action, True) for action in ("block", "rename", "pin", "pin")
    ]


@pytest.mark.parametrize(
    ("word", "term", "blocked"),
    [
        ("哪吒", "哪吒2", True),
        ("哪吒", "哪·吒之魔童", True),
        ("台湾", "臺灣地震", True),
        ("gpt", "ＧＰＴ-4", True),
        ("iPhone", "iphone17 pro", True),
        ("tariff", "new Tariffs", True),
        ("🔥", "sale🔥", True),
        ("ass", "first class", False),
        ("64", "1964", False),
        ("哪吒2", "哪吒", False),
        ("!!!", "news", False),
    ],
)
def test_what_a_block_covers(word, term, blocked):
    assert Edits([Decision(1, "", "block", word, None, None, None)]).blocks(term) == blocked


@pytest.mark.parametrize("how", ["block", "forget"])
def test_heat_goes_with_the_rows_that_gave_it_and_the_rest_stays(tmp_path, how):
    feed = Feed(tmp_path)
    feed.run(5, {"eclipse": 60})
    feed.store.add(pl.DataFrame({"time": feed.now, "term": "buy now", "user": ["bot", *(f"x{n}" for n in range(4))]}))
    assert "buy now" in feed.run(1)
    before = [feed.run(50) for _ in range(3)][-1]
    assert "buy now" in before
    for author in ("bot", "x0", "x1"):
        feed.store.decide("block", author=author) if how == "block" else feed.store.forget(author=author)
    assert feed.board() == {"eclipse": before["eclipse"]}


def test_under_review_only_what_was_approved_is_listed(feed):
    assert feed.run(5, {"eclipse": 60, "flood": 30, "spam": 90}, review=True) == {}
    feed.store.decide("approve", "flood")
    feed.store.decide("block", "spam")
    standings = feed.standings(review=True)
    assert [row["label"] for row in standings.rows] == ["flood"]
    assert [story.name for story in standings.waiting] == ["eclipse"]
    assert "eclipse" not in json.dumps(standings.to_dict())
    feed.store.undo("flood")
    assert feed.board(review=True) == {}


def test_alerts_are_of_the_boards_stories_and_window(feed):
    feed.store.decide("block", "哪吒")
    feed.store.decide("rename", "eclipse", "Total eclipse")
    feed.run(5, {"哪吒2": 90, "eclipse": 60})
    board = json.loads(run("board", feed.store.folder, "--window", "1h", "--format", "json"))
    alerts = map(json.loads, run("watch", feed.store.folder, "--window", "1h", "--once").splitlines())
    assert [(each["label"], each["end"]) for each in alerts] == [
        (row["label"], board["as_of"]) for row in board["rows"]
    ]
    assert len(board["rows"]) == 1


def test_a_story_of_a_text_keeps_its_label_and_the_board_quotes_nobody(tmp_path):
    rng, rows = random.Random(3), demo.comments().filter(~pl.col("text").str.contains("闪退|芋泥|烘焙|半价|抽奖"))
    store, noon, boards = Store(tmp_path), START + timedelta(days=29, hours=12), []
    store.add(rows)
    for day, (subject, count) in enumerate([("小程序闪退", 60), ("闪退", 90)]):
        texts = [f"{subject}，{rng.choice(rows['text'])}" for _ in range(count)] + [*rows["text"].tail(200)]
        times = [noon + timedelta(days=day) - rng.randrange(600) * MINUTE for _ in texts]
        store.add(pl.DataFrame({"time": times, "text": texts}))
        boards.append(json.loads(run("board", tmp_path, "--format", "json"))["rows"][0])
    assert [(row["id"], row["label"]) for row in boards] == [(boards[0]["id"], "小程序闪退")] * 2
    waiting = json.loads(run("board", tmp_path, "--queue", "--format", "json"))["rows"][0]
    assert len(waiting["examples"]) == 3
    saved = "".join(path.read_text("utf-8") for path in tmp_path.glob("_hotterms/board/*.json"))
    assert [text for text in texts[:90] if text in saved] == []


def test_a_phone_number_is_masked_and_a_damaged_state_is_made_again(feed):
    assert list(feed.run(5, {"call 13812345678": 60})) == ["call 138******78"]
    (path,) = feed.store.folder.glob("_hotterms/board/*.json")
    path.write_text("{")
    assert list(feed.board()) == ["call 138******78"]


def test_a_young_store_has_an_empty_board(tmp_path):
    Store(tmp_path).add([{"time": "2024-03-01 10:00", "term": "tea"}])
    assert "No story" in run("board", tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["edit", "rename", "tea"], "A decision is"),
        (["edit", "pin", "--author", "u1"], "A decision is"),
        (["edit", "block", " "], "one line"),
        (["edit", "undo"], "nothing to undo"),
        (["board", "--where", "term=typo"], "typo"),
        (["board", "--half-life", "soon"], "--half-life"),
    ],
)
def test_mistakes_are_named(feed, arguments, message):
    result = CliRunner().invoke(main, [arguments[0], str(feed.store.folder), *arguments[1:]])
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_fading_story_leaves_when_a_hotter_one_takes_up_its_name():
    def row(term, score, related):
        return Row(1, term, score, 20, 0, 0, True, related, [], [], [], "history")

    hour = timedelta(hours=1)
    stories, listed = Stories([], None, hour, hour), []
    for step, rows in enumerate(
        [[row("quake", 9, ["north"]), row("rescue", 5, ["teams"])], [row("quake", 9, ["rescue"])]]
    ):
        stories.observe("text", rows, Span(START + step * MINUTE, START + hour + step * MINUTE), None)
        stories.place(Edits(()), 10, review=False)
        listed.append([story.name for story in stories.all if story.rank])
    assert listed == [["quake", "rescue"], ["quake"]]
