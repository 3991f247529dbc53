"""Files and frames become batches of rows."""

from hotterms.reading.decoding import read_lines
from hotterms.reading.headers import find_header
from hotterms.reading.paths import split_source
from hotterms.reading.reader import Input, Reader, open_source
from hotterms.reading.times import parse_moment

parts = split_source  # TRANSITION

__all__ = ["Input", "Reader", "find_header", "open_source", "parse_moment", "parts", "read_lines", "split_source"]
