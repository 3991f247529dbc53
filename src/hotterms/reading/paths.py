"""Paths, globs, folders and standard input become a list of files."""

import glob
import io
import os
import shutil
import sys
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple

from hotterms.errors import Error
from hotterms.model.messages import Message, Note, listed
from hotterms.reading.raw import Name, explained

_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".xls", ".gz")
_BY_PRODUCTS = (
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

    def __init__(self, pipe: IO[bytes], stack: ExitStack) -> None:
        self.file = stack.enter_context(tempfile.TemporaryFile(prefix="hotterms-"))  # noqa: SIM115
        shutil.copyfileobj(pipe, self.file)
        self.size, self.lock = self.file.tell(), threading.Lock()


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
            size = self._copy.file.readinto(buffer)
        self._position += size
        return size


class File(NamedTuple):
    name: Name
    """Without its folders where that is enough, since notes go into reports that others read."""
    path: Path
    copy: _Copy | None = None

    @property
    def is_copy(self) -> bool:
        return self.copy is not None

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_CopyReader(self.copy)) if self.copy else self.path.open("rb")

    def size(self) -> int:
        return self.copy.size if self.copy else self.path.stat().st_size


def as_paths(source: Any) -> list[str] | None:
    """The paths and patterns that a source consists of; None for a frame or a list of rows."""
    sources = source if isinstance(source, list | tuple) else [source]
    if sources and all(isinstance(each, str | os.PathLike) for each in sources):
        return [os.fspath(each) for each in sources]
    return None


def split_source(source: Any) -> list[Any]:
    """A source split up: each file as its absolute path, and standard input or a frame as it is."""
    paths = as_paths(source)
    if paths is None:
        return [source]
    with explained(Message("files.the_source")):
        return [path if path == "-" else Path(path).absolute() for path in _expand(paths, [])]


def find_files(sources: list[str], stack: ExitStack) -> tuple[list[File], list[Note]]:
    """The files to read, and a note on what folders hold besides."""
    files: list[File] = []
    left_out: list[str] = []
    paths = _expand(sources, left_out)
    namesakes = Counter(Path(path).name for path in paths)
    for given in paths:
        path = Path(given)
        name = path.name if namesakes[path.name] == 1 else str(Path(*path.parts[-2:]))
        if given == "-":
            if sys.stdin is None or sys.stdin.isatty():
                raise Error("files.nothing_piped")
            files.append(File(Message("files.standard_input"), path, _Copy(sys.stdin.buffer, stack)))
        elif path.is_file():
            files.append(File(name, path))
        else:
            with path.open("rb") as pipe:
                files.append(File(name, path, _Copy(pipe, stack)))
    return files, [Note("files.left_out", names=listed(left_out, 3))] if left_out else []


def _expand(sources: list[str], left_out: list[str]) -> list[str]:
    """Each file once, in the order given."""
    files: dict[object, str] = {}
    # A shell, or click on Windows, expands a pattern before we see it.
    for source in [each for each in sources if not _is_by_product(Path(each))] or sources:
        if source == "-":
            files[source] = source
            continue
        for match in _matches(source):
            for path in _walk(match, left_out) if match.is_dir() else [match]:
                status = path.stat()
                files.setdefault((status.st_dev, status.st_ino or path.resolve()), str(path))
    return list(files.values())


def _matches(source: str) -> list[Path]:
    pattern = os.path.expanduser(source)  # noqa: PTH111 (never raises)
    if os.path.exists(pattern):  # noqa: PTH110 (never raises)
        return [Path(pattern)]
    if "://" in source:
        raise Error("files.url", source=source)
    if glob.escape(pattern) == pattern:
        raise Error("files.missing", source=source, folder=Path.cwd())
    paths = sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207 (may be absolute)
    if matches := [path for path in paths if not _is_litter(path)]:
        return matches
    raise Error("files.no_match", source=source, folder=Path.cwd())


def _walk(folder: Path, left_out: list[str]) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error

    tables = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _is_litter(Path(name))]
        for path in (Path(parent, name) for name in names if not _is_litter(Path(name))):
            if path.suffix.lower() in _ENDINGS or path.name.startswith("part-"):
                tables.append(path)
            else:
                left_out.append(path.name)
    if not tables:
        raise Error("files.no_tables", folder=folder, endings=", ".join(_ENDINGS))
    return sorted(tables)


def _is_litter(path: Path) -> bool:
    return path.name.startswith(".") or _is_by_product(path)


def _is_by_product(path: Path) -> bool:
    """Office's lock files, and what Spark, macOS and Windows leave beside data."""
    return path.name.startswith(("~$", ".~lock.", "._")) or path.name in _BY_PRODUCTS
