"""One table of cases, for files that are ranked together and for files that are added to a store in turn."""

import random
from collections import Counter
from datetime import datetime, timedelta

import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from stores import ALWAYS, START

import hotterms
from hotterms.cli import main
from hotterms.options import Options
from hotterms.pipeline.sources import open_table
from hotterms.reading import limits
from hotterms.tables import fingerprints, overlaps, spill

TIME = pl.col("time")


def times(draw, rows, days):
    return sorted(START + timedelta(seconds=draw.randrange(days * 86_400)) for _ in range(rows))


def posts(seed=1, rows=400):
    draw = random.Random(seed)
    texts = [draw.choice(["666", "哈哈", f"第{draw.randrange(10**6)}次来这家店了"]) for _ in range(rows)]
    users = [f"u{draw.randrange(50)}" for _ in texts]
    frame = pl.DataFrame({"time": times(draw, rows, 10), "text": texts, "user": users, "likes": 0})
    return pl.concat([frame, frame.gather_every(40)]).sort("time")  # With some that were sent twice.


def log(seed=1, rows=3000, terms=40, unit="1d"):
    draw = random.Random(seed)
    names = [f"q{int(terms ** draw.random())}" for _ in range(rows)]
    return pl.DataFrame({"time": times(draw, rows, 10), "term": names}).with_columns(TIME.dt.truncate(unit))


def summed(rows):
    return rows.group_by("time", "term", maintain_order=True).len("count")


def with_ids(rows, prefix="c"):
    return rows.with_columns(id=pl.format(prefix + "{}", pl.row_index() + 5000))


def numbered(rows):
    return rows.with_columns(id=pl.row_index() + 1)


def halves(rows):
    """Two exports, which share some days and are cut partway through others."""
    return rows.head(len(rows) * 66 // 100), rows.slice(len(rows) * 33 // 100)


def exports(rows, second=lambda rows: rows, both=lambda rows: rows):
    first, later = halves(rows)
    return [both(first), both(second(later))], both(rows)


def separate(*files):
    return list(files), pl.concat(files, how="diagonal_relaxed")


def edited(rows):
    return rows.with_columns(
        text=pl.when(pl.row_index() % 4 == 0).then(pl.col("text") + "（已编辑）").otherwise("text")
    )


def written(rows, hours, suffix):
    return rows.with_columns((TIME + timedelta(hours=hours)).dt.to_string("%FT%T") + suffix)


POSTS, LOG, BUSY = posts(), log(), log(terms=3, rows=20_000, unit="1m")
ROUTINE = pl.DataFrame(
    {"time": [START + timedelta(days=n // 12) for n in range(120)], "term": list("aabcdeffghij") * 10}
)
FIRST, LATER = halves(with_ids(POSTS))
CASES = {
    "posts": exports(POSTS),
    "posts without authors": exports(POSTS.drop("user")),
    "posts by date": exports(POSTS.with_columns(TIME.dt.date())),
    "changed likes": exports(POSTS, lambda rows: rows.with_columns(likes=pl.row_index())),
    "deleted posts": exports(POSTS, lambda rows: rows.filter((pl.row_index() % 9 > 0) | (pl.row_index() > 120))),
    "new nicknames": exports(POSTS, lambda rows: rows.with_columns(pl.col("user").replace("u1", "新名字"))),
    "other headers and no authors": exports(POSTS, lambda rows: rows.select(内容="text", 时间="time")),
    "other offsets": ([written(FIRST.drop("id"), 8, "+08:00"), written(LATER.drop("id"), 0, "Z")], POSTS),
    "newest first": ([POSTS.head(300).reverse(), POSTS.reverse()], POSTS),
    "a filtered export": ([POSTS.drop("user").gather_every(5), POSTS.drop("user")], POSTS),
    "a copy": ([POSTS, POSTS], POSTS),
    "a copy of a routine": ([ROUTINE, ROUTINE], ROUTINE),
    "the last week, daily": ([POSTS.filter(TIME.dt.day().is_between(n - 6, n)) for n in range(1, 11)], POSTS),
    "one shared day": ([POSTS.filter(TIME.dt.day() <= 5), POSTS.filter(TIME.dt.day() >= 5)], POSTS),
    "ids": exports(with_ids(POSTS)),
    "ids and edits": ([FIRST, pl.concat([edited(LATER.head(100)), LATER.slice(100)])], POSTS),
    "ids that pandas made floats": exports(with_ids(POSTS, ""), lambda rows: rows.with_columns(pl.col("id") + ".0")),
    "ids in one export only": ([FIRST.drop("id"), LATER], POSTS),
    "ids of a routine": exports(with_ids(ROUTINE)),
    "exports with row numbers": exports(POSTS, both=numbered),
    "a log by date": exports(LOG),
    "a busy log": exports(BUSY),
    "daily sums, of which the last grew": ([summed(LOG.head(2000)), summed(LOG.filter(TIME.dt.day() > 3))], LOG),
    "two servers by date": separate(LOG, log(2)),
    "two servers with three terms": separate(log(terms=3), log(2, terms=3)),
    "two quiet servers": separate(log(rows=150, terms=12), log(2, rows=150, terms=12)),
    "two busy servers": separate(BUSY, log(2, terms=3, rows=20_000, unit="1m")),
    "two servers' sums": separate(summed(LOG), summed(log(2))),
    "a large and a small server": separate(LOG, log(2, rows=100)),
    "three servers on one date": separate(*(log(n).filter(TIME.dt.day() == 1) for n in range(3))),
    "two servers with row numbers": separate(numbered(log(terms=2)), numbered(log(2, terms=3))),
    "two servers that say so": separate(*(ROUTINE.with_columns(host=pl.lit(name)) for name in "ab")),
    "two servers with their own ids": separate(with_ids(ROUTINE, "a"), with_ids(ROUTINE, "b")),
    "two sites with row numbers": separate(numbered(POSTS), numbered(posts(2))),
    "row numbers from a thousand": separate(with_ids(LOG, ""), with_ids(log(2), "")),
    "a rotated log": separate(BUSY.head(9001), BUSY.slice(9001)),
    "two servers' exports": (
        [half for server in (1, 2) for half in halves(log(server, unit="1s"))][::-1],
        pl.concat([log(1, unit="1s"), log(2, unit="1s")]),
    ),
}


def together(paths, **options):
    return open_table(paths, Options(tz="UTC", **options))


def in_turn(paths, **options):
    store = hotterms.Store(paths[0].parent / "store")
    for path in paths:
        store.add(path, **options)
    return store.table(Options(tz="UTC"))


def in_one_add(paths, **options):
    store = hotterms.Store(paths[0].parent / "store")
    store.add(paths, **options)
    return store.table(Options(tz="UTC"))


def saved(folder, files):
    for number, rows in enumerate(files):
        rows.write_csv(folder / f"export ({number}).csv")
    return [folder / f"export ({number}).csv" for number in range(len(files))]


def events(rows):
    counted = Counter()
    words = pl.col("text" if "text" in rows.columns else "term").cast(pl.String).str.strip_suffix("（已编辑）")
    count = pl.col("count").fill_null(1) if "count" in rows.columns else pl.lit(1)
    for moment, each, number in rows.select(TIME.cast(pl.Datetime("us")), words, count).iter_rows():
        counted[moment, each] += number
    return counted


WAYS = pytest.mark.parametrize("way", [together, in_turn, in_one_add])


@WAYS
@pytest.mark.parametrize(("files", "whole"), CASES.values(), ids=CASES)
def test_each_event_counts_once(tmp_path, way, files, whole):
    assert events(way(saved(tmp_path, files)).between(ALWAYS)) == events(whole)


@pytest.mark.parametrize("way", [together, in_turn])
@pytest.mark.parametrize("case", ["ids and edits", "a log by date", "two servers by date"])
def test_input_that_is_read_and_compared_in_pieces(tmp_path, monkeypatch, way, case):
    for module, name, value in ((limits, "BATCH", 4000), (overlaps, "_PIECE_ROWS", 90), (spill, "MEMORY", 9000)):
        monkeypatch.setattr(module, name, value)
    monkeypatch.setattr(overlaps, "_SMALL_ROWS", 50)
    files, whole = CASES[case]
    paths = [tmp_path / f"{number}.parquet" for number in range(2)]
    for rows, path in zip(files, paths, strict=True):
        rows.sample(fraction=1, shuffle=True, seed=1).write_parquet(path)
    assert events(way(paths).between(ALWAYS)) == events(whole)


@pytest.mark.parametrize("case", ["a busy log", "two busy servers"])
def test_a_large_overlap_is_judged_by_a_sample(tmp_path, monkeypatch, case):
    monkeypatch.setattr(fingerprints, "_SAMPLE", 300)
    files, whole = CASES[case]
    assert events(together(saved(tmp_path, files)).between(ALWAYS)) == events(whole)


@WAYS
@pytest.mark.parametrize("shape", [lambda rows: rows, numbered], ids=["plain", "numbered"])
@pytest.mark.parametrize(("overlap", "rows"), [("once", 120), ("add", 168)])
def test_where_it_cannot_be_told_the_option_settles_it(tmp_path, way, shape, overlap, rows):
    paths = saved(tmp_path, [shape(ROUTINE.head(84)), shape(ROUTINE.slice(36))])
    with pytest.raises(hotterms.Error, match=r"48 rows from 2024-03-04 to 2024-03-07.*--overlap once.*--overlap add"):
        way(paths)
    assert way(paths, overlap=overlap).reading.rows == rows


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(
        st.lists(st.tuples(st.integers(1, 3), st.sampled_from("xy"), st.integers(1, 3)), min_size=1),
        min_size=2,
        max_size=4,
    )
)
def test_counted_once_an_event_has_its_largest_count(tmp_path_factory, files):
    rows = [[(datetime(2024, 3, day), term, count) for day, term, count in file] for file in files]
    frames = [pl.DataFrame(each, schema=["time", "term", "count"], orient="row") for each in rows]
    expected = Counter()
    for frame in frames:
        expected |= events(frame)
    assert events(together(saved(tmp_path_factory.mktemp("files"), frames), overlap="once").between(ALWAYS)) == expected


def test_a_folder_with_a_second_download_ranks_as_one_file_does(tmp_path):
    first, _ = saved(tmp_path, [POSTS, POSTS])
    alone, both = (hotterms.rank(source, window="1d", method="bayes").to_dict() for source in (first, tmp_path))
    assert [note["text"] for note in both.pop("notes") if note["kind"] == "overlap"] == [
        "The files overlap: 410 rows were in an earlier file too, and count once."
    ]
    assert both | {"notes": alone["notes"]} == alone


@WAYS
def test_a_named_id_counts_once_within_a_file_too_and_the_first_row_wins(tmp_path, way):
    rows = pl.DataFrame({"time": START, "text": list("abcde"), "ref": ["1", " 1", None, None, "2"]})
    table = way(saved(tmp_path, [rows, rows.with_columns(text=pl.col("text") + "!", ref=pl.lit("2"))]), id="ref")
    assert sorted(table.between(ALWAYS).select("text", "id").rows()) == [
        ("a", "1"),
        ("c", None),
        ("d", None),
        ("e", "2"),
    ]
    assert table.reading.columns["id"] == "ref"


@WAYS
def test_documents_carry_their_ids_and_one_file_loses_no_row(tmp_path, way):
    rows = with_ids(POSTS).with_columns(id=pl.when(pl.row_index() > 0).then("id")).rename({"id": "评论ID"})
    rows = pl.concat([rows, rows.tail(3)])
    table = way(saved(tmp_path, [rows]))
    assert table.reading.columns["id"] == "评论ID"
    assert Counter(table.between(ALWAYS).select("text", "id").rows()) == Counter(rows.select("text", "评论ID").rows())


def test_an_id_can_be_named_for_a_store_that_has_rows_twice(tmp_path):
    store, rows = hotterms.Store(tmp_path), with_ids(LOG).rename({"id": "ref"})
    for _ in range(2):
        store.add(rows)
    assert events(store.table(Options(id="ref")).between(ALWAYS)) == events(LOG)


def test_frames_append_unless_their_ids_or_the_option_tell(tmp_path):
    store = hotterms.Store(tmp_path)
    assert [store.add(rows).added for rows in (FIRST, LATER, POSTS)] == [len(FIRST), 410 - len(FIRST), 410]
    assert store.add(POSTS, overlap="once").added == 0


def test_a_log_is_not_compared_with_its_own_beginning(tmp_path):
    rows, store = LOG.filter(TIME.dt.day() == 1), hotterms.Store(tmp_path / "store")
    for times in (1, 2):
        pl.concat([rows] * times).write_csv(tmp_path / "log.csv")
        assert store.add(tmp_path / "log.csv").added == len(rows)


@pytest.mark.parametrize("rewrite", [lambda rows: rows, lambda rows: rows.reverse()], ids=["same", "sorted"])
def test_the_same_file_again_with_an_author_adds_no_row_and_sets_the_authors(tmp_path, rewrite):
    rows, store = POSTS.rename({"user": "who"}), tmp_path / "store"
    for each, flags in ((rows, []), (rewrite(rows), ["--author", "who"])):
        result = CliRunner().invoke(main, ["add", str(store), str(*saved(tmp_path, [each])), *flags])
    assert result.stdout.startswith("Rows added: 0; already there: 410;")
    assert hotterms.rank(store).to_dict() == hotterms.rank(rows, author="who").to_dict()


@pytest.mark.parametrize(("job", "rows"), [("a", 820), ("b", 410)])
def test_the_files_of_one_job_are_one_table(tmp_path, job, rows):
    for name in ("shop=1/part-00000-a.csv", f"shop=2/part-00001-{job}.csv"):
        (tmp_path / name).parent.mkdir()
        POSTS.write_csv(tmp_path / name)
    assert together(tmp_path).reading.rows == rows


def test_searches_for_two_keywords_share_some_posts(tmp_path):
    rows = POSTS.filter(pl.col("text").str.len_chars() > 3).unique(maintain_order=True)
    files = [rows.filter((pl.row_index() % 2 == n) | (pl.row_index() % 7 == 0)) for n in range(2)]
    assert events(together(saved(tmp_path, files)).between(ALWAYS)) == events(rows)


def test_the_same_posts_under_other_ids_must_be_settled(tmp_path):
    rows = POSTS.filter(pl.col("text").str.len_chars() > 3)
    paths = saved(tmp_path, [with_ids(rows, "a"), with_ids(rows, "b")])
    with pytest.raises(hotterms.Error, match="--overlap once"):
        together(paths)
    assert [together(paths, overlap=each).reading.rows for each in ("once", "add")] == [len(rows), 2 * len(rows)]
