"""The routes that answer with a result as JSON."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from hotterms.options import EXPLAIN, RANK, TIMELINE
from hotterms.server.operations import Call
from hotterms.server.parameters import Text, query_model
from hotterms.server.service import Service

_TERM = (Text, Field(description="The term to explain.", min_length=1))

Rank: Any = Annotated[query_model("Rank", RANK), Query()]
Timeline: Any = Annotated[query_model("Timeline", TIMELINE), Query()]
Explain: Any = Annotated[query_model("Explain", EXPLAIN, term=_TERM), Query()]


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

    return routes
