"""The calls that a server answers."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from pydantic import BaseModel

from hotterms.errors import Error
from hotterms.options import COMPARE, EXPLAIN, RANK, TIMELINE, TRACK, Options, Section
from hotterms.output.views import Views
from hotterms.pipeline import comparing, explaining, ranking, timelines, tracks
from hotterms.pipeline.engines import Engine
from hotterms.reading.words import split_terms
from hotterms.results import Comparison, Explanation, Ranking, Timeline, Track
from hotterms.server.parameters import MOST_PERIODS, MOST_WINDOWS
from hotterms.tables.windows import plan_timeline


def _timeline(engine: Engine, options: Options) -> Timeline:
    plans = plan_timeline(engine.calendar, options)
    if len(plans) > MOST_WINDOWS or len(plans) * len(plans[-1].periods) > MOST_PERIODS:
        raise Error("server.long_timeline", windows=MOST_WINDOWS, periods=MOST_PERIODS, count=len(plans))
    return Timeline.of(timelines.timeline(engine, options))


def _track(engine: Engine, options: Options, terms: list[str]) -> Track:
    names = [name for line in terms or () for name in split_terms(line, "[,，]")]
    return Track.of(tracks.track(engine, names, options))


def _compare(engine: Engine, options: Options) -> Comparison:
    return Comparison.of(comparing.compare(engine, comparing.check(options)))


class Operation(NamedTuple):
    sections: Collection[Section]
    run: Callable[..., Views]
    """Takes the engine, the options and then the route's `own` parameters."""
    own: tuple[str, ...] = ()


OPERATIONS = {
    "rank": Operation(RANK, lambda engine, options: Ranking.of(ranking.rank(engine, options))),
    "timeline": Operation(TIMELINE, _timeline),
    "explain": Operation(
        EXPLAIN, lambda engine, options, term: Explanation.of(explaining.explain(engine, term, options)), ("term",)
    ),
    "track": Operation(TRACK, _track, ("terms",)),
    "compare": Operation(COMPARE, _compare),
}


class Call(NamedTuple):
    operation: str
    given: dict[str, Any]
    """The request's options."""
    arguments: tuple[Any, ...] = ()

    @classmethod
    def of(cls, operation: str, query: BaseModel) -> "Call":
        given = query.model_dump(exclude_none=True)
        return cls(operation, given, tuple(given.pop(name, None) for name in OPERATIONS[operation].own))
