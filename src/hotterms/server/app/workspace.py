"""Answers calls on files that were dropped together, and shows what is in them before they can be read."""

from collections.abc import Hashable
from contextlib import ExitStack
from functools import cached_property
from typing import Any

import polars as pl

from hotterms.errors import Error
from hotterms.options import Options, specs
from hotterms.output.views import Views
from hotterms.reading.formats import open_files
from hotterms.reading.paths import File
from hotterms.reading.raw import as_text
from hotterms.server.memo import Memo
from hotterms.server.operations import Call
from hotterms.server.service import Service

_PARTS = {"files.no_sheet": ("sheet", "sheets"), "databases.several_tables": ("table", "tables")}
"""The errors that list a file's parts: the parameter that chooses one, and the value that lists them."""


class Workspace(Service):
    def __init__(self, files: dict[str, File], defaults: dict[str, Any]) -> None:
        super().__init__([], defaults)
        self.files = files
        self._sources: list[Any] = list(files.values())
        self._samples = Memo[pl.DataFrame](1, self._rows_version)
        self._results = Memo[Views](4, self._rows_version)

    def result(self, call: Call) -> Views:
        """It is kept, since its downloads follow it."""
        return self._results.get(repr(call), lambda: self.run(call))

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        """The sheets of a workbook, or the tables of a SQLite file."""
        try:
            self._first_rows(Options(sheet=""))  # No sheet is nameless, so the reader answers with those there are.
        except Error as error:
            if error.message.key in _PARTS:
                parameter, listed = _PARTS[error.message.key]
                return {parameter: error.message.values[listed]}
        return {}

    def query_for(self, table: str | None) -> dict[str, str]:
        """The option that reads one of the file's own tables. No request gives SQL."""
        if table is None or table not in self.parts.get("table", ()):
            return {}
        return {"query": 'SELECT * FROM "{}"'.format(table.replace('"', '""'))}

    def sample(self, chosen: dict[str, Any]) -> pl.DataFrame:
        """The first rows as text, under the headers of all the files."""
        given = {name: value for name, value in (self.defaults | chosen).items() if name in specs(["reading"])}
        return self._samples.get(repr(given), lambda: self._first_rows(Options(**given)))

    def _first_rows(self, options: Options) -> pl.DataFrame:
        with ExitStack() as stack:
            tables, _ = open_files(self._sources, options, stack)
        samples = [pl.DataFrame([_as_shown(column) for column in table.sample]) for table in tables]
        return pl.concat([pl.DataFrame(), *samples], how="diagonal")

    def _rows_version(self) -> Hashable:
        return None


def _as_shown(cells: pl.Series) -> pl.Series:
    return as_text(cells).str.replace(r"\.0+\b", "") if cells.dtype.is_temporal() else as_text(cells)
