"""Files as groups: where each platform has its own export, `--by file` tells them apart."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from hotterms.options import Options
from hotterms.reading.headers import find_header
from hotterms.reading.raw import Chunk, RawTable, Roles

FILE = "file"
_ENDINGS = re.compile(r"(?:\.[A-Za-z][A-Za-z0-9]{1,6})?(?:\.gz)?$")


def wants_file_names(tables: list[RawTable], options: Options) -> bool:
    """A real column of that name comes first."""
    is_named = FILE in (options.by, *options.tested_columns())
    return is_named and not any(find_header(FILE, table.sample.columns) for table in tables)


def with_file_names(tables: list[RawTable]) -> list[RawTable]:
    """Each gains a column with its file's name: without the ending, where that leaves the names apart."""
    names = [table.name if isinstance(table.name, str) else table.name.text for table in tables]
    stems = [_ENDINGS.sub("", name) for name in names]
    return list(map(_named, tables, stems if len(set(stems)) == len(set(names)) else names))


def _named(table: RawTable, name: str) -> RawTable:
    column = pl.lit(name).alias(FILE)

    def chunks(roles: Roles, headers: list[str]) -> Iterator[Chunk]:
        own = replace(roles, by=None) if roles.by == FILE else roles
        for chunk in table.chunks(own, [header for header in headers if header != FILE]):
            yield chunk if chunk.cells.is_empty() else chunk._replace(cells=chunk.cells.with_columns(column))

    return replace(table, sample=table.sample.with_columns(column), chunks=chunks)
