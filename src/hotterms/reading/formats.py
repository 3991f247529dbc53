"""A file's format is told by its first bytes, since names lie and standard input has none."""

import re

from hotterms.errors import Error
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.delimited import open_delimited
from hotterms.reading.frames import open_parquet
from hotterms.reading.paths import File
from hotterms.reading.raw import RawTable
from hotterms.reading.records import open_json

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARCHIVES = (b"Rar!", b"7z\xbc\xaf", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")
_JSON = re.compile(rb'\s*+(?:(?://|#|```).*\n\s*+)*+(\[\s*[\[{\]]|\{\s*["}])')
"""Also below a comment or a code fence, so that the error is about JSON and not about columns."""


def open_file(file: File, options: Options) -> RawTable | None:
    """None for an empty file."""
    table = _open(file, options)
    if table:
        table.is_slow = file.size() > limits.MB
    return table


def _open(file: File, options: Options) -> RawTable | None:
    with file.open() as stream:
        magic = stream.read(8)
    if magic.startswith(b"PAR1"):
        return open_parquet(file)
    if magic.startswith(_WORKBOOKS):
        from hotterms.reading.excel import open_workbook

        return open_workbook(file, options)
    if magic.startswith(_ARCHIVES):
        raise Error("files.archive", source=file.name)
    text = TextFile(file, options.encoding)
    start = next(text.utf8(), b"")
    if re.match(rb"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head)", start):
        raise Error("files.web_page", source=file.name)
    if not start.strip() and all(piece.isspace() or not piece for piece in text.utf8()):
        return None
    json = _JSON.match(start)
    table = open_json(text, start[json.start(1) :]) if json else open_delimited(text, options)
    table.encoding = text.encoding
    return table
