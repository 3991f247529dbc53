"""Findings built by hand, so that output can be tested on text and figures that no ranking would give."""

from dataclasses import replace
from datetime import datetime, timedelta

from hotterms.model.findings import Copies, ExplanationData, RankingData, Reading, Row, Settings, Span, TimelineData
from hotterms.model.messages import Note

DAY = timedelta(days=1)
START = datetime(2024, 3, 29)


def row(term, rank=1, count=40, **changes):
    made = Row(
        rank=rank,
        term=term,
        score=(count + 3) / 5,
        count=count,
        history=56,
        expected=2.0,
        hot=True,
        related=[],
        examples=[f"about {term} today"],
        counts=[2] * 28 + [count],
        usual=[2.0] * 29,
        baseline="history",
    )
    return replace(made, **changes)


def ranking(*rows, start=START, by=None, **changes):
    periods = [Span(start + DAY * back, start + DAY * (back + 1)) for back in range(-28, 1)]
    columns = {"time": "time", "text": "text"} | ({"by": by} if by else {})
    made = RankingData(
        rows=list(rows),
        window=periods[-1],
        history=Span(periods[0].start, start),
        periods=periods,
        voices=[500] * 29,
        settings=Settings("lift", "1d", "28d", 20, 3.0, True),
        reading=Reading("text", columns, 14_500, zone="Asia/Shanghai", files=["/home/private/posts.csv"]),
        merged=0,
        copies=[],
        notes=[],
    )
    return replace(made, **changes)


def noted(*rows, text="Pasted by many people"):
    """A ranking with a note and a merged group."""
    return ranking(
        *rows,
        notes=[Note("gap", "3 days have no rows.", "有 3 天没有数据。")],
        merged=499,
        copies=[Copies(text, 499, 212, Span(START, START + DAY))],
    )


def timeline(*lists):
    return TimelineData([ranking(*rows, start=START + DAY * day) for day, rows in enumerate(lists)], [])


def explanation(subject):
    return ExplanationData(
        row=subject,
        verdict="listed",
        reason=Note("listed", "It is row 1.", "它排在第 1 位。"),
        baselines={"history": 2.0, "weekday": 1.5},
        formula="(40 + 3) / (2 + 3) = 8.6",
        tests=[Note("chance", "Chance: passed.", "偶然性：通过。")],
        first_seen=datetime(2024, 3, 1, 9, 30),
        merged=0,
        copies=[],
        ranking=ranking(subject),
    )
