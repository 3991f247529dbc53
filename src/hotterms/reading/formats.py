"""A file's format is told by its first bytes, since names lie and standard input has none."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from hotterms.errors import Error
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.reading import databases, limits, non_tables
from hotterms.reading.decoding import TextFile
from hotterms.reading.delimited import open_delimited
from hotterms.reading.exports import layouts
from hotterms.reading.exports.posts import Export, as_table
from hotterms.reading.frames import open_parquet
from hotterms.reading.paths import File
from hotterms.reading.raw import RawTable, reading_errors
from hotterms.reading.records import open_json

_ZIP, _XLS = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_JSON = re.compile(rb'\s*+(?:(?://|#|```).*\n\s*+)*+(\[\s*[\[{\]]|\{\s*["}])')
"""Also below a comment or a code fence, so that the error is about JSON and not about columns."""


def open_files(files: list[File], options: Options, stack: ExitStack) -> tuple[list[RawTable], list[Note]]:
    """The tables of those files that are not empty, and notes on what zip files hold besides."""
    notes: list[Note] = []
    found: dict[int | Path, list[tuple[File, RawTable | Export]]] = {}
    for at, file in enumerate(_unzipped(files, stack, notes)):
        with reading_errors(file.name):
            if opened := _open(file, options, stack):
                is_part = isinstance(opened, Export) and opened.layout.in_parts
                found.setdefault(file.path.absolute().parent.parent if is_part else at, []).append((file, opened))
    tables = []
    for (file, opened), *more in found.values():
        if more:
            parts = [each for _, each in [(file, opened), *more] if isinstance(each, Export)]
            folder = file.path.absolute().parent.parent.name
            opened = layouts.join(folder or Message("files.the_files", count=len(parts)), parts)
        with reading_errors(opened.name):
            table = as_table(opened) if isinstance(opened, Export) else layouts.recognise_table(opened)
        table.is_slow = file.size() > limits.MB and not isinstance(opened, Export)
        tables.append(table)
    return tables, notes


def _unzipped(files: list[File], stack: ExitStack, notes: list[Note]) -> Iterator[File]:
    for file in files:
        with reading_errors(file.name):
            if _magic(file).startswith(_ZIP):
                from hotterms.reading.archives import unzip

                if content := unzip(file, stack):
                    notes += content[1]
                    yield from content[0]
                    continue
        yield file


def _magic(file: File) -> bytes:
    with file.open() as stream:
        return stream.read(300)


def _open(file: File, options: Options, stack: ExitStack) -> RawTable | Export | None:
    magic = _magic(file)
    if magic.startswith(databases.SQLITE):
        return databases.open_sqlite(file, options, stack)
    if options.query is not None:
        raise Error("databases.no_database", source=file.name)
    if magic.startswith(b"PAR1"):
        return open_parquet(file)
    if magic.startswith((*_ZIP, _XLS)):
        from hotterms.reading.excel import open_workbook

        return open_workbook(file, options)
    text = TextFile(file, options.encoding)
    if (unpacked := text.magic()).startswith((databases.SQLITE, b"PAR1", *_ZIP)):
        raise Error("files.archive", source=file.name)
    non_tables.refuse_by_magic(file.name, unpacked, text.encoding())
    start = next(text.utf8(), b"")
    table = layouts.recognise(text, start, options)
    if isinstance(table, Export):
        table.layout.encoding = text.encoding
        return table
    if table is None:
        non_tables.refuse_markup(file.name, start)
        if not start.strip() and all(piece.isspace() or not piece for piece in text.utf8()):
            return None
        json = _JSON.match(start)
        table = open_json(text, start[json.start(1) :]) if json else open_delimited(text, options)
    table.encoding = text.encoding
    return table
