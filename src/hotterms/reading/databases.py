"""SQLite files, and PostgreSQL and MySQL servers.

A query runs once, and its rows wait in a nameless temporary file. So every pass sees the same rows, and the server
is held no longer than it takes to send them.
"""

import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, unquote

import polars as pl

from hotterms.errors import Error, MissingExtra
from hotterms.model.messages import Message
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.paths import DATABASE_URL, File, is_url
from hotterms.reading.raw import Chunk, Name, RawTable, Roles, column_of, in_chunks, unique_headers

SQLITE = b"SQLite format 3\0"

_DRIVERS = {"p": "postgresql+psycopg", "m": "mysql+pymysql"}
_READ_ONLY = {"p": "SET TRANSACTION READ ONLY", "m": "SET SESSION TRANSACTION READ ONLY"}
"""In MySQL the whole session, since a DROP would end a transaction and then run."""
_FIRST_ROWS, _MOST_ROWS = 20, 20_000
_CONNECT_SECONDS = 20


def is_database(source: object) -> bool:
    """Whether the source can change while no file of that name does: SQLite writes to a log beside its file."""
    if isinstance(source, str | os.PathLike) and os.path.isfile(source):  # noqa: PTH113 (never raises)
        with suppress(OSError), Path(source).open("rb") as file:
            return file.read(len(SQLITE)) == SQLITE
    return is_url(source)


def open_sqlite(file: File, options: Options, stack: ExitStack) -> RawTable:
    import sqlite3

    with ExitStack() as reading:
        path = file.path
        if file.is_copy:  # SQLite opens only what has a name.
            path = Path(reading.enter_context(tempfile.TemporaryDirectory(prefix="hotterms-")), "copy")
            with file.open() as source, path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        try:
            db = reading.enter_context(closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)))
            listing = "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY type, name"
            tables = {name: kind for name, kind in db.execute(listing) if not name.startswith("sqlite_")}
        except sqlite3.Error as error:
            raise Error("files.unreadable", source=file.name, cause=str(error)) from None
        query = options.query or _whole_table(db, tables, file.name)
        try:
            cursor = db.execute(query)
            return _spooled(file.name, [each[0] for each in cursor.description or ()], cursor.fetchmany, stack)
        except (sqlite3.Error, UnicodeError) as error:
            if options.query is None:
                raise Error("files.unreadable", source=file.name, cause=str(error)[:200]) from None
            raise Error("databases.bad_sqlite", source=file.name, cause=str(error)[:200], tables=list(tables)) from None


def _whole_table(db: Any, tables: dict[str, str], name: Name) -> str:
    """The query for the only table. Views don't count."""
    if not tables:
        raise Error("databases.no_tables", source=name)
    queries = ["SELECT * FROM " + _identifier(table) for table, kind in tables.items() if kind == "table"]
    if len(queries) == 1:
        return queries[0]
    example = max(queries, key=lambda query: _rows_in(db, query), default="SELECT * FROM " + _identifier(min(tables)))
    raise Error("databases.several_tables", source=name, tables=list(tables), query=example)


def _identifier(name: str) -> str:
    """In brackets where it needs quoting, since those pass through a shell's quotes."""
    if re.fullmatch(r"\w+", name) and not re.fullmatch(r"(?i)\d.*|order|group|index|table|values|transaction", name):
        return name
    return '"{}"'.format(name.replace('"', '""')) if "]" in name else f"[{name}]"


def _rows_in(db: Any, query: str) -> int:
    import sqlite3

    with suppress(sqlite3.Error):  # A virtual table may need an extension.
        return int(db.execute(f"SELECT count(*) FROM ({query} LIMIT 100000)").fetchone()[0])
    return 0


def open_url(url: str, options: Options, stack: ExitStack) -> RawTable:
    try:
        import sqlalchemy

        address, secrets = _address(url)
        server = address.drivername[0]
        timeout = {} if "connect_timeout" in address.query else {"connect_timeout": _CONNECT_SECONDS}
        engine = sqlalchemy.create_engine(address, poolclass=sqlalchemy.NullPool, connect_args=timeout)
    except ImportError:
        raise MissingExtra("options.missing_extra", extra="sql", feature="PostgreSQL / MySQL") from None
    except (ValueError, sqlalchemy.exc.ArgumentError):
        raise Error("databases.bad_url") from None
    name = Message("databases.named", name=address.database) if address.database else Message("databases.unnamed")
    if not options.query:
        raise Error("databases.no_query", source=name)
    key = "databases.no_connection"
    try:
        with engine.connect() as connection:
            key = "databases.bad_query"
            connection.exec_driver_sql(_READ_ONLY[server])
            # Without `no_parameters`, the drivers take the % of LIKE 'a%' for a placeholder.
            streaming = connection.execution_options(stream_results=True, no_parameters=True)
            with streaming.exec_driver_sql(options.query) as rows:
                return _spooled(name, list(rows.keys()) if rows.returns_rows else [], rows.fetchmany, stack)
    # PyMySQL raises the last three for a setting of the URL that it can't use.
    except (sqlalchemy.exc.SQLAlchemyError, TypeError, ValueError, AttributeError) as error:
        fault = getattr(error, "orig", None) or error
        cause = str(fault.args[-1] if fault.args else fault).strip().partition("\n")[0].rstrip(".")
    for secret in filter(None, secrets):
        cause = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", cause)
    raise Error(key, source=name, cause=cause)  # Outside the handler, so that it holds no reference to the driver's.


def _address(url: str) -> tuple[Any, list[str]]:
    """The URL for SQLAlchemy, and its passwords. One with a bare @ or / would be taken for the host, and printed."""
    import sqlalchemy

    scheme = DATABASE_URL.match(url)
    assert scheme
    rest, secrets = url[scheme.end() :], []
    if login := re.fullmatch(r"(?s)([^:/?]*):(?!\d+[/?].*[?&]?\w+=)(.*)@([^@?]*(?:\?.*)?)", rest):
        secrets = [login[2], unquote(login[2])]
        rest = f"{login[1]}:{quote(secrets[1], safe='')}@{login[3]}"
    place, mark, settings = rest.partition("?")
    secrets += [value for setting, value in parse_qsl(settings) if "pass" in setting.lower()]
    driver = _DRIVERS[scheme[1][0].lower()]
    return sqlalchemy.make_url(f"{driver}://{place}{mark}{settings.replace('@', '%40')}"), secrets


def _spooled(name: Name, names: list[str], fetch: Callable[[int], Sequence[Any]], stack: ExitStack) -> RawTable:
    if not names:
        raise Error("databases.no_select", source=name)
    headers = unique_headers(names, name)
    spool, sizes = stack.enter_context(tempfile.TemporaryFile(prefix="hotterms-")), []  # noqa: SIM115
    sample = pl.DataFrame(schema=dict.fromkeys(headers, pl.String))
    for frame in _frames(headers, fetch):
        sample = pl.concat([sample, frame.head(limits.SAMPLE_ROWS - sample.height)], rechunk=True)
        sizes.append(spool.write(frame.write_ipc(None, compression="lz4").getvalue()))
    spool.flush()
    stored = File.of_temporary(name, spool)

    def read(wanted: list[str]) -> Iterable[pl.DataFrame]:
        with stored.open() as stream:
            for size in sizes:
                yield pl.read_ipc(io.BytesIO(stream.read(size)))[wanted]

    def chunks(_: Roles, wanted: list[str]) -> Iterator[Chunk]:
        return in_chunks(read(wanted))

    return RawTable(name, sample, chunks, has_blank_rows=False)


def _frames(headers: list[str], fetch: Callable[[int], Sequence[Any]]) -> Iterator[pl.DataFrame]:
    """Batches of text cells. They grow from a few rows, since a row may be megabytes long."""
    count = _FIRST_ROWS
    while rows := fetch(count):
        frame = pl.DataFrame(dict(zip(headers, map(column_of, zip(*rows, strict=True)), strict=True)))
        fitting = int(limits.BATCH / 4 * len(rows) / (frame.estimated_size() + 50 * len(rows) * len(headers)))
        count = max(1, min(fitting, 8 * count, _MOST_ROWS))
        yield frame
