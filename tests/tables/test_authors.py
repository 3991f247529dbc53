import json
import random
from datetime import timedelta

import polars as pl
import pytest
from click.testing import CliRunner
from stores import START

import hotterms
from hotterms.cli import main

LAST = START + timedelta(days=14)
CHATTER = ["中午吃什么", "今天好热", "开会了", "下班啦", "收到", "好的谢谢", "周末去哪玩", "快递到了"]


def chat(members, speakers, kind="text"):
    """Each member says a few usual things a day. On the last, each speaker tells of an outage."""
    draw = random.Random(1)
    rows = [
        (START + timedelta(days=day, minutes=draw.randrange(1440)), draw.choice(CHATTER), member)
        for day in range(15)
        for member in members
        for _ in range(60 // len(members) + 1)
    ]
    ends = "，。！？ "
    rows += [
        (LAST + timedelta(minutes=40 * n), "停电" if kind == "term" else f"停电{ends[n % 5]}{n}", who)
        for n, who in enumerate(speakers)
    ]
    return pl.DataFrame(rows, schema=["time", kind, "user"], orient="row")


def people(count):
    return [f"u{number}" for number in range(count)]


@pytest.fixture(params=["frame", "store"])
def rank(request, tmp_path):
    def rank(rows, **options):
        if request.param == "store":
            hotterms.Store(tmp_path).add(rows)
        ranking = hotterms.rank(tmp_path if request.param == "store" else rows, **options)
        notes = [note.text for note in ranking.notes if note.kind == "authors"]
        return {row.term: row.count for row in ranking.rows if row.hot}, notes

    return rank


@pytest.mark.parametrize("kind", ["text", "term"])
@pytest.mark.parametrize(
    ("members", "speakers", "hot"),
    [
        (people(12), ["u1"] * 30, {}),
        (people(12), people(8), {"停电": 8}),
        (people(12), people(4) * 5, {}),
        (people(4), people(4), {"停电": 4}),
        (people(4), people(3) * 3, {"停电": 3}),
        (people(4), people(2) * 9, {}),
    ],
)
def test_in_a_small_group_each_member_is_one_voice(rank, kind, members, speakers, hot):
    assert rank(chat(members, speakers, kind)) == (hot, [])


@pytest.mark.parametrize("guests", [0, 25])
def test_two_bylines_are_not_two_voices_and_the_output_says_so(rank, guests):
    rows = chat(["编辑甲", "编辑乙"], ["编辑甲"] * 30)
    visits = rows.gather_every(200).head(guests).with_columns(user=pl.format("客座{}", pl.row_index()))
    hot, (note,) = rank(pl.concat([rows, visits]))
    assert (hot, "--author" in note) == ({"停电": 30}, True)


@pytest.mark.parametrize("options", [{}, {"author": "user"}])
@pytest.mark.parametrize(
    "name", ["匿名用户", "Anonymous", "0", "[deleted]", "该用户已注销", "A Google user", "-", "NULL"]
)
def test_a_placeholder_is_nobody_in_particular(rank, name, options):
    assert rank(chat(people(30), [name] * 31), **options)[0] == {"停电": 31}


@pytest.mark.parametrize("name", ["匿名用户123", "anonymous_coward", "10", "无名小卒"])
def test_a_name_like_a_placeholder_is_one_author(rank, name):
    assert rank(chat(people(30), [name] * 31))[0] == {}


@pytest.mark.parametrize(("header", "options"), [("count", {}), ("hits", {"count": "hits"})])
def test_authors_that_nobody_named_do_not_cancel_a_count(tmp_path, header, options):
    rows = chat(people(30), ["u1"], "term")
    rows = rows.with_columns(pl.when(term="停电").then(500).otherwise(1).alias(header))
    hotterms.Store(tmp_path).add(rows, **options)
    for ranking in (hotterms.rank(rows, **options), hotterms.rank(tmp_path)):
        assert [(row.term, row.count) for row in ranking.rows if row.hot] == [("停电", 500)]
        assert [note.kind for note in ranking.notes] == ["authors"]
    assert not any(row.hot for row in hotterms.rank(rows, author="user", **options).rows)


@pytest.mark.parametrize("off", [False, "false"])
def test_authors_can_be_turned_off(rank, off):
    assert rank(chat(people(30), ["u1"] * 30), author=off) == ({"停电": 30}, [])


def test_a_store_remembers_that_it_uses_no_authors(tmp_path):
    chat(people(30), ["u1"] * 30).write_csv(path := tmp_path / "chat.csv")

    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)))

    run("add", tmp_path / "store", path, "--no-author")
    for source, flags, used in (
        (path, ["--no-author"], False),
        (tmp_path / "store", [], False),
        (tmp_path / "store", ["--author", "user"], True),
    ):
        assert ("author" in json.loads(run("rank", source, "--format", "json", *flags).stdout)["columns"]) == used
    assert "Give one of them" in run("rank", path, "--author", "user", "--no-author").stderr
