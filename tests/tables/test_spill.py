from datetime import datetime

import polars as pl

from hotterms.model.findings import Span
from hotterms.tables.spill import RowBuffer


def test_terms_held_as_numbers_come_back_as_they_were():
    buffer, terms = RowBuffer(), ["茶", "7", "", "茶", "0"]
    for term in terms:
        buffer.add(pl.DataFrame({"time": [datetime(2024, 3, 1)], "term": [term]}))
    assert buffer.between(Span(datetime(2024, 3, 1), datetime(2024, 3, 2)))["term"].to_list() == terms
