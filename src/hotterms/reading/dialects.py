"""CSV with one separator. Polars parses it; rows that break the standard are requoted for it first.

Polars is twice as fast here as pyarrow and DuckDB, but has no hook for bad rows. Theirs would not do either:
a stray quote never reaches it, and is dropped or swallows the rows below.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import polars as pl

_INSIDE = r'(?:[^"]++|"")*+'


class Dialect:
    def __init__(self, separator: bytes) -> None:
        self.separator = separator
        self.pattern = between = rf"\x{separator[0]:02x}"
        closed, rest = rf'"[ \r]*(?=[{between}\n])', rf"[^{between}\n]*"

        def row(unquoted: str) -> re.Pattern[bytes]:
            cell = rf'(?> *"{_INSIDE}{closed}|{unquoted})'
            return re.compile(rf"{cell}(?:{between}{cell})*+\n".encode())

        self._row, self._finished_row = row(rest), row(rf'(?! *"{_INSIDE}\Z){rest}')
        self._blank_rows = re.compile(rf"[\s{between}]*\n".encode())
        with_quote_or_cr = rf' *"(?P<inside>{_INSIDE}){closed}|[^{between}\n"\r]*+["\r]{rest}'
        self._needs_quotes = re.compile(rf"(?<![^{between}\n])(?:{with_quote_or_cr})".encode())

    def row_at(self, block: bytes, start: int, *, final: bool) -> bytes | None:
        """The row that begins at `start`. None if it has a quote that may close in the next block."""
        match = (self._row if final else self._finished_row).match(block, start)
        return match[0] if match else None

    def top_rows(self, block: bytes, most: int) -> list[bytes]:
        """The first rows. A run of blank rows is one."""

        def rows() -> Iterator[bytes]:
            start = 0
            while match := self._blank_rows.match(block, start) or self._row.match(block, start):
                yield match[0]
                start = match.end()

        return list(islice(rows(), most))

    def read(self, rows: bytes, names: list[str]) -> pl.DataFrame:
        """Standard rows. One with more cells than `names` is a `PolarsError`."""
        # With a header of our own, no block begins with a short row or with what looks like compressed data.
        header = self.separator.join(b"%d" % at for at in range(len(names)))
        cells = pl.read_csv(
            b"".join((header, b"\n", rows)),
            separator=self.separator.decode(),
            quote_char='"' if b'"' in rows else None,
            infer_schema=False,
            truncate_ragged_lines=False,
        )
        cells.columns = names
        return cells

    def split(self, rows: Sequence[bytes]) -> list[list[str]]:
        """The cells of any rows, however many each has. A quote that does not enclose a cell is text."""
        # With separator and line end swapped, each cell is a record, so one wide row does not widen the others.
        text = (b"end" + self.separator).join([b"cell\n", *map(self._requoted, rows), b""])
        records = pl.read_csv(text, separator="\n", eol_char=self.separator.decode(), infer_schema=False)
        cells, ends = records["cell"].fill_null("").to_list(), records["end"].is_not_null().arg_true() + 1
        return [cells[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def write(self, cells: Sequence[str]) -> bytes:
        return self.separator.join(b'"%s"' % cell.replace('"', '""').encode() for cell in cells) + b"\n"

    def _requoted(self, row: bytes) -> bytes:
        if self._blank_rows.fullmatch(row):
            return b"\n"
        return self._needs_quotes.sub(_enclosed, row.rstrip(b"\r\n") + b"\n")


def _enclosed(cell: re.Match[bytes]) -> bytes:
    inside = cell["inside"]
    return b'"%s"' % (cell[0].replace(b'"', b'""') if inside is None else inside)
