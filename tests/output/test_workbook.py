import io
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import fastexcel
import made_findings as made
import pytest

from hotterms import Error
from hotterms.model.findings import Cooled
from hotterms.output.workbook import to_xlsx
from hotterms.support.han import has_han

EVERY_KIND = pytest.mark.parametrize("kind", made.KINDS)


def sheets(result, lang):
    book = fastexcel.read_excel(to_xlsx(result, lang=lang))
    return {name: book.load_sheet(name).to_polars() for name in book.sheet_names}


def charts(result, lang="en"):
    """Each chart's cached texts and figures, and the cells that it refers to."""
    with zipfile.ZipFile(io.BytesIO(to_xlsx(result, lang=lang))) as book:
        trees = [ElementTree.fromstring(book.read(name)) for name in book.namelist() if "charts/chart" in name]
    return [[[node.text for node in tree.iterfind(f".//{{*}}{tag}")] for tag in "vf"] for tree in trees]


@EVERY_KIND
def test_a_chinese_workbook_has_chinese_names_throughout(kind):
    book = sheets(made.KINDS[kind](made.row("停电")), "zh")
    *tables, _, _ = book.values()
    about = book["说明"]
    names = [*book, *(name for table in tables for name in table.columns), *about["项目"]]
    assert [name for name in names if re.search("[a-z]", name) or not has_han(name)] == []
    assert made.NOTE.render("zh") in about["内容"]


@pytest.mark.parametrize(
    ("term", "lang", "first"), [("停电", None, "结果"), ("storm", None, "rows"), ("停电", "en", "rows")]
)
def test_the_language_follows_the_terms_unless_given(term, lang, first):
    assert next(iter(sheets(made.ranking(made.row(term)), lang))) == first
    with pytest.raises(Error, match="en, zh"):
        to_xlsx(made.ranking(), lang="fr")


def test_the_column_of_groups_keeps_its_name_and_its_values():
    rows = sheets(made.ranking(made.row("停电", group="new"), by="verdict"), "zh")["结果"]
    assert rows["verdict"].to_list() == ["new"]


@EVERY_KIND
def test_charts_refer_only_to_their_own_cells_whatever_the_terms(kind):
    found = charts(made.KINDS[kind](made.row("=Sheet1!$A$1")))
    assert found
    assert all(each.startswith("'chart data'!") for _, references in found for each in references)


def test_what_has_cooled_has_a_sheet_and_a_chart():
    ranking = made.ranking(made.row("停电", status="rising"), cooled=[Cooled("大雪", 87, 2, 0.54, 1.3)])
    book = sheets(ranking, "zh")
    assert book["结果"]["状态"].to_list() == ["升温"]
    assert book["已降温"].row(0)[:5] == ("大雪", 87, 2, 0.54, 1.3)
    assert charts(ranking)[-1][0][1:] == ["Before", "大雪", "87", "Count", "大雪", "2"]
    days = replace(made.timeline([]), rankings=[made.ranking(), ranking])
    assert sheets(days, "en")["cooled"].select("start", "term").rows() == [(made.START, "大雪")]


def test_a_tracks_charts_have_its_counts_and_shares():
    track = made.KINDS["track"](made.row("storm"))
    course = track.courses[0]
    for (cached, _), values in zip(charts(track), (course.counts, course.shares), strict=True):
        figures = cached[2 + len(track.windows) :][: len(values)]
        assert (cached[1], list(map(float, figures))) == ("storm", pytest.approx(values))


def test_a_rankings_charts_have_its_figures():
    (bars, _), (lines, _) = charts(made.ranking(made.row("storm", count=90), made.row("flood", 2, expected=7.5)))[:2]
    assert bars[1:] == ["Count", "storm", "flood", "90", "40", "Expected", "storm", "flood", "2", "7.5"]
    assert lines[1:3] == ["storm", "2024-03-01"]
    assert charts(made.ranking()) == []
