"""What a run finds, as plain data. Every output format is a view of these."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from hotterms.model.messages import Message, Note

Group = str | None
"""A value of the column `by`; None where there is no such column."""
Kind = Literal["text", "term"]
Status = Literal["new", "rising", "steady", "cooling"]
Side = Literal["this", "against"]
Baseline = Literal["history", "weekday", "hours", "dates"]
Verdict = Literal[
    "listed",
    "ignored",
    "absent",
    "few voices",
    "part",
    "not a term",
    "common",
    "unlikely",
    "not rising",
    "grouped",
    "below top",
]

LARGEST_GROUPS = 5
"""How many groups of copies a result names."""


class Span(NamedTuple):
    """From `start` up to, and not including, `end`, on the wall clock of the run's zone."""

    start: datetime
    end: datetime


ALWAYS = Span(datetime.min, datetime.max)


class Days(NamedTuple):
    """The lengths of the window and the history, and the time between their midpoints."""

    window: float
    history: float
    apart: float


class Fate(NamedTuple):
    """What became of a term, and the other term that this was due to, if any."""

    verdict: Verdict
    other: str = ""
    why: Message | None = None
    """The judge's reason."""
    confidence: float | None = None


@dataclass(frozen=True)
class Reading:
    """What was read."""

    kind: Kind
    columns: dict[str, str | list[str]]
    """The column chosen for each role: time, text or term, and count, author and by where used."""
    rows: int
    """Non-blank rows, the skipped ones included."""
    skipped: int = 0
    zone: str | None = None
    """The zone in which days begin; None where all times are taken as written."""
    notes: list[Note] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    """Absolute paths of the files or store read, so that no output overwrites them. Never shown."""


@dataclass(frozen=True)
class Copies:
    """One text and the rows that were merged into it."""

    text: str
    rows: int
    """Rows merged, not counting the one that stayed."""
    authors: int
    """Distinct authors of the text and its copies; 0 where authors are unknown."""
    period: Span


@dataclass(frozen=True)
class Row:
    """One story."""

    rank: int
    term: str
    score: float
    count: int
    history: int
    expected: float
    hot: bool
    related: list[str]
    examples: list[str]
    counts: list[int]
    """The count in each of the list's `periods`; the last is the window's."""
    usual: list[float]
    """What the baseline's share predicts for each of those periods; the last is `expected`."""
    baseline: Baseline
    group: str | None = None
    """Under `by`, the list that it belongs to. Ranks start again at 1 in each."""
    new: bool | None = None
    """In a timeline: False where the story was also in the previous window's list."""
    story: int | None = None
    """In a timeline: a number that stays the same while the story lasts."""
    confidence: float | None = None
    """How likely it is a real story under a good name. None in a term log."""
    headline: str | None = None
    example_ids: list[str | None] = field(default_factory=list)
    """The `id` of each example. Empty where the rows have none."""
    example_times: list[datetime] = field(default_factory=list)
    previous: int | None = None
    """Its count in the window before."""
    status: Status | None = None


@dataclass(frozen=True)
class Cooled:
    """A story that was hot in the window before, and has lost half its share."""

    term: str
    previous: int
    count: int
    cooling: float
    """Newton's coefficient, per day."""
    half_life: float | None
    """In days. None where its share fell and its count did not."""
    related: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    """These two and the headline are from the window before."""
    headline: str | None = None
    group: Group = None


@dataclass(frozen=True)
class Story:
    """One story of a timeline, under all its names. Its times are the starts of windows."""

    story: int
    term: str
    began: datetime
    peak: datetime
    ended: datetime
    """The last window that lists it."""
    peak_count: int
    total: int
    related: list[str]
    headline: str | None
    examples: list[str]
    """These and the headline are from the window in which `term` was highest."""
    counts: dict[datetime, int]
    """In each window that lists it."""
    group: Group = None


@dataclass(frozen=True)
class Settings:
    method: str
    window: str
    history: str
    top: int
    prior_weight: float | None
    """The m that was used; None for `newton`, and where it differs from group to group."""
    copies: bool
    min_confidence: float = 0


@dataclass(frozen=True, repr=False)
class RankingData:
    rows: list[Row]
    window: Span
    history: Span
    periods: list[Span]
    """The history's periods, oldest first, and then the window."""
    voices: list[int]
    """The voices in each period."""
    settings: Settings
    reading: Reading
    merged: int
    """Rows of the window and the history that were merged as copies."""
    copies: list[Copies]
    """The largest merged groups."""
    notes: list[Note]
    """All notes, the reading's included."""
    before: Span | None = None
    """The window before, to which `previous`, `status` and `cooled` refer."""
    cooled: list[Cooled] = field(default_factory=list)
    """In each group, the largest fall first."""
    groups: list[str] = field(default_factory=list)
    """Under `by`, all that have a list, in order. Those of quiet groups are empty."""


@dataclass(frozen=True, repr=False)
class TimelineData:
    rankings: list[RankingData]
    """One for each window that could be ranked, oldest first; never empty."""
    notes: list[Note]
    """Notes on the whole range, the reading's included."""
    hot_stories: list[Story] = field(default_factory=list)
    """In each group, the largest first. They may begin in a window before `rankings`, where the data does."""
    by_story: bool = False
    """Whether the stories were asked for, in place of each window's list."""


@dataclass(frozen=True, repr=False)
class ExplanationData:
    row: Row
    """The term's own figures. Its `rank` is 0 where it is not listed."""
    verdict: Verdict
    reason: Note
    """The verdict as a sentence."""
    baselines: dict[Baseline, float]
    """The count that each baseline predicts. That of `row.baseline` is `row.expected`."""
    formula: str
    """The method's formula with the numbers filled in."""
    tests: list[Note]
    """The tests for `hot`, each with its numbers and outcome."""
    first_seen: datetime | None
    """Its first row in the history or the window."""
    merged: int
    """Rows of the window that hold it and were merged as copies."""
    copies: list[Copies]
    """The largest groups among those."""
    ranking: RankingData
    groups: list["ExplanationData"] = field(default_factory=list)
    """Under `by`, the term in each group, the most prominent first. The other fields are those of that first."""


@dataclass(frozen=True)
class Course:
    """One named term in one group. `took_off`, `peak` and `faded` are the starts of windows."""

    term: str
    group: Group
    counts: list[int]
    voices: list[int]
    """These two in each window."""
    first_seen: datetime | None
    took_off: datetime | None
    peak: datetime | None
    faded: datetime | None

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def peak_count(self) -> int:
        return max(self.counts)

    @property
    def shares(self) -> list[float]:
        return [count / voices if voices else 0.0 for count, voices in zip(self.counts, self.voices, strict=True)]

    @property
    def percents(self) -> list[float]:
        return [100 * share for share in self.shares]


@dataclass(frozen=True, repr=False)
class TrackData:
    courses: list[Course]
    """In the order of the terms, and then of the groups."""
    windows: list[Span]
    length: str
    merges_copies: bool
    reading: Reading
    notes: list[Note]


@dataclass(frozen=True)
class Segment:
    """One side of one group. Each row's `history` is the other side's count."""

    side: Side
    group: Group
    voices: int
    other_voices: int
    rows: list[Row]


@dataclass(frozen=True, repr=False)
class ComparisonData:
    segments: list[Segment]
    """For each group, this side and then the other."""
    span: Span
    this: list[str]
    against: list[str]
    """The conditions, as they were written. None stand for all other rows."""
    settings: dict[str, object]
    reading: Reading
    merged: int
    copies: list[Copies]
    notes: list[Note]
