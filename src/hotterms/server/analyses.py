"""The routes that answer with a result as JSON."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from hotterms.options import COMPARE, EXPLAIN, RANK, TIMELINE, TRACK
from hotterms.server.operations import Call
from hotterms.server.parameters import MOST_ENTRIES, Text, query_model
from hotterms.server.service import Service

_TERM = (Text, Field(description="The term to explain.", min_length=1))
_TERMS = (list[Text], Field(description="The terms to follow, parted by commas or repeated.", max_length=MOST_ENTRIES))

Rank: Any = Annotated[query_model("Rank", RANK), Query()]
Timeline: Any = Annotated[query_model("Timeline", TIMELINE), Query()]
Explain: Any = Annotated[query_model("Explain", EXPLAIN, term=_TERM), Query()]
Track: Any = Annotated[query_model("Track", TRACK, terms=_TERMS), Query()]
Compare: Any = Annotated[query_model("Compare", COMPARE), Query()]


def router(service: Service) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/rank")
    def rank(query: Rank) -> Response:
        """The terms that are surging in one window."""
        return Response(service.answer(Call.of("rank", query)), media_type="application/json")

    @routes.get("/api/timeline")
    def timeline(query: Timeline) -> Response:
        """The list of every window from start to end."""
        return Response(service.answer(Call.of("timeline", query)), media_type="application/json")

    @routes.get("/api/explain")
    def explain(query: Explain) -> Response:
        """One term's counts and score, and why it is or is not listed."""
        return Response(service.answer(Call.of("explain", query)), media_type="application/json")

    @routes.get("/api/track")
    def track(query: Track) -> Response:
        """Named terms in every window, and when each took off, peaked and faded."""
        return Response(service.answer(Call.of("track", query)), media_type="application/json")

    @routes.get("/api/compare")
    def compare(query: Compare) -> Response:
        """What one side of the rows says more than the other, in both directions."""
        return Response(service.answer(Call.of("compare", query)), media_type="application/json")

    return routes
