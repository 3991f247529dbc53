"""The app's routes: their guards and limits, what becomes of files, and progress."""

import asyncio
import io
import json
import socket
import threading
import zipfile

import polars as pl
import pytest
import saved_chats
from servers import TOKEN, searches, serving

from hotterms.model.messages import Message
from hotterms.server.app import streaming
from hotterms.server.wording import app_phrases
from hotterms.support import progress

LOG = pl.DataFrame(searches()).write_csv().encode()
ROUTES = ["admission", "files?name=a.csv", "view?file=x", "save/html?file=x", "words/keep"]


@pytest.fixture(scope="module")
def client():
    with serving(token=TOKEN) as served:
        served.headers["Authorization"] = f"Bearer {TOKEN}"
        yield served


def upload(client, content=LOG, name="log.csv"):
    return client.post("/app/en/files", params={"name": name}, content=content).json()


def view(client, words=None, **choices):
    return json.loads(client.post("/app/en/view", params=choices, json=words or {}).text.splitlines()[-1])


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("headers", "status"), [({"Authorization": ""}, 401), ({"Origin": "null"}, 403), ({"Host": "example.com"}, 403)]
)
def test_every_route_is_guarded(route, headers, status, client):
    assert client.post(f"/app/zh/{route}", headers=headers).status_code == status


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("result.json", saved_chats.telegram),
        ("tweets.js", saved_chats.tweets),
        ("Chat with Ann.txt", saved_chats.android),
        ("slack.zip", lambda: zipped(saved_chats.slack())),
    ],
)
def test_a_chats_export_is_shown_and_read(name, content, client):
    answer = view(client, file=upload(client, content(), name))
    assert "see you at 10:30" in answer["setup"]
    assert f"{len(saved_chats.CHAT)} rows, 2024-0" in answer["setup"]
    assert answer["result"]


def test_a_wrong_encoding_is_asked_about(client):
    file = upload(client, LOG.decode().encode("gbk"))
    assert 'name="encoding"' in view(client, file=file, encoding="utf-8")["setup"].partition("<details")[0]
    assert "停电" in view(client, file=file, encoding="gbk")["result"]


def test_an_unclear_overlap_is_asked_about(client):
    routine = pl.DataFrame(
        [{"time": f"2024-03-{day:02} {hour:02}:00", "term": "ping"} for day in range(1, 11) for hour in range(0, 24, 2)]
    )
    files = [upload(client, part.write_csv().encode()) for part in (routine.head(84), routine.slice(36))]
    assert 'name="overlap"' in view(client, file=files)["setup"].partition("<details")[0]
    assert view(client, file=files, overlap="add")["result"]


def test_no_request_names_a_path_or_a_query(client, tmp_path):
    (path := tmp_path / "words.txt").write_text("spam\n")
    assert client.post("/app/en/view", params={"file": str(path)}).status_code == 404
    file = upload(client, name=str(path))
    assert client.post("/app/en/view", params={"file": file, "query": "SELECT 1"}).status_code == 422
    assert 'data-term="spam"' in view(client, {"ignore": [str(path)]}, file=file, table="x; SELECT 1")["result"]
    assert path.read_text() == "spam\n"


def test_a_file_past_the_limit_is_refused_before_it_is_sent(client):
    head = f"POST /app/en/files?name=a HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}\r\n"
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=20) as connection:
        connection.sendall(f"{head}Content-Length: {2**30 + 1}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_the_files_used_least_recently_make_room(client):
    unused, used = upload(client), upload(client)
    for count in range(200):
        upload(client, b"")
        if count == 100:
            view(client, file=used)
    assert "Drop them again" in view(client, file=unused)["detail"]
    assert "停电" in view(client, file=used)["result"]


def test_files_are_gone_even_when_the_server_is_killed(tmp_path, monkeypatch):
    for name in ("TMPDIR", "TEMP"):
        monkeypatch.setenv(name, str(tmp_path))
    with serving("--ignore", "spam") as client:
        result = view(client, file=upload(client))["result"]
        assert ('data-term="停电"' in result, 'data-term="spam"' in result) == (True, False)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "content", "entries"),
    [
        ("ignore", "# 说明\n小区停电了怎么办\n/^广告/\n".encode("gbk"), ["小区停电了怎么办", "/^广告/"]),
        ("keep", "云朵芋泥挞 5 n\n".encode("utf-16"), ["云朵芋泥挞"]),
        ("merge", "停电=断电\n".encode(), ["停电, 断电"]),
    ],
)
def test_a_word_list_is_read_as_on_the_command_line(name, content, entries, client):
    assert client.post(f"/app/en/words/{name}", content=content).json() == entries


def test_a_mistake_in_a_word_list_points_to_it(client):
    file = upload(client)
    assert view(client, {"merge": ["alone"]}, file=file)["asked"] == ["merge"]
    assert "200 characters" in view(client, {"keep": ["x" * 201]}, file=file)["detail"]


@pytest.mark.parametrize("end", ["the reader leaves", "the server stops"])
def test_long_work_tells_its_steps_and_ends_once_nobody_waits(end):
    ended, stopping, steps = threading.Event(), threading.Event(), []

    def work():
        try:
            while len(steps) < 1000 and not ended.wait(0.02):
                steps.append(progress.say(Message("files.reading", source="log.csv")))
        finally:
            ended.set()
        return {}

    async def first_line():
        async with streaming.listening(None):
            lines = streaming.with_progress(work, app_phrases("en"), stopping.is_set)
            line = await anext(lines)
            if end == "the reader leaves":
                await lines.aclose()
            else:
                stopping.set()
                assert await anext(lines, None) is None
            await asyncio.to_thread(ended.wait)
        return json.loads(line)

    assert asyncio.run(first_line()) == {"doing": "Reading log.csv …"}
    assert len(steps) < 1000
