import re

import numpy as np
import polars as pl
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

from hotterms.text.kernels.hashing import Strings
from hotterms.text.kernels.symbols import BREAK, fold, length


def folded(*texts, **how):
    return fold(Strings.of(pl.Series(texts, dtype=pl.String)), **how)


def shown(text):
    """The symbols as written, with | for breaks and for what is muted."""
    found = folded(text, locate=True)
    places = zip(found.values, found.byte_ranges, strict=False)
    parts = [text.encode()[start:end].decode() if value > 0 else "|" for value, (start, end) in places]
    return re.sub(r"\|( \|)+", "|", " ".join(parts)).strip("| ")


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("你好，世界", "你 好 | 世 界"),
        ("GPT-4 C++ node.js AT&T C#", "GPT-4 C++ node.js AT&T C#"),
        ("U.S. envoy at 5 p.m. sharp. See x.com. Now", "U.S. envoy at | sharp | See x.com | Now"),
        ("学C++的人", "学 C++ 的 人"),
        ("Musk's plan, Musk’s car", "Musk plan | Musk car"),
        ("迈克尔·乔丹", "迈 克 尔 乔 丹"),
        ("歼-20", "歼 20"),
        ("B站 iPhone 15 Pro", "B 站 iPhone 15 Pro"),
        ("buy $TSLA for #moon", "buy $TSLA for #moon"),
        ("#话题#来了", "话 题 | 来 了"),
        ("one - two -- three", "one | two | three"),
        ("title\nbody", "title | body"),
        ("看https://t.cn/x?a=1&b=2好", "看 | 好"),
        ("see www.example.com/a now", "see | now"),
        ("see pic.twitter.com/AbC now", "see | now"),
        ("mail ann@example.com now", "mail | now"),
        ("问 @小明_01 吧", "问 | 吧"),
        ("回复@小明:好的", "好 的"),
        ("好[捂脸][doge]看", "好 | 看"),
        ("好😀看", "好 | 看"),
        ("同意//@小明:原文", "同 意"),
        ('a<br/>b<a href="x">c</a>', "a | b | c"),
        ("2024年3月5日开会", "开 会"),
        ("2024-03-05 12:30 open", "open"),
        ("on March 5, 2024 we", "on | 2024 we"),
        ("on March 5th we", "on | we"),
        ("on 21st March we", "on | we"),
        ("新华社北京3月5日电 开会", "开 会"),
        ("涨3.5%到120亿元了", "涨 | 到 | 了"),
        ("raises $5 million today", "raises | today"),
        ("raises $5M today", "raises | today"),
        ("Привет мир 안녕 하세요", "Привет мир 안녕 하세요"),
        ("ポケモンの", "ポ ケ モ ン の"),
        ("𠮷野家", "𠮷 野 家"),
        ("！？…", ""),
    ],
)
def test_symbols(text, symbols):
    assert shown(text) == symbols


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("ＧＰＴ－４", "gpt-4"),
        ("ChatGPT", "chatgpt"),
        ("ПРИВЕТ", "привет"),
        ("ΟΔΟΣ", "οδος"),
        ("AT&amp;T", "AT&T"),
        ("Musk&#39;s&nbsp;car", "Musk car"),
        ("&#x4E2D;&#25991;", "中文"),
        ("冰\u200b墩\ufeff墩", "冰墩墩"),
        ("Open\u200dAI", "OpenAI"),
        ("臺灣颱風", "台湾台风"),
        ("cafe\u0301", "café"),
        ("迈克尔・乔丹", "迈克尔·乔丹"),
        ("⼈⼯智能", "人工智能"),
    ],
)
def test_spellings_that_fold_alike(text, plain):
    assert folded(text).values.tolist() == folded(plain).values.tolist()


@pytest.mark.parametrize("texts", [("C", "C++", "C#"), ("GPT-4", "GPT-3", "GPT"), ("3.5", "35"), ("ab", "ba", "a b")])
def test_spellings_that_stay_apart(texts):
    assert len({tuple(folded(text).values) for text in texts}) == len(texts)


@given(reference.texts)
def test_plain_text_folds_as_in_the_reference(text):
    assert shown(text).lower().replace("cats", "cat").split() == reference.symbols(text)


_MARKUP = [*"&#;<>[]@/:.-+'$%\" 1a月日电元回复第万·\u200b𠮷", "&amp;", "&#x", "www.", "http://", "March", "//@"]
_ANYTHING = st.text() | st.lists(st.sampled_from(_MARKUP), max_size=25).map("".join)


@given(st.lists(_ANYTHING, min_size=1, max_size=6))
def test_any_document_folds_as_it_does_alone(texts):
    together = folded(*texts)
    for i, text in enumerate(texts):
        alone = folded(text, locate=True)
        assert together.values[together.bounds[i] : together.bounds[i + 1]].tolist() == alone.values.tolist()
        assert alone.values[-1] == BREAK
        assert together.sizes[i] == sum(map(length, alone.values))
        places = alone.byte_ranges[np.flatnonzero(alone.values)].ravel().tolist()
        assert places == sorted(places)
        assert all(0 <= place <= len(text.encode()) for place in places)
