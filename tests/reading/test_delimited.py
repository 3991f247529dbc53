"""Quotes and ragged rows never lose or merge a row."""

import csv
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from saved_tables import ROWS, TIMES, as_csv, read, saved

from hotterms.reading import decoding

UNQUOTED = {
    "inch marks": ['a 5" screen', "b", 'a 7" one', "c"],
    "never closed": ["a", '"b', "c", "d"],
    "two that open": ['"a', "b", '"c', "d"],
    "opened, and closed rows later": ["a", '"b', "c", 'd"', "e"],
    "a quotation, then more": ['"a" she said', '"b" or "c"', "d"],
    "a lone quote": ["a", '"', "b", '"', "c"],
    "separators": ["a", "b{0} c{0} d", "e", "f{0} g"],
    "separators in most rows": ["a", "b{0} c", "d{0} e", "f{0} g"],
    "separators and quotes": ["a", 'he said "b{0} c" twice', "d"],
}


@pytest.mark.parametrize("separator", [",", "\t"])
@pytest.mark.parametrize("layout", ["{time}{0}{text}", "{text}{0}{time}", "{time}{0}{text}{0}{user}"])
@pytest.mark.parametrize("case", UNQUOTED)
def test_text_written_without_quoting_is_read_as_written(case, layout, separator, tmp_path):
    rows = list(zip(TIMES, (text.format(separator) for text in UNQUOTED[case]), strict=False))
    lines = [layout.format(separator, time=time, text=text, user="user") for time, text in [("time", "text"), *rows]]
    found, reading = read(saved(tmp_path, "\n".join(lines)))
    assert found.select("time", "text").rows() == rows
    assert reading.skipped == 0


@pytest.mark.parametrize(
    ("body", "texts", "note"),
    [
        ("2024-03-01,a\n2024-03-02,b,c\n2024-03-03,d,e\n", ["a", "b,c", "d,e"], "2, the first on line 3"),
        ('2024-03-01,"a\n2024-03-02,b\n2024-03-03,c"\n', ['"a', "b", 'c"'], "line 2 .* read as rows"),
        ('2024-03-01,"a\n2024-03-02,b"\n', ["a\n2024-03-02,b"], "line 2 .* read as one cell"),
    ],
)
def test_a_judgement_is_reported(body, texts, note, tmp_path):
    rows, reading = read(saved(tmp_path, "time,text\n" + body))
    assert rows["text"].to_list() == texts
    assert len(reading.notes) == 1
    assert re.search(note, reading.notes[0].text)


def test_a_surplus_separator_before_a_blank_last_cell_loses_no_text(tmp_path):
    rows, _ = read(saved(tmp_path, "time,text,user\n2024-03-01,a,u\n2024-03-01,b,\n2024-03-01,c,d,\n"))
    assert rows.select("text", "author").rows() == [("a", "u"), ("b", None), ("c,d", None)]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("header", [("time", "text"), ("time", "text\n(full)"), None])
@pytest.mark.parametrize("lines", [2, 9, 2_000])
def test_rows_may_end_in_cr_while_lines_in_a_cell_end_in_lf(lines, header, encoding, tmp_path):
    rows = [(time, "\n".join([f'他说"{text}"'] * lines)) for time, text in ROWS]
    content = as_csv(rows, header, lineterminator="\r\n").replace("\r\n", "\r")
    assert read(saved(tmp_path, content.encode(encoding)))[0].rows() == rows


@settings(deadline=None, max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    texts=st.lists(st.text('ab好 ,;\t"\n', max_size=12).map(lambda text: f"x{text}y"), min_size=1, max_size=40),
    stray=st.booleans(),
    block=st.integers(60, 400),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    delimiter=st.sampled_from(",;\t"),
    lineterminator=st.sampled_from(["\n", "\r\n"]),
)
def test_what_python_writes_is_read_back_and_lines_are_counted(
    texts, stray, block, quoting, delimiter, lineterminator, tmp_path, monkeypatch
):
    monkeypatch.setattr(decoding, "_BLOCK", block)
    rows = list(zip(TIMES, texts, strict=False))
    content = as_csv(rows, quoting=quoting, delimiter=delimiter, lineterminator=lineterminator)
    if stray:
        rows.append((TIMES[0], '5" wide'))
        content += f'{TIMES[0]}{delimiter}5" wide\n'
    line = content.count("\n") + 1
    path = saved(tmp_path, f"{content}never{delimiter}a\n")
    found, reading = read(path, encoding="utf-8", allow_skipped=True)
    assert found.rows() == rows
    assert f"line {line} of" in reading.notes[-1].text
