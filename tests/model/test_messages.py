"""The catalogue and the code agree, in both languages."""

import ast
import pickle
import re
import string
from pathlib import Path

import pytest

import hotterms
from hotterms.cli import main
from hotterms.model.messages import LANGUAGES, Message, Note, catalogue

PACKAGE = Path(hotterms.__file__).parent
ENTRIES = {
    f"{path.stem}.{name}": entry
    for path in (PACKAGE / "model" / "catalogue").glob("*.toml")
    for name, entry in catalogue(path.stem).items()
}
SOURCES = [path.read_text("utf-8") for path in PACKAGE.rglob("*.py")]
CALLS = [
    node
    for source in SOURCES
    for node in ast.walk(ast.parse(source))
    if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant | ast.JoinedStr)
    if re.search(r"(^|\.)(Message|Note|NoData|MissingExtra|KeyReused|TooLarge|(Store)?Error)$", ast.unparse(node.func))
]


def fields(template):
    return {re.match(r"[\w-]+", name)[0] for _, name, _, _ in string.Formatter().parse(template) if name}


def values(template):
    return {name for name in fields(template) if not name.startswith("--")}


def test_every_entry_is_in_both_languages_and_chinese_needs_no_other_value():
    assert [key for key, entry in ENTRIES.items() if not entry.keys() >= {*LANGUAGES}] == []
    assert [key for key, entry in ENTRIES.items() if values(entry["zh"]) - values(entry["en"])] == []


def test_every_option_that_is_named_exists():
    flags = {
        flag
        for command in main.commands.values()
        for each in command.params
        for flag in each.opts + each.secondary_opts
    }
    named = {name for entry in ENTRIES.values() for lang in LANGUAGES for name in fields(entry[lang])}
    assert {name for name in named if name.startswith("--")} <= flags


def test_every_message_in_the_code_is_a_key_with_its_values():
    def is_sound(call):
        key, given = getattr(call.args[0], "value", None), {keyword.arg for keyword in call.keywords}
        if isinstance(call.args[0], ast.JoinedStr):
            return bool(re.fullmatch(r"f['\"]\w+\.\S+", ast.unparse(call.args[0])))
        return key in ENTRIES and (None in given or values(ENTRIES[key]["en"]) <= given)

    assert CALLS
    assert [ast.unparse(call) for call in CALLS if not is_sound(call)] == []


def test_an_option_is_named_as_its_interface_knows_it():
    error = hotterms.Error("options.prior_weight", value=-1)
    assert error.message.text.startswith("--prior-weight is -1;")
    assert str(error).endswith("(In Python: prior_weight=)")
    assert error.message.render("zh", {"prior_weight": "先验权重"}.get).startswith("先验权重 为 -1")


@pytest.mark.parametrize(("periods", "words"), [(1, "1 period,"), (2, "2 periods,")])
def test_plurals(periods, words):
    assert words in Note("windows.short_history", periods=periods).text


def test_a_value_is_never_a_template_and_a_message_within_a_message_is_translated():
    assert "'{zone.__class__}'" in Message("tables.unknown_zone", zone="{zone.__class__}").text
    assert "未通过" in Note("explain.chance", outcome=Message("explain.failed"), chance=1, limit=1).render("zh")


def test_an_error_survives_the_trip_between_processes():
    error = hotterms.Error("options.top", value=0)
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
