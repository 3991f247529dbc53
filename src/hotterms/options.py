"""Every option, defined once for Python, the command line and HTTP."""

import difflib
import math
import numbers
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from pathlib import Path
from typing import Any, Literal

from hotterms.errors import Error
from hotterms.support.conditions import Condition, Conditions, parse

Moment = str | date
WordList = (
    str
    | os.PathLike[str]
    | Iterable[str | os.PathLike[str] | re.Pattern[str] | Sequence[str]]
    | Mapping[str, str | Sequence[str]]
)
Section = Literal[
    "columns",
    "reading",
    "zone",
    "groups",
    "sides",
    "window",
    "moment",
    "range",
    "stories",
    "scoring",
    "words",
    "tracking",
    "comparing",
]

METHODS = ("lift", "bayes", "newton", "bayes-newton")


@dataclass(frozen=True)
class Spec:
    """How an option appears on the command line and in a query string."""

    section: Section
    help: str
    type: type = str
    metavar: str | None = None
    choices: tuple[str, ...] = ()
    many: bool = False
    also: tuple[Section, ...] = ()
    """For calls that take this option without the rest of its section."""
    off: str | None = None
    """For an option that names a column and also takes False: the help of its flag --no-…."""
    private: bool = False
    """Whether no HTTP request may set it."""


def _option(section: Section, help: str, default: Any = None, **spec: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(section, help, **spec)})


@dataclass(frozen=True, kw_only=True)
class Options:
    time: str | None = _option("columns", "The column that says when.", metavar="COL")
    text: str | Sequence[str] | None = _option(
        "columns", "The column of documents. Repeat it for title and body.", metavar="COL", many=True
    )
    term: str | None = _option("columns", "Instead of text: each cell is one term.", metavar="COL")
    count: str | None = _option("columns", "The column of how many rows a row stands for.", metavar="COL")
    author: str | Literal[False] | None = _option(
        "columns",
        "The column of authors; each counts once per term and period.",
        metavar="COL",
        off="Use no column of authors.",
    )
    id: str | None = _option("columns", "The column that identifies a row; each id counts once.", metavar="COL")
    by: str | None = _option("groups", "Make one list for each value of this column.", metavar="COL")
    where: Conditions | None = _option(
        "groups", "Use only rows that meet this: 'stars<=2', 'platform=weibo,zhihu'.", metavar="COND", many=True
    )
    this: Conditions | None = _option("sides", "The rows to look at, such as 'stars<=2'.", metavar="COND", many=True)
    against: Conditions | None = _option(
        "sides", "The rows to compare them with; by default, all others.", metavar="COND", many=True
    )

    sheet: str | None = _option("reading", "The sheet of an Excel file.", metavar="NAME")
    query: str | None = _option("reading", "The SQL to run on a database.", metavar="SQL", private=True)
    encoding: str | None = _option("reading", "The encoding of text files, such as gbk.", metavar="NAME")
    year: int | None = _option("reading", "The year of dates that have none.", type=int, metavar="YEAR")
    date_order: str | None = _option("reading", "The order in dates such as 03/04/2024.", choices=("dmy", "mdy"))
    allow_skipped: bool = _option(
        "reading", "Go on even if over 5% of the rows have no usable time or text.", False, type=bool
    )
    overlap: str | None = _option(
        "reading", "Whether rows that several files share count once, or add up.", choices=("once", "add")
    )
    tz: str | None = _option("zone", "The zone in which days begin: Asia/Shanghai, +08:00.", metavar="ZONE")

    at: Moment | None = _option(
        "moment", "Where the window ends, or now; a bare date means the end of that day.", metavar="TIME"
    )
    split: Moment | None = _option(
        "moment", "Instead of at, window and history: rows before this are history.", metavar="TIME"
    )
    start: Moment | None = _option("range", "The first day of the range.", metavar="DATE")
    end: Moment | None = _option("range", "The last day of the range.", metavar="DATE")
    stories: bool = _option("stories", "One row for each story that was hot, not a list a window.", False, type=bool)
    window: str | None = _option(
        "window",
        "30m, 24h, 1d, 7d; or the calendar's week, month, quarter or year.",
        metavar="LENGTH",
        also=("tracking",),
    )
    history: str | None = _option(
        "window", "How far back the baseline reaches: 28d, or eight windows.", metavar="LENGTH"
    )

    method: str = _option("scoring", "How terms are scored.", "lift", choices=METHODS)
    prior_weight: float | None = _option(
        "scoring", "m, the weight of the prior in the Bayesian average.", type=float, metavar="M", also=("comparing",)
    )
    top: int = _option("scoring", "The most rows in a list.", 20, type=int, metavar="N", also=("comparing",))
    min_confidence: float = _option(
        "scoring",
        "List a story only from this confidence; 0 lists all that rises.",
        0.3,
        type=float,
        metavar="P",
        also=("comparing",),
    )
    copies: bool = _option(
        "scoring", "Count copies of a long text once.", True, type=bool, also=("tracking", "comparing")
    )

    ignore: WordList | None = _option(
        "words", "A term or /pattern/ never to list, or a file of them.", metavar="TERM|FILE", many=True
    )
    keep: WordList | None = _option(
        "words", "A term never to cut, or a file or jieba dictionary.", metavar="TERM|FILE", many=True
    )
    merge: WordList | None = _option(
        "words", "Spellings that count as one, or a file of such lines.", metavar="A,B|FILE", many=True
    )

    def __post_init__(self) -> None:
        from hotterms.support.threads import refuse_fork  # Here, so that `--help` does not wait for it.

        refuse_fork()
        for name, spec in SPECS.items():
            _check(name, spec, getattr(self, name))
            if spec.off and getattr(self, name) in ("false", "False"):  # As a query string has it.
                object.__setattr__(self, name, False)
        if self.top < 1:
            raise Error("options.top", value=self.top)
        if self.prior_weight is not None and not 0 <= self.prior_weight < math.inf:
            raise Error("options.prior_weight", value=self.prior_weight)
        if not 0 <= self.min_confidence <= 1:
            raise Error("judge.min_confidence", value=self.min_confidence)
        if self.text and self.term:
            raise Error("options.text_and_term")
        if self.split is not None and any(v is not None for v in (self.at, self.window, self.history)):
            raise Error("options.split_and_window")
        self.tested_columns()

    def conditions(self, name: str) -> list[Condition]:
        return parse(getattr(self, name), name)

    def tested_columns(self) -> dict[str, str]:
        """The columns that conditions name, each with the option that names it."""
        return {each.column: name for name in ("against", "this", "where") for each in self.conditions(name)}

    @classmethod
    def of(cls, given: Mapping[str, Any], sections: Collection[Section]) -> "Options":
        """The options of a call that accepts `sections`. None stands for the default."""
        known = list(specs(sections))
        for name in given:
            if name not in known:
                if close := difflib.get_close_matches(name, known, n=1):
                    raise Error("options.misspelt", name=name, close=close[0])
                raise Error("options.unknown", name=name, known=", ".join(known))
        return cls(**{name: value for name, value in given.items() if value is not None})


SPECS: dict[str, Spec] = {option.name: option.metadata["spec"] for option in fields(Options)}

READ: tuple[Section, ...] = ("columns", "reading")
RANK: tuple[Section, ...] = (*READ, "zone", "groups", "moment", "window", "scoring", "words")
TIMELINE: tuple[Section, ...] = (*READ, "zone", "groups", "range", "stories", "window", "scoring", "words")
EXPLAIN = RANK
TRACK: tuple[Section, ...] = (*READ, "zone", "groups", "range", "tracking", "words")
COMPARE: tuple[Section, ...] = (*READ, "zone", "groups", "sides", "range", "comparing", "words")


def specs(sections: Collection[Section]) -> dict[str, Spec]:
    return {name: spec for name, spec in SPECS.items() if any(each in sections for each in (spec.section, *spec.also))}


def _check(name: str, spec: Spec, value: object) -> None:
    if value is None:
        return
    if spec.choices and value not in spec.choices:
        raise Error("options.no_choice", name=name, value=value, choices=", ".join(spec.choices))
    kinds = {int: (numbers.Integral, "options.no_integer"), float: (numbers.Real, "options.no_number")}
    kind, mistake = kinds.get(spec.type, (bool, "options.no_boolean"))
    if spec.type is not str and not isinstance(value, kind):
        raise Error(mistake, name=name, value=value)


def path_or_entry(value: str) -> str | Path:
    """A lone string given as a word list is a file if there is one, or if it is named like one."""
    named_like_file = value.lower().endswith((".txt", ".csv", ".tsv", ".dic", ".dict", ".utf8"))
    return Path(value) if named_like_file or os.path.isfile(value) else value  # noqa: PTH113 (never raises)
