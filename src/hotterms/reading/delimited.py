"""CSV and its kin.

Polars reads blocks that follow the standard. In any other block, the rows that break it are first rewritten:
a quote that does not enclose a cell is text, and surplus separators belong to the text column.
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
from hotterms.reading.forms import sort_of
from hotterms.reading.layout import locate_table
from hotterms.reading.raw import Chunk, RawTable, Roles, unique_headers

_SEPARATORS = (b"\t", b"\x01", b";", b"|", b",")


class _Dialect:
    def __init__(self, separator: bytes) -> None:
        self.separator, self.pattern = separator, rf"\x{separator[0]:02x}"
        quoted = rf' *"((?:[^"]++|"")*+)(?:"[ \r]*(?=[{self.pattern}\n])|\Z)'
        self._quoted = re.compile(quoted.encode())
        self._blank = re.compile(rf"[\s{self.pattern}]*\n".encode())
        self._bare = re.compile(rf"[^{self.pattern}\n]*".encode())

    def row(self, block: bytes, start: int, *, final: bool, one_line: bool = False) -> tuple[list[bytes], int]:
        """The cells of the row at `start`, and its end. No cells, if a quote may close in the next block."""
        end = block.index(b"\n", start) + 1
        if block.find(b'"', start, end) < 0:
            return block[start:end].rstrip(b"\r\n").split(self.separator), end
        cells, limit = [], end if one_line else len(block)
        while True:
            match = self._quoted.match(block, start, limit)
            if match and match.end() < limit:
                cells.append(match[1].replace(b'""', b'"'))
            elif match and not final:
                return [], start
            else:
                match = self._bare.match(block, start)
                assert match
                cells.append(match[0].rstrip(b"\r"))
            start = match.end() + 1
            if block[start - 1] != self.separator[0]:
                return cells, start

    def rows(self, block: bytes) -> Iterator[tuple[list[str], int]]:
        """Each row and its end. A run of blank rows is one."""
        end = 0
        while end < len(block):
            blank = self._blank.match(block, end)
            cells, end = ([], blank.end()) if blank else self.row(block, end, final=True)
            yield [cell.decode() for cell in cells], end

    def fit(self, block: bytes) -> tuple[int, int]:
        """How many of the first rows this separator leaves with a time, and with the same number of cells."""
        rows = [cells for cells, _ in islice(self.rows(block), 30) if len(cells) > 1]
        widths = Counter(map(len, rows))
        return sum(any(map(sort_of, cells[:50])) for cells in rows), max(widths.values(), default=0)


def open_delimited(file: TextFile, options: Options) -> RawTable:
    head = _head(file)
    if head.count(0, 0, 2000) > len(head[:2000]) // 5:
        raise Error("files.not_text", source=file.name)
    dialects = [_Dialect(separator) for separator in _SEPARATORS if separator in head[:65536]]
    if not dialects:
        raise Error("files.one_column", source=file.name, start=head[:200].decode(errors="ignore"))
    dialect = max(dialects, key=lambda each: each.fit(head)) if len(dialects) > 1 else dialects[0]
    grid, ends = zip(*islice(dialect.rows(head), limits.SAMPLE_ROWS), strict=True)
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
    names = unique_headers(names, file.name)
    sample = {name: [row[at] if at < len(row) else None for row in body] for at, name in enumerate(names)}
    start = ends[first - 1] if first else 0

    def chunks(roles: Roles, _: list[str]) -> Iterator[Chunk]:
        return _Body(part, dialect, roles).chunks(file, start)

    part = RawTable(file.name, pl.DataFrame(sample, schema=dict.fromkeys(names, pl.String)), chunks)
    return part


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

    def __init__(self, part: RawTable, dialect: _Dialect, roles: Roles) -> None:
        self._part, self._dialect, self._names = part, dialect, part.sample.columns
        self._text = self._names.index(roles.words[-1])
        self._line, self._ragged_rows, self._first_ragged = 1, 0, 0
        separator, bare = dialect.pattern, rf'[^"{dialect.pattern}\r\n]*'
        more = f"{{0,{len(self._names) - 1}}}"
        cell = rf'(?:"(?:[^"]|"")*"|{bare})'
        self._standard_rows = rf"\A(?:{cell}(?:{separator}{cell})*\r?\n)*"
        cell = rf'(?:"(?:[^"\n]++|"")*+"|{bare}+)'
        self._standard_lines = rf"(?:{cell}(?:{separator}{cell}){more}\r?\n)*+".encode()

        times = {re.sub("[0-9]", "0", cell or "").strip(): cell for cell in part.sample[roles.time[0]]}
        shapes = {
            re.sub("0+", "[0-9]+", re.sub("[A-Za-z]+", "[A-Za-z]+", re.escape(shape)).replace("\\ ", " "))
            for shape, cell in times.items()
            if cell and sort_of(cell)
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
            cells, rows, end = self._parse(b""), block, len(block)
        elif standard := self._read_standard(block, final):
            cells, end = standard
            rows = block[:end]
        else:
            rows, end = self._mend(block, final)
            cells = self._parse(rows)
        chunk = Chunk(cells, partial(_place, cells, self._line))
        self._line += cells.height if cells.height and b'"' not in rows else rows.count(b"\n")
        return chunk, block[end:]

    def _read_standard(self, block: bytes, final: bool) -> tuple[pl.DataFrame, int] | None:
        end, quoted = len(block), b'"' in block
        if quoted:
            rest = pl.Series([block]).cast(pl.String).str.replace(self._standard_rows, "")
            end -= rest.str.len_bytes().item()
            if end < len(block) and self._dialect.row(block, end, final=final)[0]:
                return None
        try:
            cells = self._parse(block[:end])
        except pl.exceptions.PolarsError:  # A row has too many cells.
            return None
        if quoted and cells.height < block.count(b"\n", 0, end):
            swallowed = pl.any_horizontal(pl.all().str.contains(self._time_by_separator)).any()
            if cells.select(swallowed).item():
                return None
        return cells, end

    def _parse(self, rows: bytes) -> pl.DataFrame:
        # With a header of our own, no block begins with a short row or with what looks like compressed data.
        header = self._dialect.separator.join(b"%d" % at for at in range(len(self._names)))
        cells = pl.read_csv(
            b"".join((header, b"\n", rows)),
            separator=self._dialect.separator.decode(),
            quote_char='"' if b'"' in rows else None,
            infer_schema=False,
            truncate_ragged_lines=False,
        )
        cells.columns = self._names
        return cells

    def _mend(self, block: bytes, final: bool) -> tuple[bytes, int]:
        """The block's rows as the standard writes them, and where they end."""
        standard, like_a_row = re.compile(self._standard_lines), re.compile(self._like_a_row)
        mended, start, line = [], 0, self._line
        while match := standard.match(block, start):
            mended.append(match[0])
            start, line = match.end(), line + match[0].count(b"\n")
            if start == len(block):
                break
            cells, end = self._dialect.row(block, start, final=final)
            if not cells:
                break
            lines = block[start:end].splitlines()
            if len(lines) > 1 and like_a_row.match(lines[0]) and like_a_row.match(lines[-1]):
                if b'"' not in block[start:end]:  # Lines that end in a lone carriage return.
                    mended += [self._write(each.split(self._dialect.separator), line) for each in lines]
                    start, line = end, line + 1
                    continue
                stray = len(list(islice(filter(like_a_row.match, lines), 3))) == 3
                self._note_quotes(line, stray)
                if stray:
                    cells, end = self._dialect.row(block, start, final=True, one_line=True)
            mended.append(self._write(cells, line))
            start, line = end, line + block.count(b"\n", start, end)
        return b"".join(mended), start

    def _write(self, cells: list[bytes], line: int) -> bytes:
        separator, width = self._dialect.separator, len(self._names)
        # Blank surplus cells are only trailing separators, unless the last column is one that may be blank.
        if len(cells) > width and not b"".join(cells[width:]).strip() and self._last_is_filled(cells):
            cells = cells[:width]
        if (surplus := len(cells) - width) > 0:
            text = slice(self._text, self._text + surplus + 1)
            cells[text] = [separator.join(cells[text])]
            self._note_ragged(line)
        return separator.join(b'"%s"' % cell.replace(b'"', b'""') for cell in cells) + b"\n"

    def _last_is_filled(self, cells: list[bytes]) -> bool:
        width = len(self._names)
        return self._text == width - 1 or not cells[width - 1] or all(self._part.sample[self._names[-1]])

    def _note_ragged(self, line: int) -> None:
        self._ragged_rows += 1
        self._first_ragged = self._first_ragged or line
        self._part.notes["ragged"] = Note(
            "files.ragged",
            source=self._part.name,
            rows=self._ragged_rows,
            line=self._first_ragged,
            header=self._names[self._text],
        )

    def _note_quotes(self, line: int, stray: bool) -> None:
        key = "files.quotes_as_rows" if stray else "files.quotes_as_cell"
        self._part.notes.setdefault(key, Note(key, source=self._part.name, line=line))


def _place(cells: pl.DataFrame, first_line: int, row: int) -> Message:
    breaks = cells.head(row).select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)).sum())
    return Message("files.line", number=first_line + row + breaks.item())
