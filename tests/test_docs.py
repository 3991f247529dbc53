"""The manual's examples run, its links lead somewhere, and it names every command and option."""

import re
import shlex
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner

import hotterms
from hotterms import demo
from hotterms.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)
COMMAND_PAGES = {
    "add": "store",
    "prune": "store",
    "forget": "store",
    "board": "board",
    "edit": "board",
    "serve": "service",
    "watch": "alerts",
}


@pytest.fixture
def example_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    comments = demo.comments()
    comments.write_csv("comments.csv")
    comments.select("time", term=pl.col("text").str.head(2)).write_csv("searches.csv")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_hold(page, example_files):
    text, names = page.read_text("utf-8"), {}
    for language, block in re.findall(r"(?ms)^```(python|console)\n(.*?)^```", text):
        if language == "python":
            exec(block, names)
        for command, shown in re.findall(r"(?m)^\$ hotterms (.*)\n((?:(?!\$ ).*\n)*)", block):
            result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
            assert result.exit_code == 0, result.output
            printed = [line.split() for line in result.output.splitlines()]
            assert [line for line in shown.splitlines() if line.split() not in printed] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("name", main.commands)
def test_every_command_and_option_is_documented(name):
    pages = "".join((ROOT / f"docs/{page}.md").read_text("utf-8") for page in ("cli", COMMAND_PAGES.get(name, "cli")))
    assert f"hotterms {name}" in pages
    flags = [flag for each in main.commands[name].params for flag in each.opts + each.secondary_opts if flag[0] == "-"]
    assert [flag for flag in flags if not re.search(rf"[` ]{flag}[ `]", pages)] == []


def test_every_public_name_is_documented():
    assert [name for name in hotterms.__all__ if not re.search(rf"`(hotterms\.)?{name}\b", MANUAL)] == []


def test_the_readmes_list_every_page_and_mirror_each_other():
    english, chinese = ((ROOT / name).read_text("utf-8") for name in ("README.md", "README.zh-CN.md"))
    assert [page.name for page in PAGES if page.parent.name == "docs" and f"docs/{page.name}" not in english] == []
    for pattern in (r"\]\((docs/.*?)\)", r"(?ms)^```.*?^```"):
        assert re.findall(pattern, english) == re.findall(pattern, chinese)
