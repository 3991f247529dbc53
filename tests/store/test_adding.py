import gzip
import subprocess
import sys
from datetime import date, datetime

import polars as pl
import pytest
from click.testing import CliRunner
from stores import rows_of, searches, terms_of

from hotterms import Error
from hotterms.cli import main
from hotterms.options import Options
from hotterms.store import KeyReused, Store, digests, is_store, transaction


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


def log(terms, end="\n"):
    """A CSV file whose rows all have one time, so that they differ by their terms alone."""
    return ("time,term\n" + "\n".join(f"2024-03-01 10:00,{term}" for term in terms.split()) + end).encode()


def frame(terms, time="2024-03-01 10:00", **columns):
    return pl.DataFrame({"time": time, "term": terms.split(), **columns})


def save(path, content):
    if isinstance(content, bytes):
        path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)
    else:
        {".xlsx": content.write_excel, ".parquet": content.write_parquet, ".json": content.write_json}[path.suffix](
            path
        )
    return path


# fmt: off
HISTORIES = {
    "again": ([("a.csv", log("x y")), ("a.csv", log("x y"))], "x y"),
    "renamed copy": ([("a.csv", log("x y")), ("b.csv", log("x y"))], "x y"),
    "grown": ([("a.csv", log("x y")), ("a.csv", log("x y z"))], "x y z"),
    "grown by identical rows": ([("a.csv", log("x x")), ("a.csv", log("x x x x x"))], "x x x x x"),
    "grown twice, then an old copy": (
        [("a.csv", log("x")), ("a.csv", log("x y")), ("a.csv", log("x y z")), ("b.csv", log("x y"))],
        "x y z"),
    "grown, rotated and packed": (
        [("a.csv", log("x y")), ("a.1.csv.gz", log("x y z")), ("a.csv", log("z"))], "x y z z"),
    "rewritten": ([("a.csv", log("x y")), ("a.csv", log("x z"))], "x x y z"),
    "shortened": ([("a.csv", log("x y z")), ("a.csv", log("x y"))], "x x y y z"),
    "overlapping": ([("a.csv", log("x y")), ("b.csv", log("y z"))], "x y y z"),
    "no final newline": ([("a.csv", log("x y", end="")), ("a.csv", log("x y z"))], "x y z"),
    "cut": ([("a.csv", log("x tea", end="")), ("a.csv", log("x teapot z"))], "teapot x z"),
    "cut, only row": ([("a.csv", log("tea", end="")), ("a.csv", log("teapot"))], "teapot"),
    "cut, like an earlier row": (
        [("a.csv", log("tea tea", end="")), ("a.csv", log("tea teapot"))], "tea teapot"),
    "cut twice": (
        [("a.csv", log("x t", end="")), ("a.csv", log("x tea", end="")), ("a.csv", log("x teapot"))],
        "teapot x"),
    "cut, then packed": ([("a.csv", log("x tea", end="")), ("a.csv.gz", log("x teapot"))], "teapot x"),
    "cut, completed, and the cut copy again": (
        [("a.csv", log("x tea", end="")), ("b.csv", log("x teapot")), ("a.csv", log("x tea", end=""))],
        "teapot x"),
    "cut in the time, which is last": (
        [("a.csv", b"term,time\nx,2024-03-01\ny,2024-03-02"),
         ("a.csv", b"term,time\nx,2024-03-01\ny,2024-03-02 10:00\n")], "x y"),
    "cut before the term": (
        [("a.csv", log("x " * 30) + b"2024-03-01 1"), ("a.csv", log("x " * 30 + "y"))], "x " * 30 + "y"),
    "cut inside a character": (
        [("a.csv", log("地震 " * 30 + "地震局")[:-2]), ("a.csv", log("地震 " * 30 + "地震局"))],
        "地震 " * 30 + "地震局"),
    "grown gzip": ([("a.csv.gz", log("x y")), ("a.csv.gz", log("x y z"))], "x y z"),
    "grown workbook": ([("a.xlsx", frame("x y")), ("a.xlsx", frame("x y y"))], "x y y"),
    "grown Parquet": ([("a.parquet", frame("x y")), ("a.parquet", frame("x y y"))], "x y y"),
    "grown JSON array": ([("a.json", frame("x y")), ("a.json", frame("x y y"))], "x y y"),
    "converted and grown": (
        [("a.csv", log("x")), ("a.parquet", frame("x y")), ("a.csv", log("x y z"))], "x y z"),
    "grown by a column": (
        [("a.parquet", frame("x")), ("a.parquet", frame("x y", shop=[None, "north"]))], "x y"),
    "alike but for another column": (
        [("a.parquet", frame("x", shop="north")), ("b.parquet", frame("x", shop="south"))], "x x"),
}
# fmt: on


@pytest.mark.parametrize(("steps", "expected"), HISTORIES.values(), ids=HISTORIES)
def test_a_file_adds_the_rows_that_may_be_new(store, tmp_path, steps, expected):
    for name, content in steps:
        store.add(save(tmp_path / name, content))
    assert terms_of(store) == expected.split()


def test_adding_a_file_again_changes_no_byte(store, tmp_path):
    path = save(tmp_path / "a.csv", log("x y"))
    store.add(path)
    before = {file: file.read_bytes() for file in store.folder.rglob("*") if file.is_file()}
    done = store.add(path)
    assert (done.added, done.already_there) == (0, 2)
    assert {file: file.read_bytes() for file in store.folder.rglob("*") if file.is_file()} == before


def test_several_files_count_as_if_added_in_turn(store, tmp_path):
    contents = {"a.csv": log("x y z"), "b.csv": log("x y"), "c.csv": log("z"), "d.csv": b"time,term\n"}
    for name, content in contents.items():
        save(tmp_path / name, content)
    done = store.add(str(tmp_path / "*.csv"))
    assert (done.added, done.already_there) == (4, 2)
    assert terms_of(store) == ["x", "y", "z", "z"]


def test_one_bad_file_adds_nothing_and_is_not_remembered(store, tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "BUFFER", 1)
    store.add(frame("old"))
    good = save(tmp_path / "a.csv", log("x"))
    with pytest.raises(Error):
        store.add([good, save(tmp_path / "b.csv", b"time,term\n" + b"no time,y\n" * 9)])
    assert terms_of(store) == ["old"]
    assert not list((store.folder / "_hotterms" / "new").iterdir())
    assert store.add(good).added == 1


def test_a_file_that_is_rotated_while_it_is_read_is_refused(store, tmp_path, monkeypatch):
    path, by_bytes = save(tmp_path / "a.csv", log("x y")), digests.by_bytes
    monkeypatch.setattr(digests, "by_bytes", lambda *given: save(path, log("z")) and by_bytes(*given))
    with pytest.raises(Error, match="rewritten while"):
        store.add(path)


def test_a_file_that_grows_while_it_is_read_loses_and_hides_no_row(store, tmp_path, monkeypatch):
    path, digest_bytes, states = tmp_path / "a.csv", digests.digest_bytes, [b"time,term\n", log("x y z")]

    def growing(*given):
        save(path, states.pop(0))
        digest = digest_bytes(*given)
        if states:
            save(path, log("x y"))
        return digest

    with monkeypatch.context() as patch:
        patch.setattr(digests, "digest_bytes", growing)
        assert store.add(save(path, b"")).added == 2
    store.add([path, save(tmp_path / "b.csv", log("a b"))])
    assert terms_of(store) == list("abxyz")


def test_other_options_may_give_other_rows(store, tmp_path):
    path = save(tmp_path / "a.csv", b"time,asked,clicked\n2024-03-01,x,y\n")
    for column in ("asked", "clicked", "asked"):
        store.add(path, term=column)
    assert terms_of(store) == ["x", "y"]


def test_frames_and_standard_input_always_append(store):
    for _ in range(2):
        store.add(frame("x"))
        assert CliRunner().invoke(main, ["add", str(store.folder), "-"], input=log("y")).exit_code == 0
    assert terms_of(store) == ["x", "x", "y", "y"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdin")
def test_a_named_pipe_is_read_once_and_appends(store):
    for _ in range(2):
        subprocess.run([sys.executable, "-m", "hotterms", "add", store, "/dev/stdin"], input=log("x"), check=True)
    assert terms_of(store) == ["x", "x"]


def test_files_that_add_nothing_are_named(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (logs := tmp_path / "logs").mkdir()
    for name, content in {"a.csv": log("x"), "b.csv": b"", "c.log": log("y")}.items():
        save(logs / name, content)
    left_out, empty = store.add("logs").notes
    assert ("c.log" in left_out.text, "b.csv" in empty.text) == (True, True)


def test_the_id_is_the_column_named_and_no_look_alike(store):
    assert store.add(frame("a b c", _id=["1", "1", "1"], id=["1", "2", None]), id="id").added == 3


def test_ids_are_kept_once_across_days_and_adds(store):
    store.add(frame("a b", ID=["1", "2"]))
    done = store.add(frame("b c c d e", "2024-04-01", id=["2", "3", "3", None, ""]), id="id")
    assert (done.added, done.already_there) == (3, 2)
    store.add(frame("f", id=["4"]))
    store.add(frame("c f g", id=["3", "4", "04"]), id="id")
    assert terms_of(store) == list("abcdefg")


@pytest.mark.parametrize("id", ['"', "\\", "a\x00b", "😀", "1e3", "null", "[1]"])
def test_any_string_is_an_id(store, id):
    assert store.add(frame("a b", id=["a", "1000"]), id="id").added == 2
    assert [store.add(frame("x", id=[id]), id="id").added for _ in range(2)] == [1, 0]


def test_a_source_without_the_id_column_is_refused(store):
    store.add(frame("a", id=["1"]), id="id")
    with pytest.raises(Error, match=r"no column 'id'.*shop"):
        store.add(frame("b", shop="north"), id="id")


@pytest.mark.parametrize(
    ("cut", "rest"),
    [(b"id,time,term\n12,2024-03-01,te", b"a\n"), (b"term,time,id\ntea,2024-03-01,1", b"2\n")],
)
def test_a_cut_row_gives_up_its_id(store, tmp_path, cut, rest):
    for content in (cut, cut + rest):
        store.add(save(tmp_path / "a.csv", content), id="id")
    store.add(frame("new again", id=["1", "12"]), id="id")
    assert terms_of(store) == ["new", "tea"]


def test_a_key_makes_an_add_safe_to_retry(store):
    assert store.add(frame("x y"), key="first").added == 2
    again = store.add(frame("x y"), key="first")
    assert (again.added, again.already_there) == (0, 2)
    with pytest.raises(KeyReused):
        store.add(frame("x z"), key="first")
    store.add(frame("x y"), key="second")
    assert terms_of(store) == ["x", "x", "y", "y"]


def test_documents_and_terms_do_not_mix(store):
    store.add(frame("x"))
    with pytest.raises(Error, match=r"holds terms.*--term"):
        store.add(pl.DataFrame({"time": ["2024-03-01"], "text": ["a document"]}))


def test_rows_without_count_or_author_mix_with_those_that_have_them(store):
    store.add(frame("x"))
    store.add(frame("y", count=[5], user=["ann"]), author="user")
    assert rows_of(store).sort("term").drop("time").rows() == [("x", 1, None), ("y", 5, "ann")]


def test_small_files_are_merged(store):
    for number in range(40):
        store.add(frame(f"t{number:02}"))
    assert len(store.files()) <= transaction.MOST_FILES
    assert sorted(store.folder.rglob("*.parquet")) == store.files()
    assert not list((store.folder / "_hotterms" / "old").iterdir())
    assert terms_of(store) == [f"t{number:02}" for number in range(40)]


def test_a_small_add_reads_and_rewrites_no_large_file(store):
    store.add(searches(days=2, per_day=10_000))
    large = store.files()
    for path in large:
        path.write_bytes(b"unreadable")
    for _ in range(12):
        store.add(frame("x"))
    assert set(large) < set(store.files())


def test_prune_frees_old_days_and_a_log_does_not_bring_them_back(store, tmp_path):
    path = save(tmp_path / "a.csv", b"time,term\n2024-03-01 23:59,old\n2024-03-02,kept\n")
    store.add(path)
    assert store.prune(date(2024, 3, 2)) == 1
    assert [each.name for each in store.folder.glob("day=*")] == ["day=2024-03-02"]
    assert not list((store.folder / "_hotterms" / "old").iterdir())
    assert [note.kind for note in store.add(path).notes] == ["pruned"]
    store.add(save(path, path.read_bytes() + b"2024-03-01,late\n"))
    assert terms_of(store) == ["kept", "late"]


def test_prune_forgets_the_ids_of_its_rows_only(store):
    rows = frame("old kept", ["2024-03-01", "2024-03-02"], id=["1", "2"])
    store.add(rows, id="id")
    store.prune("2024-03-02")
    store.add(rows, id="id")
    assert terms_of(store) == ["kept", "old"]


def test_the_version_changes_with_the_rows_alone(store, tmp_path):
    path = save(tmp_path / "a.csv", log("x"))
    store.add(path)
    first = store.version()
    store.add(path)
    store.prune("2020-01-01")
    assert store.version() == first
    store.prune("2025-01-01", force=True)
    assert store.version() != first
    with pytest.raises(Error, match="has no rows"):
        store.table(Options())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["add", "foreign", "a.csv"], "not a store, and holds notes.txt"),
        (["add", "a.csv", "a.csv"], "is a file"),
        (["add", "a.csv", "new-store"], "is a file"),
        (["add", "new", "missing.csv"], "missing.csv"),
        (["add", "new", "store"], "is a store"),
        (["add", "store", "store/day=*/*.parquet"], "inside the store"),
        (["add", "store", "empty.csv"], "no rows"),
        (["prune", "new", "--before", "2024-03-02"], "not a store"),
        (["prune", "store", "--before", "2024-03-02 10:00"], "whole days"),
        (["prune", "store", "--before", "soon"], "soon"),
    ],
)
def test_mistakes_are_named_and_change_nothing(store, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    store.add(save(tmp_path / "a.csv", log("x")))
    save(tmp_path / "empty.csv", b"time,term\n")
    (tmp_path / "foreign").mkdir()
    save(tmp_path / "foreign" / "notes.txt", b"mine")
    before = set(tmp_path.rglob("*"))
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert set(tmp_path.rglob("*")) == before
    assert not is_store("foreign")


def test_the_commands_say_what_they_did(store, tmp_path):
    path = save(tmp_path / "a.csv", log("x " * 30) + b"no time,y\n")
    added = CliRunner().invoke(main, ["add", str(store.folder), str(path)])
    assert added.stdout == "Rows added: 30; already there: 0; skipped: 1\n"
    assert rows_of(store)["time"].unique().to_list() == [datetime(2024, 3, 1, 10)]
    pruned = CliRunner().invoke(main, ["prune", str(store.folder), "--before", "2024-03-02", "--force"])
    assert pruned.stdout == "Rows removed: 30\n"


def test_a_store_keeps_to_its_columns(store):
    store.add([{"when": "2024-03-01 10:00", "content": "今天的配送太慢了", "ip_location": "上海"}])
    store.add([{"when": "2024-03-02", "date": "20240305", "content": "666", "ip_location": "广东"}])
    assert rows_of(store).sort("time").rows()[1] == (datetime(2024, 3, 2), "666")
    for row, flag in (
        ({"when": "2024-03-02", "ip_location": "广东"}, "--text"),
        ({"order": "20240305", "content": "好"}, "--time"),
    ):
        with pytest.raises(Error, match=f"lacks the column.*{flag}"):
            store.add([row])
    assert store.add([{"发布时间": "2024-03-03", "正文": "换了表头"}]).columns == {"time": "发布时间", "text": "正文"}


def test_columns_that_an_add_names_hold_for_later_adds(store):
    row = {"time": "2024-03-01", "paid": "2024-03-05", "term": "a", "asked": "b", "hits": 7, "who": "ann"}
    store.add([row])
    named = store.add([row], time="paid", term="asked", count="hits", author="who").columns
    assert store.add([row]).columns == named
    assert rows_of(store).sort("time").rows()[1:] == [(datetime(2024, 3, 5), "b", 7, "ann")] * 2


def test_a_row_that_was_cut_after_its_text_is_still_there(store, tmp_path):
    cut = b"time,text,likes\n2024-03-01 10:00,a text that is long enough to tell,1"
    for content in (cut, cut + b"2\n"):
        store.add(save(tmp_path / "a.csv", content))
    assert rows_of(store, by="likes")["group"].to_list() == ["12"]
