"""What holds for every type of result. A new type needs an entry in `RESULTS`."""

import csv
import io
import json
import pickle
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import fastexcel
import made_findings as made
import polars as pl
import pytest

import hotterms
from hotterms import results
from hotterms.model.messages import LANGUAGES, Note, catalogue
from hotterms.output.files import ENDINGS
from hotterms.output.terminal import show
from hotterms.results.base import Result

ROW = made.row("桂花⭐", related=["甲", "乙"], examples=['一,"二"\n三 桂花⭐', "四"])
RESULTS = {name: make(ROW) for name, make in made.KINDS.items()}
every_result = pytest.mark.parametrize("result", [*RESULTS.values(), made.ranking()], ids=[*RESULTS, "no rows"])


def test_every_type_is_public_and_under_test():
    types = {each.__name__ for each in Result.__subclasses__()}
    assert types == {type(result).__name__ for result in RESULTS.values()} == {*results.__all__}
    assert types <= {*hotterms.__all__}


@every_result
def test_every_format_holds_the_rows(result, tmp_path):
    frame = result.to_polars()
    for ending in ENDINGS:
        result.save(tmp_path / f"out{ending.upper()}", lang="en")
    assert len(list(tmp_path.iterdir())) == len(ENDINGS)
    assert pl.read_parquet(tmp_path / "out.PARQUET").equals(frame)
    assert json.loads((tmp_path / "out.JSON").read_bytes()) == result.to_dict()
    assert (list(result.to_pandas()), len(result.to_pandas())) == (frame.columns, frame.height)
    sheet = fastexcel.read_excel(tmp_path / "out.XLSX").load_sheet("rows").to_polars()
    for flat in (pl.read_csv(tmp_path / "out.CSV", try_parse_dates=True), sheet):
        assert flat.columns == frame.columns
        plain = [name for name in ("start", "term", "score", "count", "hot") if name in frame]
        assert flat.select(plain).rows() == frame.select(plain).rows()


@every_result
def test_the_terminal_prints_what_python_gives(result, capsys):
    show(result, "table")
    assert "".join(capsys.readouterr()) == f"{result}\n"
    show(result, "json")
    assert json.loads(capsys.readouterr().out) == result.to_dict()
    show(result, "csv")
    assert len(list(csv.DictReader(io.StringIO(capsys.readouterr().out)))) == result.to_polars().height


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_view_shows_the_term_and_the_notes(name, lang, tmp_path):
    result = RESULTS[name]
    (note,) = result.notes
    result.save(tmp_path / "out.html", lang=lang)
    page = (tmp_path / "out.html").read_text("utf-8")
    assert catalogue("page")[result.kind][lang] in page
    if name != "board":  # Its object is what a site may publish.
        assert result.to_dict()["notes"] == [{"kind": note.kind, "text": note.text}]
    for view, words in ((page, note.render(lang)), (result._repr_html_(), note.render("zh")), (str(result), note.text)):
        assert ROW.term in view
        assert words in view


@pytest.mark.parametrize("kind", made.KINDS)
@pytest.mark.parametrize("detail", ["13812345678", "11010519491231002X", "li.lei@example.com", "a.cn/b?sign=abcdef"])
def test_what_is_passed_on_is_masked_and_what_programs_read_is_exact(kind, detail, tmp_path):
    result = made.KINDS[kind](made.row(detail, related=[f"找{detail}"], examples=[f"请找{detail}谢谢"]))
    if kind == "groups":
        result = replace(result, reading=replace(result.reading, columns={"by": "shop"}))
    result.notes.append(Note("ranking.groups", count=1, names=detail))
    for ending in ENDINGS:
        result.save(tmp_path / f"out{ending}")
    with zipfile.ZipFile(tmp_path / "out.xlsx") as workbook:
        cells = workbook.read("xl/sharedStrings.xml").decode()
    for view in ((tmp_path / "out.html").read_text("utf-8"), result._repr_html_(), cells):
        assert detail[3:] not in view
    assert all(detail in view for view in (str(result), (tmp_path / "out.json").read_text("utf-8")))


@every_result
def test_a_result_survives_the_trip_between_processes(result):
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_every_word_of_the_templates_is_in_the_catalogue():
    templates = (Path(hotterms.__file__).parent / "output" / "report" / "templates").glob("*.html")
    names = {name for each in templates for name in re.findall(r"say\(['\"](\w+)['\"][,)]", each.read_text("utf-8"))}
    assert "hot_only" in names
    assert names <= catalogue("page").keys()
