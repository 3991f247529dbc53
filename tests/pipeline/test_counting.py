from contextlib import nullcontext

import counting
import pytest

from hotterms.pipeline.engines import LocalEngine
from hotterms.pipeline.sources import open_table
from hotterms.tables import table


@pytest.mark.parametrize("piece", [300, 10**6])
@pytest.mark.parametrize("kind", counting.CASES)
def test_given_terms_in_given_spans_and_groups(kind, piece, monkeypatch):
    monkeypatch.setattr(table, "_PIECE_ROWS", piece)
    counting.check(kind, lambda rows, options: nullcontext(LocalEngine(open_table(rows, options))))
