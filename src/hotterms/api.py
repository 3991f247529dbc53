"""The functions that Python users call. Their options are the fields of `Options`."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar

from hotterms.board.settings import OPTIONS, BoardSettings
from hotterms.errors import Error
from hotterms.options import COMPARE, EXPLAIN, RANK, TIMELINE, TRACK, Options, Section, specs
from hotterms.pipeline import comparing, explaining, ranking, timelines, tracks
from hotterms.pipeline.engines import Engine, LocalEngine
from hotterms.pipeline.sources import open_table
from hotterms.results import Board, Comparison, Explanation, Ranking, Timeline, Track
from hotterms.support.cache import Cache
from hotterms.tables.windows import needed_span

Function = TypeVar("Function", bound=Callable[..., Any])


def documented(sections: Collection[Section]) -> Callable[[Function], Function]:
    """Show the options in a function's signature and help, in place of `**options`."""

    def decorate(function: Function) -> Function:
        signature, options = inspect.signature(function), specs(sections)
        *leading, _ = signature.parameters.values()
        keywords = (
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=getattr(Options, name)) for name in options
        )
        function.__signature__ = signature.replace(parameters=[*leading, *keywords])  # type: ignore[attr-defined]
        lines = (f"{name}: {spec.help}" for name, spec in options.items())
        function.__doc__ = "\n".join([inspect.cleandoc(function.__doc__ or ""), "", *lines])
        return function

    return decorate


@documented(RANK)
def rank(source: Any, **options: Any) -> Ranking:
    """The terms that are surging in one window, against their own history.

    `source` is a path, a glob, a list of these, a store's folder, or a Polars, pandas or Arrow table.
    """
    given = Options.of(options, RANK)
    return Ranking.of(ranking.rank(_open(source, given), given))


@documented(TIMELINE)
def timeline(source: Any, **options: Any) -> Timeline:
    """The ranking of every window from the day `start` to the day `end`."""
    given = Options.of(options, TIMELINE)
    return Timeline.of(timelines.timeline(_open(source, given), given))


@documented(EXPLAIN)
def explain(source: Any, subject: str, /, **options: Any) -> Explanation:
    """One term's counts and score, and why it is or is not listed."""
    given = Options.of(options, EXPLAIN)
    whole = _open(source, Options.of(options | {"at": None}, EXPLAIN), Cache())  # For when it was first seen.
    return Explanation.of(explaining.explain(whole, subject, given))


@documented(TRACK)
def track(source: Any, terms: str | Iterable[str], **options: Any) -> Track:
    """The count of each named term in every window, and when it was first seen, took off, peaked and faded."""
    given = Options.of(options, TRACK)
    # The default window may be as long as a month, and the last one reaches past the range.
    needed = needed_span(replace(given, window=given.window or "month"))
    return Track.of(tracks.track(LocalEngine(open_table(source, given, needed)), terms, given))


@documented(COMPARE)
def compare(source: Any, **options: Any) -> Comparison:
    """What the rows that meet `this` say more than those that meet `against`, or than all others; and the reverse."""
    given = comparing.check(Options.of(options, COMPARE))
    return Comparison.of(comparing.compare(_open(source, given), given))


def live_board(
    store: str | os.PathLike[str],
    *,
    top: int | None = None,
    half_life: str | timedelta | None = None,
    review: bool = False,
    stale_after: str | timedelta | None = None,
    **options: Any,
) -> Board:
    """Bring a store's board up to its newest row. The options are those of `hotterms board`."""
    from hotterms.board.live import current

    if unknown := [name for name in options if name not in OPTIONS]:
        raise Error("options.unknown", name=unknown[0], known=", ".join(OPTIONS))
    given = Options.of(options | {"top": top}, RANK)
    return current(store, given, BoardSettings(half_life, review, stale_after), top).result(top)


def _open(source: Any, options: Options, cache: Cache | None = None) -> Engine:
    return LocalEngine(open_table(source, options, needed_span(options)), cache)
