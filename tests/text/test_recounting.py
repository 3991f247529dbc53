import random
from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stores import START

from hotterms import demo
from hotterms.options import Options
from hotterms.pipeline.engines import LocalEngine
from hotterms.pipeline.ranking import rank
from hotterms.store import Store
from hotterms.support.cache import Cache
from hotterms.text import local, recounting
from hotterms.text.documents import Folded, with_voices
from hotterms.text.kernels import matching
from hotterms.text.kernels.symbols import fold_terms
from hotterms.text.terms.candidates import Spellings

PIECES = st.sampled_from(["天", "地", "人", " tea ", " cups ", " 618 ", "3月", "，"])
TEXTS = st.lists(st.lists(PIECES, min_size=1, max_size=8).map("".join), min_size=1, max_size=12)
PHRASES = st.lists(st.lists(PIECES, min_size=1, max_size=3).map("".join), min_size=1, max_size=6)


def documents(texts):
    frame = pl.DataFrame({"text": texts}).with_columns(time=START, author=(pl.row_index() % 3).cast(pl.String))
    return with_voices(Folded(frame), frame.with_row_index()["index"].cast(pl.Int64).to_numpy().copy(), copies=False)


@given(TEXTS, TEXTS, st.lists(st.tuples(PHRASES, st.booleans()), min_size=2, max_size=4))
def test_kept_and_indexed_counts_are_those_of_a_plain_pass(history, window, rounds):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recounting, "INDEXED_FROM", 0)
        patch.setattr(recounting, "_FEWEST_KEPT", 4)
        recounter = recounting.Recounter(past := documents(history))
        for written, merged in rounds:
            phrases = [each for each in dict.fromkeys(fold_terms(written)) if each]
            trie = Spellings(
                [phrases[:2], *([each] for each in phrases[2:])] if merged else [[each] for each in phrases]
            ).trie()
            wanted = recounting.Wanted(trie, [documents(window), documents(written)])
            assert recounter.count(wanted).tolist() == matching.count(past, trie).tolist()


def test_a_refresh_folds_only_its_window_keeps_no_more_and_gives_the_list_of_a_fresh_run(tmp_path, monkeypatch):
    rows, store, cache, options = demo.comments().sort("time"), Store(tmp_path), Cache(), Options(window="6h", top=50)
    last, rng, folded, sizes = rows["time"].max().replace(minute=0, second=0), random.Random(1), [], []
    store.add(rows.filter(pl.col("time") < last))
    monkeypatch.setattr(recounting, "INDEXED_FROM", 0)
    monkeypatch.setattr(local, "Folded", lambda frame, **kw: folded.append(frame["time"].min()) or Folded(frame, **kw))
    for second in range(40):
        store.add([{"time": last + timedelta(seconds=second), "text": rng.choice(rows["text"]), "user": f"n{second}"}])
        folded.clear()
        cache.begin_run()
        found = rank(LocalEngine(store.table(options, cache), cache), options)
        assert not second or min(folded) >= last - timedelta(hours=12)
        sizes.append(cache.nbytes)
    assert sizes[-1] < 1.05 * sizes[15]
    assert found.rows == rank(LocalEngine(store.table(options)), options).rows != []
