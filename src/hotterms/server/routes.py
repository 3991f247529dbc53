"""The routes: the JSON API, and the dashboard with the views that it fetches."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import FastAPI, Header, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup
from pydantic import Field
from starlette.requests import ClientDisconnect

from hotterms.errors import Error, NoData
from hotterms.model.messages import Language, Message
from hotterms.options import EXPLAIN, METHODS, RANK, READ, TIMELINE
from hotterms.output import data, report
from hotterms.server.parameters import LARGEST_BODY, LONGEST_VALUE, Text, TooLarge, query_model, rows_of
from hotterms.server.posts import Posts
from hotterms.server.service import Call, Service
from hotterms.server.wording import dashboard_phrases, error_response
from hotterms.store import KeyReused, StoreError

_TERM = (Text, Field(description="The term to explain.", min_length=1))
_ROWS = {"application/json": {"schema": {"type": "array", "items": {"type": "object"}}}}
_STATUS = {NoData: 404, KeyReused: 409, TooLarge: 413, StoreError: 503}
_CHOICES = {"window": ("30m", "1h", "6h", "1d", "7d"), "history": ("7d", "28d", "91d", "364d"), "method": METHODS}

Rank: Any = Annotated[query_model("Rank", RANK), Query()]
Timeline: Any = Annotated[query_model("Timeline", TIMELINE), Query()]
Explain: Any = Annotated[query_model("Explain", EXPLAIN, term=_TERM), Query()]
Add: Any = Annotated[query_model("Add", READ), Query()]
View: Any = Annotated[query_model("View", RANK, term=(Text | None, None)), Query()]


def create_app(service: Service, *, locked: bool) -> FastAPI:
    posts = Posts()
    # FastAPI's own pages of docs load their scripts from a CDN.
    app = FastAPI(title="hotterms", version=version("hotterms"), docs_url=None, redoc_url=None, lifespan=posts.lifespan)
    app.exception_handler(Error)(_mistake)
    app.exception_handler(RequestValidationError)(_bad_parameter)

    @app.get("/api/rank")
    def rank(query: Rank) -> Response:
        """The terms that are surging in one window."""
        return Response(service.answer(Call.of("rank", query)), media_type="application/json")

    @app.get("/api/timeline")
    def timeline(query: Timeline) -> Response:
        """The list of every window from start to end."""
        return Response(service.answer(Call.of("timeline", query)), media_type="application/json")

    @app.get("/api/explain")
    def explain(query: Explain) -> Response:
        """One term's counts and score, and why it is or is not listed."""
        return Response(service.answer(Call.of("explain", query)), media_type="application/json")

    @app.post(
        "/api/documents", response_model=None, openapi_extra={"requestBody": {"required": True, "content": _ROWS}}
    )
    async def documents(
        request: Request, query: Add, idempotency_key: Annotated[Text | None, Header()] = None
    ) -> dict[str, Any] | Response:
        """Add rows to the store. They are durable once this answers."""
        if service.store is None:
            return error_response(request.url.path, Message("server.no_store"), 405, {"Allow": ""})
        body = await _body(request)
        given = query.model_dump(exclude_none=True)
        added = await posts.finish(lambda: service.add(rows_of(body), given, idempotency_key))
        return asdict(added) | {"notes": data.notes(added.notes)}

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        """Answers as long as the server runs, and needs no token."""
        return {"status": "ok"}

    @app.get("/", include_in_schema=False)
    def dashboard(lang: Language | None = None, accept_language: Annotated[str, Header()] = "") -> Response:
        page = report.page(
            "dashboard.html",
            ["report.js", "dashboard.js"],
            say=dashboard_phrases(lang or ("zh" if accept_language.startswith("zh") else "en")),
            locked=locked,
            defaults=service.defaults,
            choices=_CHOICES,
        )
        return HTMLResponse(page, headers={"X-Frame-Options": "DENY"})

    @app.get("/view/{lang}", include_in_schema=False)
    def view(lang: Language, query: View) -> Response:
        try:
            body = service.answer(Call.of("explain" if query.term else "rank", query), lang)
        except NoData as error:  # No mistake here: a new store waits for its rows.
            body = Markup('<p class="empty">{}</p>').format(dashboard_phrases(lang).note(error.message)).encode()
        return HTMLResponse(body, headers={"Content-Security-Policy": "sandbox"})

    return app


async def _body(request: Request) -> bytes:
    too_large = TooLarge("server.large_body", mebibytes=LARGEST_BODY // 2**20)
    if int(request.headers.get("content-length", 0)) > LARGEST_BODY:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise too_large
    except ClientDisconnect:
        raise Error("server.cut_off") from None
    return bytes(body)


async def _mistake(request: Request, error: Error) -> Response:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)
    return error_response(request.url.path, error.message, status)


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
