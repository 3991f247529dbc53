import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from servers import TOKEN, command, rows, searches, serving, write

import hotterms
from hotterms.options import RANK, specs


@pytest.fixture(scope="module")
def log_file(tmp_path_factory):
    return write(tmp_path_factory.mktemp("served") / "searches.csv", searches())


@pytest.fixture(scope="module")
def files(log_file):
    with serving(log_file) as client:
        yield client


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("store")) as client:
        assert client.get("/api/rank").status_code == 404
        assert client.post("/api/documents", json=searches()).json()["added"] == len(searches())
        yield client


def counts(client, **query):
    answer = client.get("/api/rank", params=query)
    assert answer.status_code == 200, answer.text
    return {row["term"]: row["count"] for row in answer.json()["rows"]}


@pytest.mark.parametrize(
    ("url", "arguments"),
    [
        ("rank?method=bayes&top=3&by=channel", "rank --method bayes --top 3 --by channel"),
        ("rank?ignore=spam&ignore=/^x/&copies=false", "rank --ignore spam --ignore /^x/ --no-copies"),
        ("timeline?start=2024-03-08", "timeline --start 2024-03-08"),
        ("explain?term=停电&at=2024-03-10", "explain 停电 --at 2024-03-10"),
    ],
)
def test_the_api_answers_as_the_command_line_does(url, arguments, files, log_file):
    printed = subprocess.run(command(*arguments.split(), log_file, "--format", "json"), capture_output=True)
    assert files.get(f"/api/{url}").json() == json.loads(printed.stdout)


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("rank?widow=1d", 422, "no parameter widow"),
        ("rank?source=other.csv", 422, "no parameter source"),
        ("timeline?at=2024-03-10", 422, "no parameter at"),
        ("rank?top=many", 422, "top"),
        ("rank?top=201", 422, "200"),
        ("rank?top=0", 400, "`top` is 0"),
        ("rank?method=magic", 422, "lift"),
        ("rank?prior_weight=nan", 400, "finite"),
        ("rank?window=soon", 400, "30m"),
        ("rank?at=whenever", 400, "whenever"),
        ("rank?at=2020-01-01", 404, "2024-03-01"),
        ("rank?at=2020-01-01", 404, "(`at`) within that, or a longer `window`."),
        ("rank?tz=../searches.csv", 400, "unknown"),
        ("rank?by=nothing", 400, "channel"),
        ("rank?ignore=/(/", 400, "/(/"),
        ("rank?ignore=" + "x" * 201, 422, "200"),
        ("rank?" + "ignore=x&" * 101, 422, "100"),
        ("timeline?start=2024-03-01&window=30m", 400, "400"),
        ("explain", 422, "term"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_gets_a_4xx_with_its_cause(url, status, cause, files):
    answer = files.get(f"/api/{url}")
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text


def test_a_request_cannot_name_a_file(files, tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("spam\n")
    assert counts(files, ignore=str(words)) == {"停电": 80, "spam": 50}


def test_a_backtracking_pattern_does_not_hang(store):
    store.post("/api/documents", json=rows(10, **{"a" * 60 + "!": 30}))
    assert "a" * 60 + "!" in counts(store, ignore="/^(a+)+$/")


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.com"}, 403),
        ({"Host": "localhost.example.com"}, 403),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
    ],
)
def test_loopback_refuses_foreign_hosts_and_origins(headers, status, files):
    assert files.get("/api/rank", headers=headers).status_code == status


def test_the_schema_lists_every_option_and_no_page_needs_a_cdn(files):
    paths = files.get("/openapi.json").json()["paths"]
    assert [parameter["name"] for parameter in paths["/api/rank"]["get"]["parameters"]] == [
        name for name in specs(RANK) if name != "query"
    ]
    assert [files.get(path).status_code for path in ("/docs", "/redoc", "/healthz")] == [404, 404, 200]
    assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)", files.get("/").text)


def test_defaults_apply_and_changed_files_are_read_again(tmp_path):
    write(tmp_path / "1.csv", searches())
    words = tmp_path / "words.txt"
    words.write_text("spam\n")
    with serving(tmp_path / "*.csv", "--ignore", words, "--window", "1d") as client:
        assert counts(client) == counts(client, split="2024-03-09") == {"停电": 80}
        assert counts(client, ignore="停电") == {}
        write(tmp_path / "2.csv", rows(10, 停电=5))
        assert counts(client) == {"停电": 85}
        write(tmp_path / "2.csv", rows(10, 停电=7))
        assert counts(client) == {"停电": 87}
        words.write_text("停电\n", "utf-8")
        assert counts(client) == {"spam": 50}


def test_the_token_guards_the_data_and_stays_out_of_the_log(log_file):
    with serving(log_file, token=TOKEN) as client:
        for path in ("/api/rank", "/view/en", "/api/documents", f"/api/rank?token={TOKEN}"):
            assert client.get(path).status_code == 401
        assert client.get("/api/rank", headers={"Authorization": "Bearer é".encode()}).status_code == 401
        assert client.get("/api/rank", headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200
        assert client.get("/healthz").status_code == 200
        assert TOKEN not in client.get("/").text
    assert TOKEN not in client.log


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--host 0.0.0.0", "HOTTERMS_TOKEN"),
        ("--token short", "16 or more"),
        ("--port 0 --window soon", "30m"),
        ("--port 0 missing.csv", "missing.csv"),
        ("--port {taken}", "--port"),
    ],
)
def test_a_mistake_stops_the_start(arguments, cause, log_file, monkeypatch):
    monkeypatch.delenv("HOTTERMS_TOKEN", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        given = arguments.format(taken=taken.getsockname()[1]).split()
        ended = subprocess.run(command("serve", log_file, *given), capture_output=True, text=True, timeout=60)
    assert (ended.returncode, cause in ended.stderr) == (2, True), ended.stderr


def test_without_the_extra_the_error_says_how_to_install_it():
    code = "import sys; sys.modules['uvicorn'] = None; from hotterms.cli import main; main(['serve', 'x'])"
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ended.returncode, 'pip install ".[serve]"' in ended.stderr) == (2, True), ended.stderr


def test_files_take_no_posts(files):
    assert files.post("/api/documents", json=rows(10, storm=1)).status_code == 405


def test_a_post_counts_again_unless_it_bears_the_same_key(store):
    def post(count, **headers):
        return store.post("/api/documents", json=rows(10, storm=count), headers=headers)

    key = {"Idempotency-Key": "batch-1"}
    assert [post(20).status_code, post(20).status_code, post(5, **key).status_code] == [200] * 3
    assert post(5, **key).status_code == 200
    assert post(6, **key).status_code == 409
    assert counts(store)["storm"] == 45


def test_long_numeric_ids_keep_rows_apart(store):
    posted = [row | {"id": 2**70 + index} for index, row in enumerate(rows(10, flood=30))]
    answers = [store.post("/api/documents?id=id", json=posted).json() for _ in range(2)]
    assert [(answer["added"], answer["already_there"]) for answer in answers] == [(30, 0), (0, 30)]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (lambda: b"time,term", 400, "not valid JSON"),
        (lambda: b"\xff\xff\xff", 400, "not valid JSON"),
        (lambda: b"[" * 100_000, 400, "not valid JSON"),
        (lambda: b'[["2024-03-10"]]', 400, "object"),
        (lambda: b"[]", 400, "no rows"),
        (lambda: b'[{"time": "some day", "term": "x"}]', 400, "time"),
        (lambda: json.dumps([dict.fromkeys(range(101), "x")]), 413, "100 fields"),
        (lambda: json.dumps([{}] * 100_001), 413, "100,000 rows"),
        (lambda: b" " * (2**24 + 1), 413, "16 MiB"),
        (lambda: iter([b" " * 2**20] * 17), 413, "16 MiB"),
    ],
)
def test_a_bad_body_is_refused_and_adds_nothing(body, status, cause, store):
    before = store.get("/api/rank").json()
    answer = store.post("/api/documents", content=body())
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True), answer.text
    assert store.get("/api/rank").json() == before


def test_sixteen_read_while_one_posts(store):
    def post():
        for total in range(20, 220, 20):
            assert store.post("/api/documents", json=rows(10, quake=20)).status_code == 200
            assert counts(store)["quake"] == total

    def read(number):
        return [counts(store, top=20 + number % 2).get("quake", 0) for _ in range(25)]

    with ThreadPoolExecutor(17) as pool:
        poster = pool.submit(post)
        for seen in pool.map(read, range(16)):
            assert seen == sorted(seen) and not any(count % 20 for count in seen)
        poster.result()


def test_with_a_store_the_reading_defaults_are_for_posts(tmp_path):
    posted = [{"a": row["time"][5:], "b": row["term"]} for row in searches()]
    with serving(tmp_path, "--time", "a", "--term", "b", "--year", 2024, "--date-order", "mdy") as client:
        assert client.post("/api/documents", json=posted).json()["columns"] == {"time": "a", "term": "b"}
        assert counts(client) == {"停电": 80, "spam": 50}


def test_a_text_that_is_cut_inside_an_emoji_is_taken(store):
    answer = store.post("/api/documents", content=b'[{"time": "2024-03-10 10:00", "term": "cut \\ud83d"}]')
    assert answer.json()["added"] == 1


def test_a_post_reads_as_a_file_with_the_same_bytes(tmp_path):
    posted = [row | {"user": {"id": index % 50}} for index, row in enumerate(searches())]
    (tmp_path / "store").mkdir()
    (tmp_path / "rows.json").write_text(json.dumps(posted))
    expected = hotterms.rank(tmp_path / "rows.json", author="user.id").to_dict()
    with serving(tmp_path / "store") as client:
        assert client.post("/api/documents?author=user.id", json=posted).json()["columns"] == expected["columns"]
        assert client.get("/api/rank").json()["rows"] == expected["rows"] != []


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("zh?at=2020-01-01", "请在此范围内选择 “日期”，或加长 “统计窗口”"),
        ("en?at=2020-01-01", "(“Day”) within that, or a longer “Window”"),
        ("zh?term=" + "x" * 201, "“解读”最多 200 个字符"),
    ],
    ids=["zh", "en", "long term"],
)
def test_the_dashboards_errors_are_in_its_language_and_name_its_controls(url, words, files):
    assert words in files.get(f"/view/{url}").text


def test_a_post_that_is_cut_off_adds_nothing(store):
    before = counts(store)
    with socket.create_connection((store.base_url.host, store.base_url.port)) as connection:
        head = "POST /api/documents HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999\r\n\r\n"
        connection.sendall((head + json.dumps(rows(10, spam=5))).encode())
    assert counts(store) == before


def test_a_long_history_counts_toward_a_timelines_limit(store):
    store.post("/api/documents", json=[{"time": "2020-01-01 10:00", "term": "old"}])
    answer = store.get("/api/timeline?start=2024-03-01&history=2000d")
    assert (answer.status_code, "12,000" in answer.text) == (400, True)
