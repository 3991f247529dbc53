"""Sources of several files, and the account of rows that can't be used."""

import io
import json
import re
import subprocess
import sys

import polars as pl
import pytest
from saved_tables import ROWS, as_csv, as_xlsx, read, saved

import hotterms
from hotterms import Error
from hotterms.reading import read_lines, split_source


def test_files_may_differ_in_format_encoding_and_columns(tmp_path):
    saved(tmp_path, as_csv(ROWS[:20]), "a.csv")
    saved(
        tmp_path,
        as_csv([(x, t, "u", 2) for t, x in ROWS[20:40]], ("内容", "时间", "作者", "次数")).encode("gbk"),
        "b.CSV",
    )
    saved(tmp_path, as_xlsx({"a": ROWS[40:]}), "c/d.xlsx")
    for name in ("e.csv", ".f.csv", "_SUCCESS", "c/~$d.xlsx", ".git/g.csv", "notes.md"):
        saved(tmp_path, "" if name == "e.csv" else "no table", name)
    rows, reading = read(tmp_path)
    assert rows.select("time", "text").rows() == ROWS
    assert rows["count"].to_list() == [1] * 20 + [2] * 20 + [1] * 20
    assert rows["author"].to_list() == [None] * 20 + ["u"] * 20 + [None] * 20
    assert [note.kind for note in reading.notes] == ["files", "columns", "encoding"]
    assert reading.files == [str(tmp_path / name) for name in ("a.csv", "b.CSV", "c/d.xlsx", "e.csv")]


def test_a_file_is_read_once_however_often_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = saved(tmp_path, as_csv(ROWS[:9]), "a[1].csv"), saved(tmp_path, as_csv(ROWS[9:]), "b.csv")
    source = ["a[1].csv", "*.csv", second, "."]
    assert read(source)[0].rows() == ROWS
    assert split_source(source) == [first, second]


@pytest.mark.parametrize("content", [as_csv().encode("gbk"), as_xlsx({"a": ROWS})], ids=["gbk", "xlsx"])
def test_standard_input(content, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    rows, reading = read("-")
    assert (rows.rows(), reading.files) == (ROWS, [])


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("missing.csv", "no file or folder 'missing.csv'"),
        ("", "no file or folder"),
        ("*.tsv", "No file matches"),
        ("empty", "holds no file"),
        ("https://example.com/a.csv", "is a URL"),
        ("*.csv", "a.csv holds documents but b.csv holds terms"),
    ],
)
def test_refused_paths(source, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    saved(tmp_path, as_csv(), "a.csv")
    saved(tmp_path, as_csv(header=("time", "term")), "b.csv")
    with pytest.raises(Error, match=message):
        read(source)


def test_a_missing_word_list(tmp_path):
    with pytest.raises(Error, match=r"word list .*missing\.txt"):
        read_lines(tmp_path / "missing.txt")


SPOILED = [*ROWS[:9], ("", ""), ("soon", "a"), *ROWS[9:], (ROWS[0][0], " "), ("", "b")]
LINES = [json.dumps({"time": str(time), "text": text}) for time, text in SPOILED]


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("A title\n" + as_csv(SPOILED), "line 13 of .*: 'soon' is not a time"),
        (as_xlsx({"a": [[], ("time", "text"), *SPOILED]}), "row 13 of .*: 'soon' is not a time"),
        ("\n".join([*LINES[:9], "", *LINES[10:]]), "line 11 of .*: 'soon' is not a time"),
        ("\n".join([*LINES[:9], "", '{"time": "20', *LINES[11:]]), 'line 11 of .*: \'{"time": "20\''),
        (as_csv(SPOILED[::-1]), "line 2 of .*: it has no time"),
        (as_csv([(ROWS[0][0], "")] * 3 + ROWS, None), "line 1 of .*: it has no text"),
        (as_csv([("", "a")] * 3 + ROWS, None), "line 1 of .*: it has no time"),
    ],
    ids=[
        "csv",
        "xlsx",
        "json lines",
        "broken json line",
        "no time",
        "no header or text",
        "no header or time",
    ],
)
def test_unusable_rows_are_counted_and_the_first_is_shown(content, first, tmp_path):
    rows, reading = read(saved(tmp_path, content))
    assert sorted(rows.rows()) == ROWS
    assert (reading.rows, reading.skipped) == (63, 3)
    assert [note.kind for note in reading.notes] == ["skipped"]
    assert re.search(first, reading.notes[0].text)
    assert tmp_path.name not in reading.notes[0].text + reading.notes[0].render("zh")


def test_over_five_percent_must_be_allowed(tmp_path):
    assert read(saved(tmp_path, as_csv([*ROWS[:19], ("soon", "a")])))[1].skipped == 1
    path = saved(tmp_path, as_csv([*ROWS[:18], ("soon", "a"), *[("", "")] * 99]))
    with pytest.raises(Error, match=r"1 of 19 rows \(5.3%\).*line 20.*--allow-skipped"):
        read(path)
    assert read(path, allow_skipped=True)[0].rows() == ROWS[:18]


def counted(count):
    return pl.DataFrame({"time": "2024-03-01", "term": "a", "count": [count]})


@pytest.mark.parametrize("count", [1200, 1200.0, "1200", " 1,200 ", "1200.0", "1.2E+03", "１２００"])
def test_counts(count):
    assert read(counted(count))[0]["count"].to_list() == [1200]


@pytest.mark.parametrize(
    "count", [-1, "-1", 1.5, "1.000", "1,20", "1.5", "1e99", "many", "1万", None, True, float("inf"), 10**13]
)
def test_a_count_that_is_no_whole_number_is_an_error(count):
    with pytest.raises(Error, match=r"count on row 1 .* whole number"):
        read(counted(count), allow_skipped=True)


def test_a_plain_file_loads_no_heavy_module(tmp_path):
    program = (
        "import sys; from hotterms.options import Options; from hotterms.reading import open_source\n"
        "with open_source(sys.argv[1], Options()) as reader: list(reader.batches())\n"
        "print({'chardet', 'fastexcel', 'pandas', 'pyarrow', 'sqlalchemy', 'xlsxwriter'} & set(sys.modules))"
    )
    path = saved(tmp_path, "time,text\n2024-03-01,a\n")
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True).strip() == "set()"


def test_the_shared_inputs(data):
    inputs = data / "inputs"

    def ranked(path, **options):
        return hotterms.rank(path, **options).to_polars().select("term", "count", "history", "score").rows()

    clean = ranked(inputs / "clean.csv")
    assert clean[0][1:3] == (24, 0)
    assert ranked(inputs / "unix-milliseconds.jsonl.gz", tz="Asia/Shanghai") == clean
    assert ranked(inputs / "refuse-no-year.csv", year=2024) == clean
    for path in inputs.iterdir():
        if path.name.startswith("refuse"):
            with pytest.raises(Error, match=r"--year|--date-order|no date"):
                ranked(path)
        elif path.suffix not in (".md", ".gz"):
            assert ranked(path) == clean, path.name
