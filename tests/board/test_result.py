"""The board in Python."""

import json
from datetime import timedelta

import pytest
from boards import Feed
from click.testing import CliRunner

import hotterms
from hotterms.cli import main


@pytest.fixture
def feed(tmp_path):
    feed = Feed(tmp_path / "live")
    feed.store.add(feed.rows(5, {"flood": 60, "fire": 30}))
    return feed


def test_it_is_the_board_that_the_command_prints(feed):
    feed.store.decide("rename", "fire", "Forest fire")
    board = hotterms.live_board(feed.store, window="1h")
    assert [(row.label, row.listed_since) for row in board.rows] == [
        (label, board.window.end) for label in ("flood", "Forest fire")
    ]
    assert (board.stale, [note.kind for note in board.notes]) == (True, ["stale feed"])
    command = ["board", str(feed.store.folder), "--window", "1h"]
    assert CliRunner().invoke(main, command).output == f"{board}\n"
    printed = json.loads(CliRunner().invoke(main, [*command, "--format", "json"]).stdout)
    assert printed | {"lag_seconds": 0} == board.to_dict() | {"lag_seconds": 0}


def test_it_takes_the_boards_settings(feed, tmp_path):
    assert hotterms.live_board(feed.store, window="1h", top=1).to_polars()["label"].to_list() == ["flood"]
    assert not hotterms.live_board(feed.store, window="1h", stale_after=timedelta(days=36_500)).stale
    empty = hotterms.live_board(feed.store, window="1h", review=True)
    empty.save(tmp_path / "board.xlsx")
    empty.save(tmp_path / "board.html")
    assert empty.to_polars().shape == (0, 8)
    assert all("No story is on" in view for view in (str(empty), (tmp_path / "board.html").read_text("utf-8")))


def test_mistakes_are_errors(feed, tmp_path):
    for store, options, words in [
        (feed.store, {"by": "user"}, "by"),
        (feed.store, {"top": 0}, "top"),
        (feed.store, {"half_life": "soon"}, "half-life"),
        (tmp_path / "nothing", {}, "store"),
    ]:
        with pytest.raises(hotterms.Error, match=words):
            hotterms.live_board(store, **options)
