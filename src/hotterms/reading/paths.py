"""Paths, globs, folders and standard input become a list of files."""

import glob
import io
import os
import re
import shutil
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from zipfile import ZipFile, ZipInfo

from hotterms.errors import Error
from hotterms.model.messages import Message, Note, listed
from hotterms.reading.exports.folders import classify
from hotterms.reading.raw import Name, reading_errors

DATABASE_URL = re.compile(r"(?i)(?:jdbc:)?(postgres(?:ql)?|mysql|mariadb)(?:\+\w+)?://")

_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".xls", ".gz")
_RARER_ENDINGS = (".xml", ".zip", ".sqlite", ".sqlite3", ".db")
"""Such files are read from a folder that holds no other tables."""
_PACKED = (".gz", ".zip")
_SYSTEM_FILES = (
    "_SUCCESS",
    "_temporary",
    "_metadata",
    "_common_metadata",
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
)


class _Copy:
    """A pipe can be read only once. Its copy has no name on the disk, so it goes however the process ends."""

    def __init__(self, file: Any) -> None:
        self.file, self.size, self.lock = file, file.tell(), threading.Lock()

    @classmethod
    def of(cls, pipe: IO[bytes], stack: ExitStack) -> "_Copy":
        file = stack.enter_context(tempfile.TemporaryFile(prefix="hotterms-"))  # noqa: SIM115
        shutil.copyfileobj(pipe, file)
        return cls(file)


class _CopyReader(io.RawIOBase):
    """A nameless file can't be opened again, so each of its readers keeps a position of its own."""

    def __init__(self, copy: _Copy) -> None:
        self._copy, self._position = copy, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._copy.size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        with self._copy.lock:
            self._copy.file.seek(self._position)
            size: int = self._copy.file.readinto(buffer)
        self._position += size
        return size


class Member(NamedTuple):
    archive: ZipFile
    info: ZipInfo


class File(NamedTuple):
    name: Name
    """Without its folders where that is enough, since notes go into reports that others read."""
    path: Path
    copy: _Copy | None = None
    member: Member | None = None

    @classmethod
    def of_temporary(cls, name: Name, file: IO[bytes]) -> "File":
        """What has been written to a nameless file. Its `path` only keeps the members of two zip files apart."""
        return cls(name, Path("/", str(name)), _Copy(file))

    @property
    def is_copy(self) -> bool:
        """Whether there is no such file under `path`."""
        return bool(self.copy or self.member)

    def open(self) -> io.BufferedReader:
        if self.member:
            return io.BufferedReader(cast(io.RawIOBase, self.member.archive.open(self.member.info)))
        return io.BufferedReader(_CopyReader(self.copy)) if self.copy else self.path.open("rb")

    def size(self) -> int:
        if self.member:
            return self.member.info.file_size
        return self.copy.size if self.copy else self.path.stat().st_size


class TableFilter:
    """Picks the tables from the files of folders, and keeps the names of the rest."""

    def __init__(self) -> None:
        self._left_out: dict[str, list[str]] = {}

    def tables(self, paths: Collection[str], *, zipped: bool = False) -> list[str]:
        messages, extras = classify(paths, zipped=zipped)
        self._note_extras(extras)
        rest = [path for path in paths if path not in extras]
        # What is packed twice would get round the limit on unpacking.
        usable = [path for path in rest if not (zipped and path.lower().endswith(_PACKED))]
        tables = {path for path in usable if path in messages or _is_table(path)}
        tables = tables or {path for path in usable if path.lower().endswith(_RARER_ENDINGS)}
        self._leave_out("files.left_out", [path for path in rest if path not in tables])
        return sorted(tables, key=lambda path: path.split("/"))

    def without_extras(self, paths: Collection[str]) -> list[str]:
        """A glob over an export's folder matches its other files too."""
        full = {Path(path).absolute().as_posix(): path for path in paths}
        _, extras = classify(full)
        self._note_extras(extras)
        return [path for name, path in full.items() if name not in extras]

    def notes(self) -> list[Note]:
        return [Note(key, names=listed(names, 3)) for key, names in self._left_out.items() if names]

    def _note_extras(self, paths: Collection[str]) -> None:
        self._leave_out("exports.extras", sorted(filter(_is_table, paths)))

    def _leave_out(self, key: str, paths: list[str]) -> None:
        self._left_out.setdefault(key, []).extend(path.rpartition("/")[2] for path in paths)


def _is_table(path: str) -> bool:
    return path.lower().endswith(_ENDINGS) or path.rpartition("/")[2].startswith("part-")


def is_url(source: object) -> bool:
    """Whether it is that of a database server."""
    return isinstance(source, str) and bool(DATABASE_URL.match(source))


def without_password(source: str) -> str:
    """A URL or a connection string, fit to be printed."""
    source = re.sub(r"(?s)(:/+[^:/]*):.*@", r"\1:***@", source)
    return re.sub(r"(?is)\b(\w*password|passwd|pwd)=.*", r"\1=***", source)


def as_paths(source: Any) -> list[str] | None:
    """The paths and patterns that a source consists of; None for a frame or a list of rows."""
    sources = source if isinstance(source, list | tuple) else [source]
    if sources and all(isinstance(each, str | os.PathLike) for each in sources):
        return [os.fspath(each) for each in sources]
    return None


def split_source(source: Any) -> list[Any]:
    """A source split up: each file as its absolute path, and standard input, a frame or a URL as it is."""
    paths = as_paths(source)
    if paths is None or any(map(is_url, paths)):
        return [source]
    with reading_errors(Message("files.the_source")):
        return [path if path == "-" else Path(path).absolute() for path in _expand(paths, TableFilter())]


def find_files(sources: list[str], stack: ExitStack) -> tuple[list[File], list[Note]]:
    """The files to read, and a note on what folders hold besides."""
    files: list[File] = []
    table_filter = TableFilter()
    paths = _expand(sources, table_filter)
    namesakes = Counter(Path(path).name for path in paths)
    for given in paths:
        path = Path(given)
        name = path.name if namesakes[path.name] == 1 else str(Path(*path.parts[-2:]))
        if given == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise Error("files.nothing_piped")
            files.append(File(Message("files.standard_input"), path, _Copy.of(sys.stdin.buffer, stack)))
        elif path.is_file():
            files.append(File(name, path))
        else:
            with path.open("rb") as pipe:
                files.append(File(name, path, _Copy.of(pipe, stack)))
    return files, table_filter.notes()


def _expand(sources: list[str], table_filter: TableFilter) -> list[str]:
    """Each file once, in the order given."""
    files: dict[object, str] = {}
    # A shell, or click on Windows, expands a pattern before we see it.
    for source in [each for each in sources if not _is_system_file(Path(each).name)] or sources:
        if source == "-":
            files[source] = source
            continue
        for match in _matches(source):
            for path in _walk(match, table_filter) if match.is_dir() else [match]:
                status = path.stat()
                files.setdefault((status.st_dev, status.st_ino or path.resolve()), str(path))
    return table_filter.without_extras(files.values()) if len(files) > 1 else list(files.values())


def _matches(source: str) -> list[Path]:
    pattern = os.path.expanduser(source)  # noqa: PTH111 (never raises)
    if os.path.exists(pattern):  # noqa: PTH110 (never raises)
        return [Path(pattern)]
    source = without_password(source)
    if source.startswith("sqlite:"):
        raise Error("databases.sqlite_url")
    if "://" in source:
        raise Error("files.url", source=source)
    if glob.escape(pattern) == pattern:
        raise Error("files.missing", source=source, folder=Path.cwd())
    paths = sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207 (may be absolute)
    if matches := [path for path in paths if not is_ignored(path.name)]:
        return matches
    raise Error("files.no_match", source=source, folder=Path.cwd())


def _walk(folder: Path, table_filter: TableFilter) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    paths: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not is_ignored(name)]
        paths += (Path(parent, name).as_posix() for name in names if not is_ignored(name))
    if tables := table_filter.tables(paths):
        return list(map(Path, tables))
    raise Error("files.no_tables", folder=folder, endings=", ".join(_ENDINGS + _RARER_ENDINGS))


def is_ignored(name: str) -> bool:
    return (name.startswith(".") and name not in (".", "..")) or _is_system_file(name)


def _is_system_file(name: str) -> bool:
    """Office's lock files, and what Spark, macOS and Windows leave beside data."""
    return name.startswith(("~$", ".~lock.", "._")) or name in _SYSTEM_FILES
