"""What Prometheus is told: numbers only, with no label that a request or a row could choose."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from fastapi import APIRouter
from fastapi.responses import Response
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hotterms.errors import Error
from hotterms.server.boards import Boards

_TEXT_FORMAT = "text/plain; version=0.0.4; charset=utf-8"


class Metrics(Collector):
    def __init__(self, boards: Boards) -> None:
        self._boards, self._registry = boards, CollectorRegistry()
        own = {"namespace": "hotterms", "registry": self._registry}
        self.requests = Counter("requests", "Answers to requests that the guard let in.", ["route", "status"], **own)  # type: ignore[arg-type]
        self.seconds = Histogram("request_seconds", "How long answers took.", ["route"], **own)  # type: ignore[arg-type]
        self.posted = Counter("posted_rows", "Rows that were posted, by what became of them.", ["outcome"], **own)  # type: ignore[arg-type]
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        service, feed, board = self._boards.service, self._boards.feed(), self._boards.latest
        health, rows = feed.to_dict(), 0
        with suppress(Error):
            rows = self._boards.all_rows().reading.rows
        for name, meaning, value in (
            ("rows", "Rows in the source.", rows),
            ("newest_row_timestamp_seconds", "The time of the newest row.", feed.timestamp),
            ("feed_lag_seconds", "The age of the newest row.", health["lag_seconds"]),
            ("feed_stale", "1 if the feed is stale.", health["stale"]),
            ("board_rows", "Stories on the board at its last refresh.", len(board.rows)),
            ("board_waiting", "Stories that waited for approval then.", len(board.waiting)),
            ("cache_bytes", "About how much memory the kept history takes.", service.cache.nbytes),
        ):
            if value is not None:
                yield GaugeMetricFamily(f"hotterms_{name}", meaning, value)

    def router(self) -> APIRouter:
        routes = APIRouter()

        @routes.get("/metrics")
        def metrics() -> Response:
            """In Prometheus' text format."""
            return Response(generate_latest(self._registry), media_type=_TEXT_FORMAT)

        return routes


@dataclass(frozen=True)
class Measured:
    app: ASGIApp
    metrics: Metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, note_status)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.requests.labels(route, status).inc()
            self.metrics.seconds.labels(route).observe(time.perf_counter() - began)
