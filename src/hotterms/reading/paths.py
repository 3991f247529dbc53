"""Paths, globs, folders and standard input become a list of files."""

import glob
import os
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple

from hotterms.errors import Error
from hotterms.model.messages import Message, Note, listed
from hotterms.reading.raw import Name, explained

_ENDINGS = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xlsm", ".xls", ".gz")


class File(NamedTuple):
    name: Name
    """Without its folders where that is enough, since notes go into reports that others read."""
    path: Path
    is_copy: bool = False
    """A pipe can be read only once, so it is copied to a temporary file."""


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
            files.append(_copy(Message("files.standard_input"), sys.stdin.buffer, stack))
        elif path.is_file():
            files.append(File(name, path))
        else:
            with path.open("rb") as pipe:
                files.append(_copy(name, pipe, stack))
    return files, [Note("files.left_out", names=listed(left_out, 3))] if left_out else []


def _expand(sources: list[str], left_out: list[str]) -> list[str]:
    """Each file once, in the order given."""
    files: dict[object, str] = {}
    for source in sources:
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
    """Hidden files, Excel's lock files, and what Spark and macOS leave beside data."""
    beside = ("_SUCCESS", "_temporary", "_metadata", "_common_metadata", "__MACOSX")
    return path.name.startswith((".", "~$")) or path.name in beside


def _copy(name: Name, stream: IO[bytes], stack: ExitStack) -> File:
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="hotterms-", ignore_cleanup_errors=True))
    path = Path(folder, "input")
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    return File(name, path, is_copy=True)
