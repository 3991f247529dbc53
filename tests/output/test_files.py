import csv
import io
import os
import zipfile
from dataclasses import replace

import fastexcel
import made_findings as made
import pytest

from hotterms import Error
from hotterms.output.files import check_target, save, to_csv
from hotterms.output.masking import anonymous

RANKING = made.noted(made.row("桂花⭐", related=["甲", "乙"], examples=['一,"二"\n三', "四"]), made.row("b", 2))
RISKY = ["=1+1", "+1", "-1+2", "@SUM(A1)", " =1", "{=1}", "https://example.com", "007", "<r>&</r>"]


def sheet(path, name):
    return fastexcel.read_excel(path).load_sheet(name).to_polars()


def test_a_csv_file_has_the_mark_that_excel_needs_and_lists_in_words(tmp_path):
    save(RANKING, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == to_csv(RANKING).encode("utf-8-sig")
    first = next(csv.DictReader(io.StringIO(to_csv(RANKING))))
    assert (first["rank"], first["related"], first["examples"]) == ("1", "甲, 乙", '一,"二" 三 | 四')


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    ranking = made.ranking(*(made.row(text, related=[text], examples=[text], score=-1.5) for text in RISKY))
    save(ranking, tmp_path / "out.xlsx", lang="en")
    cells = sheet(tmp_path / "out.xlsx", "rows").select("term", "related", "examples")
    assert cells.rows() == [(text, text, anonymous(text)) for text in RISKY]
    xml = zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml
    assert b"hyperlink" not in xml
    defused = ["'" + text for text in RISKY[:5]] + RISKY[5:]
    rows = list(csv.DictReader(io.StringIO(to_csv(ranking))))
    assert [(row["term"], row["examples"], row["score"]) for row in rows] == [(t, t, "-1.5") for t in defused]


def test_a_workbook_says_how_its_rows_came_about(tmp_path):
    save(RANKING, tmp_path / "out.xlsx", lang="en")
    about = dict(sheet(tmp_path / "out.xlsx", "about").rows())
    assert (about["settings method"], about["note"]) == ("lift", made.NOTE.text)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("out.txt", r"\.csv, \.xlsx"),
        ("out", "names no format"),
        ("missing/out.csv", "no folder"),
        ("folder.csv", "not a plain file"),
        ("x" * 300 + ".csv", "Can't write"),
    ],
    ids=lambda value: value[:12],
)
def test_targets_that_are_refused_before_any_work(name, message, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(Error, match=message):
        save(RANKING, check_target(tmp_path / name))


@pytest.mark.parametrize("name", ["in.csv", "store/../in.csv", "link.csv", "store/out.csv", "store/day/a.parquet"])
def test_an_input_is_never_overwritten(name, tmp_path):
    (tmp_path / "store" / "day").mkdir(parents=True)
    (tmp_path / "in.csv").write_text("input")
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    files = [str(tmp_path / "gone.csv"), str(tmp_path / "in.csv"), str(tmp_path / "store")]
    with pytest.raises(Error, match="the input"):
        save(replace(RANKING, reading=replace(RANKING.reading, files=files)), tmp_path / name)
    assert [path.read_text() for path in tmp_path.rglob("*.*")] == ["input", "input"]


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Error, match="No space left"):
        save(RANKING, tmp_path / "out.csv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
