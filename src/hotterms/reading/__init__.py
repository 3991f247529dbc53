"""Files and frames become batches of rows."""

from hotterms.reading.databases import is_database
from hotterms.reading.decoding import read_lines
from hotterms.reading.headers import find_header
from hotterms.reading.paths import is_url, split_source
from hotterms.reading.reader import Input, Reader
from hotterms.reading.sources import open_source
from hotterms.reading.times import parse_moment

__all__ = [
    "Input",
    "Reader",
    "find_header",
    "is_database",
    "is_url",
    "open_source",
    "parse_moment",
    "read_lines",
    "split_source",
]
