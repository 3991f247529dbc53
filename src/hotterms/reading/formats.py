"""A file's format is told by its first bytes, since names lie and standard input has none."""

import re

from hotterms.errors import Error
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.delimited import open_delimited
from hotterms.reading.frames import open_parquet
from hotterms.reading.paths import File
from hotterms.reading.raw import Part
from hotterms.reading.records import open_json

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARCHIVES = (b"Rar!", b"7z\xbc\xaf", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")
_JSON = re.compile(rb'\s*+(?:(?://|#|```).*\n\s*+)*+(\[\s*[\[{\]]|\{\s*["}])')
"""Also below a comment or a code fence, so that the error is about JSON and not about columns."""


def open_file(file: File, options: Options) -> Part | None:
    """None for an empty file."""
    part = _open(file, options)
    if part:
        part.is_slow = file.path.stat().st_size > limits.MB
    return part


def _open(file: File, options: Options) -> Part | None:
    with file.path.open("rb") as stream:
        magic = stream.read(8)
    if magic.startswith(b"PAR1"):
        return open_parquet(file)
    if magic.startswith(_WORKBOOKS):
        from hotterms.reading.excel import open_workbook

        return open_workbook(file, options)
    if magic.startswith(_ARCHIVES):
        raise Error(f"{file.name} is an archive, and of those only gzip is read. Unpack it first.")
    text = TextFile(file, options.encoding)
    start = next(text.utf8(), b"")
    if json := _JSON.match(start):
        return open_json(text, start[json.start(1) :])
    if re.match(rb"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head)", start):
        raise Error(f"{file.name} is a web page or XML. Open it in a spreadsheet and save it as .xlsx or .csv.")
    if not start.strip() and all(piece.isspace() or not piece for piece in text.utf8()):
        return None
    return open_delimited(text, options)
