"""What a refusal advises works. The cases are in remedies/."""

import os
import re
import shlex
import shutil
import socket
import string
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest
import uvicorn
import webhooks
from click.testing import CliRunner
from remedies import CASES
from remedies.inputs import LOG, ROWS
from saved_tables import saved

import hotterms
from hotterms.cli import main
from hotterms.model.messages import LANGUAGES, catalogue

PACKAGE = Path(hotterms.__file__).parent
SERVE = uvicorn.Server.run
FLAG = r"(?<![\w-])--[a-z-]+"


def entry(key):
    part, name = key.split(".")
    return catalogue(part)[name]


class Shell:
    """Runs the steps of a case in this process. A server answers one request, and ends."""

    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch

    def run(self, steps):
        """The output of the last step, and whether that succeeded. All before it must."""
        *earlier, last = steps.split(" && ")
        for step in earlier:
            output, succeeded = self._step(step)
            assert succeeded, output
        return self._step(last)

    def _step(self, step):
        command, _, request = step.partition(" | ")
        name, *arguments = shlex.split(command)
        if name not in main.commands:
            getattr(self, f"_{name}")(*arguments)
            return "", True
        answers = []

        def serve_once(server, sockets):
            with ThreadPoolExecutor(1) as pool:
                answer = pool.submit(ask, sockets[0].getsockname()[1], request)
                answer.add_done_callback(lambda _: setattr(server, "should_exit", True))
                SERVE(server, sockets)
            answers.append(answer.result())

        self._monkeypatch.setattr(uvicorn.Server, "run", serve_once)
        done = CliRunner().invoke(main, [name, *["--port=0"] * (name == "serve"), *arguments], catch_exceptions=False)
        return (answers[0].text, answers[0].is_success) if answers else (done.output, done.exit_code == 0)

    def _mv(self, source, target):
        Path(source).replace(next(Path().glob(target)) if "*" in target else target)

    def _rm(self, path):
        (next(Path().glob(path)) if "*" in path else Path(path)).unlink()

    def _mkdir(self, path):
        Path(path).mkdir()

    def _export(self, name, value):
        self._monkeypatch.setenv(name, value)

    def _unzip(self, path, format):
        shutil.unpack_archive(path, format=format, **{"filter": "data"} if format != "zip" else {})


def ask(port, request):
    """A method and a path, then any headers as NAME:VALUE, and `<FILE` for a body."""
    method, path, *rest = shlex.split(request)
    headers = dict(each.split(":") for each in rest if ":" in each) | {"Content-Type": "application/json"}
    body = b"".join(Path(each[1:]).read_bytes() for each in rest if each.startswith("<"))
    url = f"http://127.0.0.1:{port}{path}"
    return httpx.request(method, url, headers=headers, content=body, trust_env=False, timeout=60)


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("remedies")
    hotterms.Store(folder / "store").add(saved(folder, LOG, "log"))
    return folder


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def server():
    if not (url := os.environ.get("HOTTERMS_TEST_POSTGRESQL")):
        pytest.skip("There is no server. .ci/with-databases starts them.")
    import psycopg

    with psycopg.connect(url) as db:
        db.execute("DROP TABLE IF EXISTS your_table")
        db.execute("CREATE TABLE your_table (time TIMESTAMP, term TEXT, who TEXT, channel TEXT)")
        db.cursor().executemany("INSERT INTO your_table VALUES (%s, %s, %s, %s)", ROWS)
    return url


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.key)
def test_the_remedy_works(case, template, tmp_path, monkeypatch, stack, request):
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    for name, content in case.files.items():
        saved(tmp_path, content, name)
    for name, value in case.limits.items():
        monkeypatch.setattr(f"hotterms.{name}", value)
    places, hook = {}, None
    if "{hook}" in case.refused + case.remedy:
        hook = stack.enter_context(webhooks.serving("slack", time.time))
        hook.rules = lambda _, body, now: (200, "ok", body.decode())
        places["hook"] = hook.url
    if "{taken}" in case.refused:
        places["taken"] = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
    if "{server}" in case.refused:
        places["server"] = request.getfixturevalue("server")
    shell, refused = Shell(monkeypatch), case.refused.format(**places)
    assert not case.first or shell.run(case.first)[1]

    message, succeeded = shell.run(refused)
    assert not succeeded, message
    words = [literal for literal, *_ in string.Formatter().parse(entry(case.key)["en"])]
    assert re.search(".*".join(map(re.escape, words)), message), message
    assert set(re.findall(FLAG, message)) <= flags_of(refused) | flags_of(case.remedy)

    remedy = case.remedy.replace("...", refused).format(**places)
    output, succeeded = shell.run(re.sub("«(.*?)»", lambda advice: re.search(advice[1], message)[1], remedy))
    assert succeeded, output
    assert re.search(case.shows, "\n".join(hook.shown) if hook else output), output


IN_PYTHON = {
    "options.misspelt": (lambda: hotterms.rank("log", windwo="1d"), r"mean (\w+)", lambda name: {name: "1d"}),
    "options.unknown": (lambda: hotterms.rank("log", largest_n=1), r"(top),", lambda name: {name: 1}),
    "options.no_choice": (lambda: hotterms.rank("log", method="best"), r"one of (\w+)", lambda word: {"method": word}),
    "options.no_integer": (lambda: hotterms.rank("log", top="1"), r"Python: (\w+)=", lambda name: {name: 1}),
    "options.no_number": (lambda: hotterms.rank("log", prior_weight="1"), r"Python: (\w+)=", lambda name: {name: 1}),
    "options.no_boolean": (lambda: hotterms.rank("log", copies="no"), r"Python: (\w+)=", lambda name: {name: False}),
    "words.bad_entry": (lambda: hotterms.rank("log", ignore=[7]), r"Python: (\w+)=", lambda name: {name: ["7"]}),
    "windows.no_rows": (lambda: hotterms.rank("log", at="2030-01-01"), r"--at '(.*)'", lambda day: {"at": day}),
}


@pytest.mark.parametrize("key", IN_PYTHON)
def test_the_remedy_works_in_python(key, template, monkeypatch):
    monkeypatch.chdir(template)
    refused, advice, options = IN_PYTHON[key]
    with pytest.raises(hotterms.Error) as caught:
        refused()
    assert caught.value.message.key == key
    first = hotterms.rank("log", **options(re.search(advice, str(caught.value))[1])).rows[0]
    assert (first.term, first.count) == ("outage", 40)


def test_python_is_told_of_the_call_that_does_what_a_command_does(template, tmp_path):
    assert [key for key, each in ADVISING.items() if "hotterms add" in each["en"] and "python" not in each] == []
    with pytest.raises(hotterms.Error, match=re.escape("(In Python: Store(folder).add(source))")):
        hotterms.Store(tmp_path).prune("2024-03-05")
    hotterms.Store(tmp_path).add(template / "log")
    assert hotterms.rank(tmp_path).rows[0].term == "outage"


def flags_of(steps):
    """Those that the first step's command takes."""
    command = main.commands.get(steps.split()[0])
    return {flag for each in (command.params if command else ()) for flag in each.opts}


ON_PAGES = ("app", "live", "page", "terminal", "verdicts")
NOTES = {key for path in PACKAGE.rglob("*.py") for key in re.findall(r'\bNote\(\s*"([\w.]+)"', path.read_text("utf-8"))}
NO_REFUSALS = NOTES | {"track.unknown_text", "track.unknown_term"}


def advice_in(template):
    return set(
        re.findall(r"\{--[a-z-]+\}|:option\}|hotterms (?:add|rank|serve|watch|board|edit|prune|forget)\b", template)
    )


ADVISING = {
    f"{path.stem}.{name}": each
    for path in (PACKAGE / "model" / "catalogue").glob("*.toml")
    for name, each in catalogue(path.stem).items()
    if path.stem not in ON_PAGES and f"{path.stem}.{name}" not in NO_REFUSALS and advice_in(each["en"])
}


def test_every_refusal_that_names_an_option_or_a_command_has_a_case():
    assert ADVISING.keys() - {case.key for case in CASES} - IN_PYTHON.keys() == set()


def test_every_option_that_a_refusal_names_is_used_in_one_of_its_cases():
    def is_used(flag, key):
        steps = " ".join(f"{case.refused} {case.remedy}" for case in CASES if case.key == key)
        return flag in steps or re.search(rf"[?&]{flag[2:]}=", steps)

    named = [(flag, key) for key, each in ADVISING.items() for flag in re.findall(FLAG, each["en"])]
    assert not [each for each in named if not is_used(*each)]


def test_both_languages_give_the_same_advice():
    assert [
        key for key, each in ADVISING.items() if len({frozenset(advice_in(each[lang])) for lang in LANGUAGES}) > 1
    ] == []
