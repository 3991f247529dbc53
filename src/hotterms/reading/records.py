"""JSON Lines, JSON arrays and lists of dicts. A nested object gives columns such as user.id."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any

import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.reading import limits
from hotterms.reading.decoding import TextFile
from hotterms.reading.raw import Chunk, Name, RawTable, Roles, column_of, in_chunks, plain, unique_headers

Record = Mapping[Any, Any]
Key = tuple[Any, ...]

_KEYS_FROM = 1_000
"""The columns of JSON Lines are the keys of this many lines."""
_loads = json.JSONDecoder(parse_float=str, strict=False).decode
_LINE = re.compile(rb"\S[^\n]*")
_THE_LIST = Message("files.the_list")


def parse_rows(data: bytes) -> list[dict[str, Any]]:
    """The rows of a posted JSON document, as a source that reads exactly like a file with these bytes."""
    name = Message("files.the_body")
    try:
        document = _loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise Error("files.not_json", source=name, cause=str(error)) from None
    rows = _rows_of(document, name)
    _require_objects(rows, name)
    return rows


def _require_objects(records: Sequence[Any], name: Name) -> None:
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict | Mapping):
            raise Error("files.no_object", number=number, source=name, value=str(record))


def open_records(records: Sequence[Any], name: Name = _THE_LIST) -> RawTable:
    _require_objects(records, name)
    keys = _keys(records, name)

    def chunks(_: Roles, wanted: list[str]) -> Iterator[Chunk]:
        step, columns = 100_000, {header: keys[header] for header in wanted}
        return in_chunks(frame_of(records[at : at + step], columns) for at in range(0, len(records), step))

    return RawTable(name, frame_of(records[: limits.SAMPLE_ROWS], keys), chunks, has_blank_rows=False)


def open_json(file: TextFile, start: bytes) -> RawTable:
    """`start` is the first piece of the text, from its first bracket."""
    first_line, _, rest = start[: limits.DOCUMENT].partition(b"\n")
    if start.startswith(b"{") and rest.lstrip().startswith(b"{") and first_line.rstrip().endswith(b"}"):
        return _open_lines(file)
    data = bytearray()
    for piece in file.utf8():
        data += piece
        if len(data) > limits.JSON_ARRAY:
            raise Error("files.large_json", source=file.name, megabytes=limits.JSON_ARRAY // limits.MB)
    try:
        document = _loads(data.decode())
    except (ValueError, RecursionError) as error:
        if start.startswith(b"{") and re.search(rb"(?m)^\{.*\}\s*$", start):
            return _open_lines(file)
        raise Error("files.not_json", source=file.name, cause=str(error)) from None
    return open_records(_rows_of(document, file.name), file.name)


def _rows_of(document: Any, name: Name) -> list[Any]:
    """The array of rows, also where an API has wrapped it or pandas has written it by columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    if arrays := dict(_arrays(document)):
        if len(arrays) > 1:
            raise Error("files.several_arrays", source=name, names=list(arrays))
        return next(iter(arrays.values()))
    columns = list(document.values())
    if len(columns) > 1 and all(isinstance(column, dict) for column in columns):
        return [{header: column.get(at) for header, column in document.items()} for at in columns[0]]
    return [document]


def _arrays(document: dict[str, Any]) -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", rows) for inner, rows in _arrays(value))
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield key, value


def _open_lines(file: TextFile) -> RawTable:
    lines = (match[0] for block in file.blocks() for match in _LINE.finditer(block))
    top = [record for record in map(_record, islice(lines, _KEYS_FROM)) if record]
    keys = _keys(top, file.name)

    def chunks(roles: Roles, wanted: list[str]) -> Iterator[Chunk]:
        line = 1
        for block in file.blocks():
            if not block.isspace():
                cells = _read_lines(block, {header: keys[header] for header in wanted}, roles.time[0])
                yield Chunk(cells, partial(_line_number, block, line))
            line += block.count(b"\n")

    return RawTable(file.name, frame_of(top[: limits.SAMPLE_ROWS], keys), chunks, has_blank_rows=False)


def _read_lines(block: bytes, keys: dict[str, Key], time: str) -> pl.DataFrame:
    schema: dict[str, Any] = {}
    cells = {}
    for header, (outer, *inner) in keys.items():
        fields = [key[1] for key in keys.values() if key[0] == outer and key[1:]]
        schema[outer] = pl.Struct(dict.fromkeys(fields, pl.String)) if fields else pl.String
        cells[header] = pl.nth(list(schema).index(outer))
        if inner:
            cells[header] = cells[header].struct[fields.index(inner[0])]
    try:
        return pl.read_ndjson(block, schema=schema).select(**cells)
    except (pl.exceptions.PolarsError, UnicodeError):
        # Python also reads NaN and raw tabs. A broken line stands as its time, and is reported as unusable.
        lines = _LINE.findall(block)
        records = list(map(_record, lines))
        broken = pl.Series(
            [line.decode() if record is None else None for line, record in zip(lines, records, strict=True)],
            dtype=pl.String,
        )
        frame = frame_of([record or {} for record in records], keys)
        return frame.with_columns(frame[time].fill_null(broken))


def _record(line: bytes) -> Record | None:
    try:
        record = _loads(line.decode().lstrip("\ufeff").rstrip(", \r"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _line_number(block: bytes, first_line: int, row: int) -> Message:
    start = next(islice(_LINE.finditer(block), row, None)).start()
    return Message("files.line", number=first_line + block.count(b"\n", 0, start))


def _keys(records: Sequence[Record], name: Name) -> dict[str, Key]:
    """Each column's header, and the key, or the two, under which its cells are."""
    keys: list[Key] = []
    outer_keys = list({key: None for record in records for key in record})
    unique_headers(outer_keys, name)
    for outer in outer_keys:
        values = [value for record in records[:_KEYS_FROM] if (value := record.get(outer)) is not None]
        if all(isinstance(value, dict) for value in values) and any(values):
            keys += list({(outer, inner): None for value in values for inner in value})
        else:
            keys.append((outer,))
    return dict(zip(unique_headers((plain(".".join(map(str, key))) for key in keys), name), keys, strict=True))


def frame_of(records: Sequence[Record], keys: dict[str, Key]) -> pl.DataFrame:
    columns = {}
    for header, (outer, *inner) in keys.items():
        values = [record.get(outer) for record in records]
        if inner:
            values = [value.get(inner[0]) if isinstance(value, dict) else value for value in values]
        columns[header] = column_of(values)
    return pl.DataFrame(columns)
