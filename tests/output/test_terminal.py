import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from made_findings import NOTE, explanation, noted, ranking, row, timeline
from rich.cells import cell_len

from hotterms.output.terminal import show, to_text

LONG = "Silicon Valley Bank Financial Group Holdings and its many subsidiaries abroad"
HOSTILE = "[bold red]x\x1b[2J\x1b]0;title\x07\x9b31m\r\n\u202ey"


class Console(io.TextIOWrapper):
    def isatty(self):
        return True


def on_console(monkeypatch, findings, form="table", encoding="utf-8"):
    out, err = (Console(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setenv("COLUMNS", "80")
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "stderr", err)
        show(findings, form)
    return out.buffer.getvalue(), err.buffer.getvalue().decode(encoding)


def python(code):
    return subprocess.Popen(
        [
            sys.executable,
            "-c",
            "from made_findings import *; from hotterms.output.terminal import show\n" + code,
        ],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


def test_the_first_line_names_what_was_used():
    assert to_text(ranking(row("停电"))).splitlines()[0] == (
        "Window 2024-03-29 (1d) | history 2024-03-01 to 2024-03-28 | zone Asia/Shanghai"
        " | method lift | columns time=time, text=text"
    )


def test_chinese_and_latin_terms_align_and_hot_rows_are_starred():
    text = to_text(ranking(row("酱香拿铁", related=["瑞幸"]), row("B站", 2), row("GPT-4", 3, hot=False)))
    lines = [line for line in text.splitlines() if "8.6" in line]
    assert len({cell_len(line.partition("8.6")[0]) for line in lines}) == 1
    assert [line[0] for line in lines] == ["*", "*", " "]
    assert lines[0].split() == ["*", "1", "酱香拿铁", "40", "2.0", "8.6", "▁" * 13 + "█", "瑞幸"]
    assert "Nothing stands out" not in text


@pytest.mark.parametrize("rows", [[], [row("天气", hot=False)]])
def test_a_quiet_window_says_so(rows):
    assert "Nothing stands out" in to_text(ranking(*rows))


def test_other_rows_are_dimmed_on_a_console_and_plain_in_a_pipe(monkeypatch, capsys):
    findings = ranking(row("storm"), row("rain", 2, hot=False))
    lines = on_console(monkeypatch, findings)[0].decode().splitlines()
    assert [line[:4] for line in lines if "8.6" in line] == ["\x1b[1m", "\x1b[2m"]
    show(findings, "table")
    assert "\x1b" not in capsys.readouterr().out


def test_terms_are_whole_at_80_columns(monkeypatch):
    out = on_console(monkeypatch, ranking(row(LONG, related=[LONG.upper(), "x"])))[0].decode()
    assert LONG in out
    assert f"{LONG.upper()} +1" in out


def test_each_group_has_its_table():
    text = to_text(ranking(row("a", group="app"), row("b", group="", hot=False), by="channel"))
    app, blank = text.split("channel: ")[1:]
    assert app.startswith("app") and "Nothing stands out" not in app
    assert blank.startswith("(blank)\nNothing stands out")


def test_a_timeline_marks_new_and_continuing_rows():
    text = to_text(timeline([row("storm", new=True)], [row("storm", new=False)]))
    assert [line.split()[-1] for line in text.splitlines() if "storm" in line] == ["new", "continuing"]
    assert "Windows of 1d, 2024-03-29 to 2024-03-30" in text


def test_an_explanation_shows_its_working():
    text = to_text(explanation(row("storm")))
    for part in (
        "listed at rank 1.",
        "(40 + 3) / (2 + 3)",
        "weekday 1.5",
        "2024-03-01 09:30",
        "about storm today",
    ):
        assert part in text
    assert text.splitlines()[-2].split()[:4] == ["2024-03-29", "500", "2.0", "40"]


@pytest.mark.parametrize("form", ["table", "json", "csv", "notes"])
def test_notes_and_copies_go_to_standard_error(form, capsys):
    show(noted(row("storm")), form)
    out, err = capsys.readouterr()
    assert f"Note: {NOTE.text}\nCopies merged (499 rows, 212 authors): Pasted by many people" in err
    assert "Note:" not in out
    assert ("Window 2024-03-29" in err) == (form != "table")
    assert (out == "") == (form == "notes")


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_users_text_never_drives_the_terminal(form, monkeypatch):
    subject = row(HOSTILE, related=[HOSTILE], examples=[HOSTILE], group=HOSTILE)
    grouped = ranking(subject, by=HOSTILE, copies=noted(text=HOSTILE).copies)
    for findings in [grouped, explanation(subject)] if form == "table" else [grouped]:
        out, err = on_console(monkeypatch, findings, form)
        assert "[bold red]x" in out.decode()
        for code in ("\x1b[2J", "\x1b]", "\x07", "\x9b", "\u202e"):
            assert code not in out.decode() + err


@pytest.mark.parametrize(("encoding", "shown"), [("gbk", "停电?"), ("cp1252", "???")])
def test_a_legacy_console_shows_what_it_can(encoding, shown, monkeypatch):
    out, err = on_console(monkeypatch, ranking(row("停电⭐"), row("café", 2)), encoding=encoding)
    assert shown in out.decode(encoding) and "café" in out.decode(encoding)
    assert "_" * 13 + "#" in out.decode(encoding)
    assert "PYTHONUTF8" in err


def test_json_and_csv_are_utf8_on_any_console(monkeypatch):
    printed = {
        form: on_console(monkeypatch, ranking(row("停电⭐")), form, "gbk")[0].decode() for form in ("json", "csv")
    }
    assert json.loads(printed["json"])["rows"][0]["term"] == "停电⭐"
    assert next(csv.DictReader(printed["csv"].splitlines()))["term"] == "停电⭐"


def test_json_and_csv_do_not_load_rich():
    code = "import sys; [show(noted(row('a'), text='x' * 999), form) for form in ('json', 'csv')]"
    process = python(code + "; sys.exit('rich' in sys.modules)")
    process.communicate()
    assert process.returncode == 0


@pytest.mark.parametrize("form", ["table", "json"])
def test_a_closed_pipe_gives_no_traceback(form):
    process = python(f"import click; click.command()(lambda: show(ranking(*[row('a')] * 3000), {form!r}))()")
    process.stdout.readline()
    process.stdout.close()
    with process:
        assert b"Error" not in process.stderr.read()
