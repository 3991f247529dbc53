"""SQLite, and the real servers that .ci/with-databases starts."""

import json
import os
import socket
import sqlite3
import sys
import traceback
from contextlib import closing
from datetime import datetime, timedelta
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest
from click.testing import CliRunner
from saved_tables import ROWS, read, saved
from servers import searches, serving

import hotterms
from hotterms import Error
from hotterms.cli import main
from hotterms.options import Options
from hotterms.reading import databases, open_source

ALL = "SELECT * FROM posts"
SEARCHES = [(datetime.fromisoformat(row["time"]), row["term"]) for row in searches()]
TERMS = "SELECT id, created_at, body AS term FROM posts"
SERVERS = ["postgresql", "mysql"]
ODD_PASSWORD = "p@ss/w#rd?:s3cret"


@pytest.fixture(params=["sqlite", *SERVERS])
def db(request, tmp_path):
    """An empty table of posts: its `source`, and ways to `run` SQL and to `insert` rows."""
    kind = request.param
    if kind == "sqlite":
        source = str(tmp_path / "posts.db")
        connection = sqlite3.connect(source, isolation_level=None)
        connection.execute("PRAGMA journal_mode = WAL")
    elif source := os.environ.get(f"HOTTERMS_TEST_{kind.upper()}"):
        import sqlalchemy

        url = sqlalchemy.make_url(source).set(drivername=databases._DRIVERS[kind[0]])
        connection = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).raw_connection()
    else:
        pytest.skip("There is no server. .ci/with-databases starts them.")

    def run(sql):
        connection.cursor().execute(sql)
        connection.commit()

    def insert(rows, first=0):
        run("INSERT INTO posts VALUES " + ", ".join(f"({at}, '{t}', '{x}')" for at, (t, x) in enumerate(rows, first)))

    with closing(connection):
        run("DROP TABLE IF EXISTS posts")
        run(f"CREATE TABLE posts (id BIGINT, created_at {'DATETIME' if kind == 'mysql' else 'TIMESTAMP'}, body TEXT)")
        yield SimpleNamespace(kind=kind, source=source, run=run, insert=insert)


@pytest.fixture
def sql():
    pytest.importorskip("sqlalchemy")


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_a_query_gives_its_rows_in_batches_and_runs_once(db, monkeypatch):
    monkeypatch.setattr(databases, "_MOST_ROWS", 20)
    db.insert(ROWS)
    with open_source(db.source, Options(query=f"{ALL} WHERE body NOT LIKE '%:x %s' ORDER BY id;")) as reader:
        db.run("DELETE FROM posts")
        for _ in range(2):
            batches = [batch.select("time", "text").rows() for batch in reader.batches()]
            assert batches == [ROWS[:20], ROWS[20:40], ROWS[40:]]


def test_a_condition_selects_from_the_rows_of_a_query(db):
    db.insert(SEARCHES)
    selected = hotterms.rank(db.source, query=TERMS, where="id>=7")
    assert selected.rows == hotterms.rank(db.source, query=f"{TERMS} WHERE id >= 7").rows != []
    with pytest.raises(Error, match="stars"):
        hotterms.rank(db.source, query=TERMS, where="stars<3")


@pytest.mark.parametrize("db", ["postgresql"], indirect=True)
def test_types_become_cells(db):
    query = """SELECT timestamptz '2024-03-05 09:07:05.5+00' AS time, '好😊' AS term, 3.0::numeric AS count,
               9007199254740993 AS user_id, '{"a": 1}'::jsonb AS more, ARRAY[1] AS more, NULL AS nothing"""
    rows, _ = read(f"{db.source}?options=-c%20timezone%3DAsia/Shanghai", others=True, query=query)
    assert rows.row(0)[:5] == (datetime(2024, 3, 5, 17, 7, 5, 500_000), 8 * 3600, "好😊", 3, "9007199254740993")


@pytest.mark.parametrize("command", [["rank"], ["timeline"], ["explain", "spam"]], ids=lambda command: command[0])
def test_every_command_takes_a_database(db, command):
    db.insert(SEARCHES)
    result = run(*command, db.source, "--query", TERMS, "--format", "json")
    assert result.exit_code == 0, result.output
    assert "spam" in json.dumps(json.loads(result.stdout))
    assert "://" not in result.output


@pytest.mark.parametrize(
    ("query", "options"), [(ALL, {"id": "id"}), (ALL, {}), ("SELECT created_at, body FROM posts", {})]
)
def test_repeated_adds_keep_a_store_current(db, query, options, tmp_path):
    store = hotterms.Store(tmp_path / "store")
    db.insert(ROWS[:40])
    assert [store.add(db.source, query=query, **options).added for _ in range(2)] == [40, 0]
    db.insert(ROWS[40:], 40)
    done = store.add(db.source, query=query, **options)
    assert (done.added, done.already_there) == (20, 40)
    secret = (urlsplit(db.source).password or db.source).encode()
    assert not any(secret in path.read_bytes() for path in store.folder.rglob("*") if path.is_file())


def test_a_job_that_finds_no_new_rows_succeeds(db, tmp_path):
    db.insert(ROWS)
    for query in (ALL, f"{ALL} WHERE id > 99"):
        result = run("add", tmp_path / "store", db.source, "--query", query, "--id", "id")
        assert result.exit_code == 0, result.output


@pytest.mark.parametrize("query", ["DELETE FROM posts", "DELETE FROM posts RETURNING *", "DROP TABLE posts", "SELEC"])
def test_a_query_changes_nothing(db, query):
    db.insert(ROWS)
    with pytest.raises(Error, match="--query, which must be one SELECT"):
        read(db.source, query=query)
    assert read(db.source, query=ALL)[1].rows == len(ROWS)


def test_no_request_names_a_database_or_a_query(db):
    db.insert(SEARCHES)
    with serving(db.source, "--query", TERMS) as client:
        assert "spam" in client.get("/api/rank").text
        for name in ("query", "source"):
            assert client.get("/api/rank", params={name: ALL}).status_code == 422
        pages = [client.get(path).text for path in ("/", "/api/rank", "/api/rank?term=nothing", "/openapi.json")]
        if db.kind == "sqlite":
            db.insert([(SEARCHES[-1][0] + timedelta(minutes=1), "eggs")] * 90, 9_000)
            assert "eggs" in client.get("/api/rank").text
    assert not any(
        (urlsplit(db.source).password or db.source) in text or TERMS in text for text in [*pages, client.log]
    )


@pytest.mark.parametrize("db", SERVERS, indirect=True)
def test_a_password_may_hold_any_characters_and_a_wrong_one_is_not_shown(db):
    user = "odd" if db.kind == "postgresql" else "odd@'127.0.0.1'"
    db.run(f"DROP USER IF EXISTS {user}")
    db.run(f"CREATE USER {user} {'PASSWORD' if db.kind == 'postgresql' else 'IDENTIFIED BY'} '{ODD_PASSWORD}'")
    place, query = urlsplit(db.source), "SELECT '2024-03-05' AS time, 'a' AS text"
    where = f"127.0.0.1:{place.port}{place.path * (db.kind == 'postgresql')}"
    for password in (ODD_PASSWORD, quote(ODD_PASSWORD, safe="")):
        assert read(f"{db.kind}://odd:{password}@{where}", query=query)[1].rows == 1
    with pytest.raises(Error, match="Can't connect") as caught:
        read(f"{db.kind}://odd:{ODD_PASSWORD}x@{where}", query=query)
    assert "s3cret" not in "".join(traceback.format_exception(caught.value, limit=0))


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://u:s3cret@{}/d",
        "postgres://u:a@s3cret/x@{}/d",
        "postgres://u:12/s3cret@{}/d",
        "mysql://u:s3cret@{}/d",
        "mysql://u:s3cret@{}/d?nonsense=1",
        "mariadb://{}/d?user=u&password=a@s3cret",
        "postgresql://u:s3cret@{}x/d",
        "postgresql://u:s3cret",
        "postgresql:/u:s3cret@{}/d",
        "oracle://u:s3cret@{}/d",
        "dbname=d password=s3cret",
    ],
)
def test_no_mistake_prints_or_stores_a_password(url, sql, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = saved(tmp_path, "time,text\n2024-03-01,a\n")
    with socket.socket() as closed:  # A port that is ours, and refuses connections.
        closed.bind(("127.0.0.1", 0))
        url = url.format(f"127.0.0.1:{closed.getsockname()[1]}")
        calls = [
            ("rank", url),
            ("rank", url, "--query", ALL),
            ("rank", url, table),
            ("add", "store", url, "--query", ALL),
        ]
        for arguments in calls + [("add", url, table), ("watch", url, "--once")] * ("://" in url):
            result = run(*arguments)
            assert (result.exit_code, "s3cret" in result.output) == (2, False), result.output
    assert "s3cret" not in str(list(tmp_path.rglob("*")))


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlalchemy", None)
    with pytest.raises(ImportError, match=r"\[sql\]"):
        read("postgresql:///d", query=ALL)
