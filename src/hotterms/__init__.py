"""Find the terms that are surging in timestamped Chinese or English text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hotterms.errors import Error

if TYPE_CHECKING:
    from hotterms.api import compare, explain, live_board, rank, timeline, track
    from hotterms.classic import bayes_average_rank
    from hotterms.results import Board, Comparison, Explanation, Ranking, Timeline, Track
    from hotterms.store import Store

__all__ = [
    "Board",
    "Comparison",
    "Error",
    "Explanation",
    "Ranking",
    "Store",
    "Timeline",
    "Track",
    "bayes_average_rank",
    "compare",
    "explain",
    "live_board",
    "rank",
    "timeline",
    "track",
]

# Loaded on first use, so that `hotterms --help` does not wait for Polars.
_HOMES = {
    "Board": "results",
    "Comparison": "results",
    "Explanation": "results",
    "Ranking": "results",
    "Store": "store",
    "Timeline": "results",
    "Track": "results",
    "bayes_average_rank": "classic",
    "compare": "api",
    "explain": "api",
    "live_board": "api",
    "rank": "api",
    "timeline": "api",
    "track": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hotterms' has no attribute {name!r}")
    if _HOMES[name] in ("classic", "store"):
        import_module("hotterms.support.threads").refuse_fork(using=False)
    return getattr(import_module(f"hotterms.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
