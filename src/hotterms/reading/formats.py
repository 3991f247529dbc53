"""A file's format is told by its first bytes, since names lie and standard input has none."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from hotterms.errors import Error
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.reading import databases, limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.delimited import open_delimited
from hotterms.reading.exports import layouts
from hotterms.reading.exports.posts import Export, as_table
from hotterms.reading.frames import open_parquet
from hotterms.reading.paths import File
from hotterms.reading.raw import RawTable, reading_errors
from hotterms.reading.records import open_json

_ZIP, _XLS = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_ARCHIVE = re.compile(rb"(?s)Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|\x28\xb5\x2f\xfd|BZh[1-9]1AY|.{257}ustar[\0 ]")
_NO_TABLES = {
    "files.pdf": rb"%PDF-",
    "files.picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp(?:hei|avif)",
    "files.recording": rb"\0...ftyp|ID3[\x02-\x04]|OggS\0|RIFF....(?:WAVE|AVI )|fLaC[\0\x80]|\x1aE\xdf\xa3",
    "files.program": rb"\x7fELF|MZ\x90\0|\xcf\xfa\xed\xfe",
    "files.document": rb"\{\\rtf",
    "files.other_data": rb"ARROW1\0|Obj\x01|\x89HDF|\x80[\x04\x05]\x95|.{8}DUCK.\0|\0...Standard (?:Jet|ACE)|\$FL[23]@",
}
_DUMP = rb"PGDMP|(?:--\r?\n)?-- (?:MySQL|MariaDB|PostgreSQL database) dump|PRAGMA foreign_keys|/\*M?!\d{5}"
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
    _refuse_other_kinds(file, text.magic())
    start = next(text.utf8(), b"")
    table = layouts.recognise(text, start, options)
    if isinstance(table, Export):
        table.layout.encoding = text.encoding
        return table
    if table is None:
        _refuse_markup(file, start)
        if not start.strip() and all(piece.isspace() or not piece for piece in text.utf8()):
            return None
        json = _JSON.match(start)
        table = open_json(text, start[json.start(1) :]) if json else open_delimited(text, options)
    table.encoding = text.encoding
    return table


def _refuse_other_kinds(file: File, magic: bytes) -> None:
    if _ARCHIVE.match(magic) or magic.startswith((databases.SQLITE, b"PAR1", *_ZIP)):  # These, within gzip.
        raise Error("files.archive", source=file.name)
    for kind, pattern in _NO_TABLES.items():
        if re.match(pattern, magic, re.DOTALL):
            raise Error("files.no_table", source=file.name, kind=Message(kind))
    if re.match(_DUMP, magic):
        raise Error("databases.dump", source=file.name)


def _refuse_markup(file: File, start: bytes) -> None:
    if not re.match(rb"(?i)\s*<(?:!doctype|!--|html|\?xml|table|meta|head|[\w:]+[^<>]*>\s*<)", start):
        return
    if re.search(rb'class="(?:page_body chat_page|message default clearfix)', start):
        raise Error("exports.telegram_pages", source=file.name)
    # Many programs save a page with a table, or Excel's old XML, and call it .xls.
    if re.search(rb"(?i)<(?:ss:)?table[\s>]", start):
        raise Error("files.web_page", source=file.name)
    kind = "files.page" if re.search(rb"(?i)<(?:!doctype )?html", start[:2_000]) else "files.xml"
    raise Error("files.no_table", source=file.name, kind=Message(kind))
