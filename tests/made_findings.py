"""Findings built by hand, so that output can be tested on text and figures that no ranking would give."""

from dataclasses import replace
from datetime import datetime, timedelta

from hotterms.model.findings import Copies, Course, Reading, Row, Segment, Settings, Span
from hotterms.model.messages import Message, Note
from hotterms.results import Board, Comparison, Explanation, Ranking, Timeline, Track

DAY = timedelta(days=1)
START = datetime(2024, 3, 29)
NOTE = Note("windows.short_history", periods=2)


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
    made = Ranking(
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
        notes=[NOTE],
        merged=499,
        copies=[Copies(text, 499, 212, Span(START, START + DAY))],
    )


def timeline(*lists):
    """Rows of one term are one story, unless they say which they are."""
    numbered = [[replace(each, story=each.story or hash(each.term)) for each in rows] for rows in lists]
    return Timeline([ranking(*rows, start=START + DAY * day) for day, rows in enumerate(numbered)], [NOTE])


def explanation(subject):
    return Explanation(
        row=subject,
        verdict="listed",
        reason=Note("verdicts.listed", rank=1),
        baselines={"history": 2.0, "weekday": 1.5},
        formula="(40 + 3) / (2 + 3) = 8.6",
        tests=[Note("explain.chance", outcome=Message("explain.passed"), chance=1e-9, limit=1e-6)],
        first_seen=datetime(2024, 3, 1, 9, 30),
        merged=0,
        copies=[],
        ranking=ranking(subject, notes=[NOTE]),
    )


def track(subject, group=None):
    whole = ranking(by=group and "门店")
    first, peak = whole.periods[0].start, whole.window.start
    courses = [
        Course(subject.term, group, subject.counts, whole.voices, first, peak, peak, None),
        Course("无人提及", group, [0] * 29, whole.voices, None, None, None, None),
    ]
    return Track(courses, whole.periods, "1d", True, whole.reading, [NOTE])


def comparison(subject):
    whole, sides = ranking(), [Segment("this", None, 500, 14_000, [subject]), Segment("against", None, 14_000, 500, [])]
    return Comparison(sides, whole.history, [f"x={subject.term}"], [], {"top": 20}, whole.reading, 0, [], [NOTE])


def board(subject):
    whole = ranking()
    place = {"id": "7568b8b44f0b", "label": subject.term, "rank": 1, "previous_rank": None, "heat": subject.score}
    place |= {"status": "new", "listed_since": START.isoformat(), "pinned": False}
    published = {"as_of": whole.window.end.isoformat(), "window": "1d", "stale": False, "rows": [place]}
    return Board(published, whole.window, whole.reading, [NOTE])


KINDS = {
    "ranking": lambda subject: noted(subject, text=subject.term),
    "groups": lambda subject: ranking(replace(subject, group=subject.term), by=subject.term, notes=[NOTE]),
    "timeline": lambda subject: timeline([replace(subject, new=True)], [], [replace(subject, new=False)]),
    "explanation": explanation,
    "track": track,
    "track by group": lambda subject: track(subject, subject.term),
    "comparison": comparison,
    "board": board,
}
"""Every type of result, made from one row."""
