"""What every format is turned into: one table with headers, read in chunks."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from zipfile import BadZipFile

import polars as pl

from hotterms.errors import Error
from hotterms.model.findings import Kind
from hotterms.model.messages import Message, Note, listed
from hotterms.reading import limits

Name = str | Message
"""What messages call a source: a file's name, or words such as "the frame"."""


@dataclass(frozen=True)
class Roles:
    """The headers of the columns that are used."""

    kind: Kind
    time: list[str]
    """One column, or a date and a time of day."""
    words: list[str]
    """The text columns, or the term column."""
    count: str | None
    author: str | None
    by: str | None

    def headers(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [*self.time, *self.words, self.count, self.author, self.by])))

    def by_role(self) -> dict[str, str | list[str]]:
        lists = {"time": self.time, self.kind: self.words}
        single = {"count": self.count, "author": self.author, "by": self.by}
        chosen = {role: names if len(names) > 1 else names[0] for role, names in lists.items()}
        return chosen | {role: name for role, name in single.items() if name}


@dataclass
class Layout:
    """The program whose export a table is."""

    name: Message
    roles: dict[str, str]
    """The header that plays each role, unless the user names another."""
    in_parts: bool = False
    """Whether the files of the export's folders are one table."""
    left_out: int = 0
    """The notices and attachments of the last pass."""
    left_out_as: str = "exports.layout_with_notices"
    notes: list[Note] = field(default_factory=list)
    encoding: Callable[[], str] = lambda: "utf-8"


class Chunk(NamedTuple):
    cells: pl.DataFrame
    locate: Callable[[int], Message]
    """Where a row of `cells` is in the source: "line 17"."""


@dataclass
class RawTable:
    """One file, sheet or frame."""

    name: Name
    sample: pl.DataFrame
    """The first rows, under the headers."""
    chunks: Callable[[Roles, list[str]], Iterator[Chunk]]
    """All rows, with at least the given columns."""
    has_blank_rows: bool = True
    """False for records, which may hold their values under keys that were not read."""
    is_slow: bool = False
    """Whether the chunks take so long to make that they are worth reading ahead."""
    notes: dict[str, Note] = field(default_factory=dict)
    """By kind, so that a second pass repeats none."""
    encoding: Callable[[], str] = lambda: "utf-8"
    """That of a text file, which is known once it has been read."""
    layout: Layout | None = None


def notes_of(tables: Iterable[RawTable]) -> list[Note]:
    """What there is to say of these tables after a pass."""
    tables = list(tables)
    notes = [note for table in tables for note in _layout_notes(table)]
    notes += encoding_notes((table.name, table.encoding()) for table in tables)
    return by_program(notes + [note for table in tables for note in table.notes.values()])


def _layout_notes(table: RawTable) -> list[Note]:
    if not (layout := table.layout):
        return []
    key = layout.left_out_as if layout.left_out else "exports.layout"
    return [Note(key, source=table.name, layout=layout.name, left_out=layout.left_out), *layout.notes]


def by_program(notes: Iterable[Note]) -> list[Note]:
    """The same notes, with one on the layout of each program, however many files it wrote."""
    groups: dict[Message, list[Note]] = {}
    for note in notes:
        groups.setdefault(note.values["layout"] if note.kind == "layout" else note, []).append(note)
    return [_summed(group) if len(group) > 1 and group[0].kind == "layout" else group[0] for group in groups.values()]


def _summed(notes: list[Note]) -> Note:
    counts = [note.values["left_out"] for note in notes]
    most, source = notes[counts.index(max(counts))], Message("files.the_files", count=len(notes))
    return Note(most.key, source=source, layout=most.values["layout"], left_out=sum(counts))


def encoding_notes(files: Iterable[tuple[Name, str]]) -> list[Note]:
    """One note for each encoding other than UTF-8, however many files have it."""
    names: dict[str, list[Name]] = {}
    for name, encoding in files:
        if encoding != "utf-8":
            names.setdefault(encoding, []).append(name)
    return [
        Note("files.encoding", names=_few(each), count=len(each), encoding=encoding) for encoding, each in names.items()
    ]


def _few(names: list[Name]) -> Name:
    return names[0] if len(names) == 1 else listed((getattr(name, "text", name) for name in names), 3)


def unique_headers(names: Iterable[object], source: Name) -> list[str]:
    """Trimmed headers. Blank and repeated ones are told apart by their position."""
    headers: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        if position > limits.COLUMNS:
            raise Error("files.too_many_columns", source=source, limit=limits.COLUMNS)
        header = ("" if name is None else str(name)).replace("\ufeff", "").strip() or f"column {position}"
        while header in headers:
            header += f" ({position})"
        headers[header] = None
    return list(headers)


def _row_number(first: int, row: int) -> Message:
    return Message("files.row", number=first + row)


def in_chunks(frames: Iterable[pl.DataFrame], first: int = 1) -> Iterator[Chunk]:
    """Consecutive frames, cut to the size of a batch and with their rows numbered."""
    for frame in frames:
        pieces = int(frame.estimated_size() + 16 * frame.height) // limits.BATCH + 1
        for piece in frame.iter_slices(frame.height // pieces + 1):
            yield Chunk(piece, partial(_row_number, first))
            first += piece.height


def as_text(cells: pl.Series) -> pl.Series:
    """Cells as a person would write them: an id that pandas made a float has no ".0"."""
    if cells.dtype == pl.String:
        return cells
    if cells.dtype.is_float():
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Duration, pl.Binary):
        return pl.Series(cells.name, [plain(cell) for cell in cells.to_list()], pl.String)
    return cells.cast(pl.String)


def column_of(values: Sequence[object]) -> pl.Series:
    """Any Python values as cells."""
    try:
        return pl.Series(values, dtype=pl.String)
    except (TypeError, ValueError, OverflowError):
        return pl.Series(list(map(plain, values)), dtype=pl.String)


def plain(value: object) -> str | None:
    """Any Python value as a cell. Half an emoji, which crawlers leave when they cut text, becomes "?"."""
    if isinstance(value, bytes):
        with suppress(UnicodeError):
            return value.decode()
        return None
    text = str(value)
    if not isinstance(value, str) and text in ("None", "nan", "NaT", "<NA>"):
        return None
    return text.removesuffix(".0") if isinstance(value, float) else text.encode(errors="replace").decode()


@contextmanager
def reading_errors(name: Name) -> Iterator[None]:
    """Turn what the system or Polars says of an unreadable source into our error."""
    try:
        yield
    except (zlib.error, EOFError, BadZipFile):
        raise Error("files.damaged_zip", source=name) from None
    except (OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        name = getattr(error, "filename", None) or name
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
        raise Error("files.unreadable", source=name, cause=cause) from error
