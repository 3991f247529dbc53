"""What the first cells of a table's columns look like."""

import re
from collections import Counter

import polars as pl

from hotterms.reading.forms import time_type
from hotterms.reading.raw import as_text


class Sample:
    def __init__(self, rows: pl.DataFrame) -> None:
        self._rows = rows
        self._cells: dict[str, list[str]] = {}
        self._types: dict[str, str | None] = {}

    def cells(self, header: str) -> list[str]:
        """The beginnings of those that are not blank."""
        if header not in self._cells:
            cells = as_text(self._rows[header]).to_list()
            self._cells[header] = [cell[:200].strip() for cell in cells if cell and not cell.isspace()]
        return self._cells[header]

    def mostly(self, header: str, pattern: str) -> bool:
        cells = self.cells(header)
        return 2 * len(list(filter(re.compile(pattern).fullmatch, cells))) > len(cells)

    def is_filled(self, header: str, among: list[str]) -> bool:
        """Whether the column is not mostly blank, where the fullest of the others has cells."""
        return 2 * len(self.cells(header)) > max(len(self.cells(other)) for other in among)

    def time_type(self, header: str) -> str | None:
        """The type of time that most of a column's cells are."""
        dtype = self._rows.schema[header]
        if dtype in (pl.Datetime, pl.Date):
            return "date" if dtype == pl.Date else "moment"
        if header not in self._types:
            cells = self.cells(header)
            types = Counter(map(time_type, cells[:: len(cells) // 20 + 1]))
            others = types.pop(None, 0)
            self._types[header] = types.most_common(1)[0][0] if types and types.total() >= others else None
        return self._types[header]

    def is_date(self, header: str) -> bool:
        """Excel and pandas give a date as its midnight."""
        cells = self.cells(header)
        midnights = bool(cells) and all(re.search(r" 00:00:00(?:\.0+)?$", cell) for cell in cells)
        return midnights or self.time_type(header) == "date"
