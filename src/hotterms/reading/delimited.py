"""CSV and its kin: where the table is, and what its bad rows mean.

A block that follows the standard goes to Polars as it is. In any other, the bad rows are first rewritten: a quote
that does not enclose a cell is text, and surplus separators belong to the text column.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message, Note
from hotterms.options import Options
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.dialects import Dialect
from hotterms.reading.forms import time_type
from hotterms.reading.headers import is_usual
from hotterms.reading.layout import COMMENT, TOTAL, locate_table
from hotterms.reading.raw import Chunk, RawTable, Roles, unique_headers

_SEPARATORS = (b"\t", b"\x01", b";", b"|", b",")
_ACCESS_LOG = rb"[\w.:]+ \S+ \S+ \[\d\d/\w{3}/\d{4}:"


def open_delimited(file: TextFile, options: Options) -> RawTable:
    head = _head(file)
    dialects = [Dialect(separator) for separator in _SEPARATORS if separator in head[:65536]]
    if not dialects:
        raise Error("files.one_column", source=file.name, start=head[:200].decode(errors="ignore"))
    dialect = max(dialects, key=lambda each: _fit(each, head)) if len(dialects) > 1 else dialects[0]
    top = dialect.top_rows(head, limits.SAMPLE_ROWS)
    grid = dialect.split(top)
    header, first = locate_table(grid, options)
    body = [row for row in grid[first:] if any(row)]
    if header is None:
        # Where unquoted text holds separators, the shortest of the usual rows shows the true width.
        widths = Counter(max(len(row), 2) for row in body)
        names = [""] * min(width for width, rows in widths.items() if 10 * rows >= max(widths.values()))
    else:
        names = grid[header]
        if body and all(len(row) > len(names) and not row[-1] for row in body):
            names = [*names, ""]
        # Surplus cells after a last column of times are no part of a text, but columns without a header.
        elif body and all(len(row) > len(names) and time_type(row[len(names) - 1]) == "moment" for row in body[:20]):
            names = [*names, *[""] * (min(map(len, body[:20])) - len(names))]
    names = unique_headers(names, file.name)
    if _is_running_text(grid) or re.match(_ACCESS_LOG, head):
        raise Error("files.plain_text", source=file.name, start=head[:200].decode(errors="ignore"))
    sample = {name: [row[at] if at < len(row) else None for row in body] for at, name in enumerate(names)}
    start = sum(map(len, top[:first]))

    def chunks(roles: Roles, _: list[str]) -> Iterator[Chunk]:
        return _Body(table, dialect, roles).chunks(file, start)

    table = RawTable(file.name, pl.DataFrame(sample, schema=dict.fromkeys(names, pl.String)), chunks)
    return table


def _is_running_text(grid: list[list[str]]) -> bool:
    """Hardly a row has a time, none is a header, and the separators fall as they may."""
    rows = [row for row in grid[:50] if any(row)]
    usual = max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
    dated = sum(any(map(time_type, row[:50])) for row in rows)
    has_header = any(is_usual(cell) for row in rows for cell in row[:50])
    return 2 * usual <= len(rows) and 10 * dated <= len(rows) and not has_header


def _fit(dialect: Dialect, head: bytes) -> tuple[int, int]:
    """How many of the first rows this separator leaves with a time, and with the same number of cells."""
    rows = [cells for cells in dialect.split(dialect.top_rows(head, 30)) if len(cells) > 1]
    widths = Counter(map(len, rows))
    return sum(any(map(time_type, cells[:50])) for cells in rows), max(widths.values(), default=0)


def _head(file: TextFile) -> bytes:
    """The first blocks, with enough lines for a sample."""
    blocks, lines = [], 0
    for block in file.blocks():
        blocks.append(block)
        lines += len(list(islice(re.finditer(rb"[^\s,;|][^\n]*", block), limits.SAMPLE_ROWS)))
        if lines >= limits.SAMPLE_ROWS or (lines > 1 and sum(map(len, blocks)) > limits.LINE):
            break
    return b"".join(blocks)


class _Body:
    """One pass over the rows below the header."""

    def __init__(self, table: RawTable, dialect: Dialect, roles: Roles) -> None:
        self._table, self._dialect, self._names = table, dialect, table.sample.columns
        self._text = self._names.index(roles.words[-1])
        self._line, self._ragged_rows, self._first_ragged = 1, 0, 0
        separator, bare = dialect.pattern, rf'[^"{dialect.pattern}\r\n]*'
        more = f"{{0,{len(self._names) - 1}}}"
        cell = rf'(?:"(?:[^"]|"")*"|{bare})'
        self._standard_rows = rf"\A(?:{cell}(?:{separator}{cell})*\r?\n)*"
        cell = rf'(?:"(?:[^"\n]++|"")*+"|{bare}+)'
        self._standard_lines = rf"(?:{cell}(?:{separator}{cell}){more}\r?\n)*+".encode()

        times = {re.sub("[0-9]", "0", cell or "").strip(): cell for cell in table.sample[roles.time[0]]}
        shapes = {
            re.sub("0+", "[0-9]+", re.sub("[A-Za-z]+", "[A-Za-z]+", re.escape(shape)).replace("\\ ", " "))
            for shape, cell in times.items()
            if cell and time_type(cell)
        }
        time = f"(?:{'|'.join(sorted(shapes)) or '[0-9]{4}[-/][-/0-9 :]+'})"
        self._time_by_separator = rf"\n.*{time} *{separator}|{separator} *{time}.*\n|\n.*{separator} *{time}"
        before = rf"(?:[^\n]*{separator})" if self._names.index(roles.time[0]) else ""
        after = separator if roles.time[0] != self._names[-1] else rf"[{separator}\r]*(?:\n|\r|\Z)"
        self._like_a_row = rf"{before} *{time} *{after}".encode()

    def chunks(self, file: TextFile, start: int) -> Iterator[Chunk]:
        rest = b""
        for block in file.blocks():
            self._line += block.count(b"\n", 0, start)
            block, start = rest + block[start:], max(0, start - len(block))
            chunk, rest = self._read(block, final=len(rest) > limits.DOCUMENT)
            yield chunk
        if rest:
            yield self._read(rest, final=True)[0]

    def _read(self, block: bytes, *, final: bool) -> tuple[Chunk, bytes]:
        """The block's rows, and its last one again if that may go on in the next."""
        if block.isspace() or not block:
            cells, rows, end = self._dialect.read(b"", self._names), block, len(block)
        elif standard := self._read_standard(block, final):
            cells, end = standard
            rows = block[:end]
        else:
            rows, end = self._mend(block, final)
            cells = self._dialect.read(rows, self._names)
        chunk = Chunk(cells, partial(_line_number, cells, self._line))
        self._line += cells.height if cells.height and b'"' not in rows else rows.count(b"\n")
        return chunk, block[end:]

    def _read_standard(self, block: bytes, final: bool) -> tuple[pl.DataFrame, int] | None:
        end, quoted = len(block), b'"' in block
        if quoted:
            rest = pl.Series([block]).cast(pl.String).str.replace(self._standard_rows, "")
            end -= rest.str.len_bytes().item()
            if end < len(block) and self._dialect.row_at(block, end, final=final):
                return None
        try:
            cells = self._dialect.read(block[:end], self._names)
        except pl.exceptions.PolarsError:  # A row has too many cells.
            return None
        if quoted and cells.height < block.count(b"\n", 0, end):
            swallowed = pl.any_horizontal(pl.all().str.contains(self._time_by_separator)).any()
            if cells.select(swallowed).item():
                return None
        return cells, end

    def _mend(self, block: bytes, final: bool) -> tuple[bytes, int]:
        """The block's rows as the standard writes them, and where they end."""
        standard = re.compile(self._standard_lines)
        pieces: list[bytes] = []
        bad_lines: dict[int, int] = {}  # By their index among the pieces.
        start, line = 0, self._line
        while match := standard.match(block, start):
            pieces.append(match[0])
            start, line = match.end(), line + match[0].count(b"\n")
            if not (row := self._dialect.row_at(block, start, final=final)):
                break
            rows, size = self._rows_in(row, line)
            for each in rows:
                bad_lines[len(pieces)] = line
                pieces.append(each)
            start, line = start + size, line + row.count(b"\n", 0, size)
        for index, cells in zip(bad_lines, self._dialect.split([pieces[at] for at in bad_lines]), strict=True):
            pieces[index] = self._dialect.write(self._fitted(cells, bad_lines[index]))
        return b"".join(pieces), start

    def _rows_in(self, row: bytes, line: int) -> tuple[list[bytes], int]:
        """What seems one row may be several. Gives the first of them, or all, and the bytes that they take."""
        lines, like_a_row = row.splitlines(), re.compile(self._like_a_row).match
        may_be_several = len(lines) > 1 and like_a_row(lines[0]) and like_a_row(lines[-1])
        if not may_be_several:
            return [row], len(row)
        if b'"' not in row:  # Lines that end in a lone carriage return.
            return [each + b"\n" for each in lines], len(row)
        is_stray = len(list(islice(filter(like_a_row, lines), 3))) == 3
        key = "files.quotes_as_rows" if is_stray else "files.quotes_as_cell"
        self._table.notes.setdefault(key, Note(key, source=self._table.name, line=line))
        size = row.index(b"\n") + 1 if is_stray else len(row)
        return [row[:size]], size

    def _fitted(self, cells: list[str], line: int) -> list[str]:
        """No more cells than columns."""
        width = len(self._names)
        # Blank surplus cells are only trailing separators, unless the last column is one that may be blank.
        surplus_is_blank = len(cells) > width and not "".join(cells[width:]).encode().strip()
        if surplus_is_blank and self._last_is_filled(cells):
            return cells[:width]
        is_aside = re.match(COMMENT, cells[0]) or re.match(TOTAL, cells[-1])
        if len(cells) > width and is_aside and not any(time_type(cell) in ("moment", "date") for cell in cells[:50]):
            return [""]
        if (surplus := len(cells) - width) > 0:
            text = slice(self._text, self._text + surplus + 1)
            cells[text] = [self._dialect.separator.decode().join(cells[text])]
            self._note_ragged(line)
        return cells

    def _last_is_filled(self, cells: list[str]) -> bool:
        width = len(self._names)
        return self._text == width - 1 or not cells[width - 1] or all(self._table.sample[self._names[-1]])

    def _note_ragged(self, line: int) -> None:
        self._ragged_rows += 1
        self._first_ragged = self._first_ragged or line
        self._table.notes["ragged"] = Note(
            "files.ragged",
            source=self._table.name,
            rows=self._ragged_rows,
            line=self._first_ragged,
            header=self._names[self._text],
        )


def _line_number(cells: pl.DataFrame, first_line: int, row: int) -> Message:
    breaks = cells.head(row).select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).sum())
    return Message("files.line", number=first_line + row + breaks.item())
