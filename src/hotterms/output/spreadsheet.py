"""A result as flat cells, and as an Excel workbook."""

import polars as pl

from hotterms.output.cells import flat
from hotterms.output.views import Views


def to_cells(result: Views, between_examples: str) -> pl.DataFrame:
    return flat(result.to_polars(), between_examples)


def to_xlsx(result: Views, *, lang: str | None = None) -> bytes:
    """Without `lang`, it is in the language of the terms."""
    from hotterms.output.workbook import workbook

    return workbook(result, lang)
