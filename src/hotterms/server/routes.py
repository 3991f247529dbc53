"""Puts the routes together, and turns errors into answers."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, Header, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response

from hotterms.errors import Error, NoData
from hotterms.model.messages import Message
from hotterms.options import READ
from hotterms.output import data
from hotterms.server import analyses, board_page, boards, pages
from hotterms.server.metrics import Measured, Metrics
from hotterms.server.parameters import LONGEST_VALUE, NeedsStore, Text, TooLarge, body_of, query_model, rows_of
from hotterms.server.posts import Posts
from hotterms.server.service import Service
from hotterms.server.wording import error_response
from hotterms.store import KeyReused, StoreError

_ROWS = {"application/json": {"schema": {"type": "array", "items": {"type": "object"}}}}
_STATUS = {NoData: 404, NeedsStore: 405, KeyReused: 409, TooLarge: 413, StoreError: 503}
Add: Any = Annotated[query_model("Add", READ), Query()]


def bare_app(lifespan: Any = None, health: Callable[[], dict[str, Any]] = dict) -> FastAPI:
    """What every server has: errors as answers, and /healthz."""
    # FastAPI's own pages of docs load their scripts from a CDN.
    app = FastAPI(title="hotterms", version=version("hotterms"), docs_url=None, redoc_url=None, lifespan=lifespan)
    app.exception_handler(Error)(_mistake)
    app.exception_handler(RequestValidationError)(_bad_parameter)
    checker = ThreadPoolExecutor(1)  # Waiting requests may fill the other pools.

    @app.get("/healthz")
    async def healthz() -> dict[str, Any]:
        """Answers as long as the server runs, and needs no token."""
        return {"status": "ok", **await asyncio.wrap_future(checker.submit(health))}

    return app


def create_app(service: Service, *, locked: bool) -> FastAPI:
    posts, kept = Posts(), boards.Boards(service)
    metrics = Metrics(kept)
    app = bare_app(posts.lifespan, lambda: kept.feed().to_dict())
    app.add_middleware(Measured, metrics=metrics)
    app.include_router(metrics.router())
    app.include_router(boards.router(kept, posts))
    app.include_router(board_page.router(kept, posts, locked=locked))
    app.include_router(analyses.router(service))
    app.include_router(pages.router(service, locked=locked))

    @app.post(
        "/api/documents", response_model=None, openapi_extra={"requestBody": {"required": True, "content": _ROWS}}
    )
    async def documents(
        request: Request, query: Add, idempotency_key: Annotated[Text | None, Header()] = None
    ) -> dict[str, Any] | Response:
        """Add rows to the store. They are durable once this answers."""
        if service.store is None:
            raise NeedsStore("server.no_store")
        body = await body_of(request)
        given = query.model_dump(exclude_none=True)
        added = await posts.finish(lambda: service.add(rows_of(body), given, idempotency_key))
        for outcome in ("added", "already_there", "skipped"):
            metrics.posted.labels(outcome).inc(getattr(added, outcome))
        return asdict(added) | {"notes": data.notes(added.notes)}

    return app


async def _mistake(request: Request, error: Error) -> Response:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)
    return error_response(request.url.path, error.message, status, {"Allow": ""} if status == 405 else None)


async def _bad_parameter(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    name = str(first["loc"][1])
    if first["type"] == "extra_forbidden":
        cause = Message("server.unknown_parameter", name=name)
    elif first["type"] == "string_too_long":
        cause = Message("server.long_value", name=name, limit=LONGEST_VALUE)
    else:
        cause = Message("server.bad_value", name=name, cause=first["msg"])
    return error_response(request.url.path, cause, 422)
