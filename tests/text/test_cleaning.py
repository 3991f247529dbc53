"""Only what people wrote is counted. Each case is planted 30 times on the last day, beside a story of 20."""

import random
import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
from streams import DAYS, LAST, Stream, english, hot

import hotterms
from hotterms.text.kernels import boilerplate
from hotterms.text.kernels.hashing import Strings
from hotterms.text.kernels.symbols import fold

NOT_WRITTEN = {
    "a quoted line": "{}\n> the zebra hatch jammed",
    "a quote above its answer": "On Monday, support wrote:\n> the zebra hatch jammed\n\n{}",
    "an earlier mail": "{}\n\n-----Original Message-----\nthe zebra hatch jammed {}",
    "an earlier mail in Chinese": "{}\n\n在 2024年3月28日，客服 写道：\n斑马舱门 {}",
    "a signature": "{}\n-- \nZebra Logistics {}",
    "a phone's signature": "{}\n\nSent from my Zebra phone",
    "code": "{}\n```\nzebra = load({})\n```",
    "a template's comment": "<!-- zebra: describe {} -->\n{}",
    "a checklist": "{}\n- [x] zebra {}",
    "a Python trace": '{}\nTraceback (most recent call last):\n  File "zebra.py", line 3, in zebra\n    zebra({})',
    "a Java trace": "{}\n\tat com.zebra.Hatch.open(Hatch.java:12)",
    "a template's line": "{}\n\n### Zebra details\n\n{}",
    "an emoji code": "{} :zebra_face: {}",
    "a hash": "{} 3fa9c2e81b7d {}",
    "a notice": "<Media omitted>",
    "a notice with a name": "“斑马”撤回了一条消息",
}
LEAKS = re.compile("(?i)zebra|hatch|斑马|3fa9|media|omitted|撤回|wrote|traceback")


def listed(ranking):
    return [term for row in ranking.rows for term in (row.term, *row.related)]


@pytest.mark.parametrize("template", NOT_WRITTEN.values(), ids=NOT_WRITTEN)
def test_what_nobody_wrote_makes_no_term(template):
    stream = Stream(english).chatter(size=60).plant("Orbit Nine", 20)
    stream.post(LAST, [template.format(stream.sentence(), stream.sentence()) for _ in range(30)])
    ranking = hotterms.rank(stream.frame(), min_confidence=0, top=50)
    assert hot(ranking) == ["Orbit Nine"]
    assert not list(filter(LEAKS.search, listed(ranking)))


def test_the_error_of_a_trace_is_a_term():
    stream = Stream(english).chatter(size=60)
    trace = 'Traceback (most recent call last):\n  File "run.py", line 3, in main\n    run()\nQuotaError'
    stream.post(LAST, [f"{stream.sentence()}\n{trace}" for _ in range(20)])
    assert hot(hotterms.rank(stream.frame())) == ["QuotaError"]


@pytest.mark.parametrize("days", [range(DAYS), [LAST]], ids=["always", "new"])
@pytest.mark.parametrize(
    "frame",
    [
        "{}。本邮件及附件含有保密信息，仅限指定收件人使用，如误收请立即删除并通知发件人，编号{}",
        "感谢您联系客户服务中心，您的工单{1}已经受理，我们会在两个工作日内给您答复。{0}",
        "{}\n\n来源：意见箱 {}",
    ],
    ids=["footer", "header", "line"],
)
def test_a_shared_passage_makes_no_copies_and_no_term(frame, days):
    plain = Stream().chatter(size=60).plant("蓝莓星球", 20).frame().unique("text", maintain_order=True)
    rows = [
        (time, frame.format(text, 1000 + i) if time.day - 1 in days else text)
        for i, (time, text) in enumerate(plain.iter_rows())
    ]
    ranking, clean = (hotterms.rank(each) for each in (pl.DataFrame(rows, ["time", "text"], orient="row"), plain))
    assert [(row.term, row.count) for row in ranking.rows if row.hot] == [("蓝莓星球", 20)]
    assert (ranking.merged, listed(ranking)[0]) == (clean.merged, "蓝莓星球")


def test_a_title_that_many_people_write_is_no_boilerplate():
    stream = Stream(english).chatter(size=60)
    stream.post(LAST, [f"Checkout crashes\n\n{stream.sentence()}" for _ in range(20)])
    assert [(row.term, row.count) for row in hotterms.rank(stream.frame()).rows if row.hot] == [
        ("Checkout crashes", 20)
    ]


def test_a_recurring_tag_is_no_story():
    stream = Stream().chatter(size=60).plant("蓝莓星球", 20)
    for day in range(DAYS):
        stream.post(day, [f"【每周闲聊】{stream.sentence()}" for _ in range(40 if day == LAST else 1)])
    rows = stream.frame()
    assert hot(hotterms.rank(rows)) == ["蓝莓星球"]
    assert "recurring tag" in hotterms.explain(rows, "每周闲聊").reason.text


@pytest.mark.parametrize("seed", range(20))
def test_shared_sentences_are_those_of_a_plain_count(seed):
    draw = random.Random(seed)
    sentences = ["".join(draw.choices("山川湖海星辰", k=draw.randint(2, 5))) for _ in range(25)]
    documents = [draw.choices(sentences, k=draw.randint(1, 4)) for _ in range(60)] * 2
    symbols = fold(Strings.of(pl.Series(["。".join(each) for each in documents])))
    found = boilerplate.shared(boilerplate.segments(symbols, np.arange(len(documents))))
    sharers = Counter(sentence for each in set(map(tuple, documents)) if len(each) > 1 for sentence in set(each))
    assert sorted(found.sharers) == sorted(n for n in sharers.values() if n >= boilerplate.FEWEST_SHARERS)
