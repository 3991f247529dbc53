"""The app's page, and what it calls. No request names a path, a database or a query."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal, get_args

from fastapi import FastAPI, Header, Query, Request
from fastapi.responses import Response, StreamingResponse
from pydantic import BaseModel, Field

from hotterms.model.findings import Row
from hotterms.model.messages import Language
from hotterms.options import Options, Section, specs
from hotterms.output import files
from hotterms.reading.words import Words
from hotterms.server.app import ignoring, streaming, views, words
from hotterms.server.app.uploads import LARGEST, Uploads, too_large
from hotterms.server.app.workspace import Workspace
from hotterms.server.operations import OPERATIONS
from hotterms.server.pages import live_page
from hotterms.server.parameters import MOST_ENTRIES, Text, body_of, chunks_of, query_model
from hotterms.server.routes import bare_app
from hotterms.server.wording import app_phrases, language

_OWN_CONTROLS = {"term": "subject"}
_Choices = query_model(
    "Choices",
    [section for section in get_args(Section) if section != "words"],
    file=(list[Text], Field(min_length=1, max_length=MOST_ENTRIES)),
    view=(Literal[tuple(OPERATIONS)], "rank"),
    table=(Text | None, None),
    subject=(Text | None, None),
    terms=(Text | None, None),
)
Choices: Any = Annotated[_Choices, Query()]


def create_app(defaults: dict[str, Any], *, locked: bool, is_stopping: Callable[[], bool]) -> FastAPI:
    defaults = {name: value for name, value in defaults.items() if value is not None}
    Words.of(Options(**defaults))  # Finds a mistake in the defaults before any request does.
    app, uploads = bare_app(streaming.listening), Uploads(defaults)

    def choices_of(query: BaseModel, body: bytes) -> tuple[Workspace, dict[str, Any]]:
        chosen: dict[str, Any] = query.model_dump(exclude_none=True) | words.lists_in(body)
        workspace = uploads.workspace(tuple(chosen["file"]))
        return workspace, chosen | workspace.query_for(chosen.get("table"))

    @app.get("/", include_in_schema=False)
    def page(lang: str | None = None, accept_language: Annotated[str, Header()] = "") -> Response:
        return live_page(
            "app",
            app_phrases(language(lang, accept_language)),
            names=list(_Choices.model_fields),
            locked=locked,
            defaults=defaults,
            views={
                name: [*specs(operation.sections), *(_OWN_CONTROLS.get(own, own) for own in operation.own)]
                for name, operation in OPERATIONS.items()
            },
            largest=LARGEST,
            most_files=MOST_ENTRIES,
        )

    @app.post("/app/{lang}/admission", include_in_schema=False)
    async def admission(lang: Language) -> None:
        """The guard has let it through, so the page knows that its token is right before it sends a file."""

    @app.post("/app/{lang}/files", include_in_schema=False)
    async def upload(request: Request, lang: Language, name: Text) -> str:
        return await uploads.add(name, chunks_of(request, LARGEST, too_large()))

    @app.post("/app/{lang}/view", include_in_schema=False)
    async def view(request: Request, lang: Language, query: Choices) -> Response:
        workspace, chosen = await asyncio.to_thread(choices_of, query, await body_of(request))
        say = app_phrases(lang)
        lines = streaming.with_progress(partial(views.answer, workspace, query.view, chosen, say), say, is_stopping)
        return StreamingResponse(lines, media_type="application/jsonl")

    @app.post("/app/{lang}/save/{ending}", include_in_schema=False)
    async def save(
        request: Request, lang: Language, ending: Literal["html", "xlsx", "csv"], query: Choices
    ) -> Response:
        def content(body: bytes) -> bytes:
            workspace, chosen = choices_of(query, body)
            return files.content(workspace.result(views.call_for(query.view, chosen)), f".{ending}", lang)

        return Response(await asyncio.to_thread(content, await body_of(request)), media_type="application/octet-stream")

    @app.post("/app/{lang}/story", include_in_schema=False)
    async def story(request: Request, lang: Language, query: Choices) -> list[str]:
        """The entries that take the story of the row `subject` off the view."""
        workspace, chosen = await asyncio.to_thread(choices_of, query, await body_of(request))

        def rows_without(entries: list[str]) -> list[Row]:
            ignore = {"ignore": [*chosen.get("ignore", ()), *entries]} if entries else {}
            result = workspace.result(views.call_for(query.view, chosen | ignore))
            return [row for row in result.page_values()["rows"] if isinstance(row, Row)]

        return await asyncio.to_thread(ignoring.entries_for, query.subject or "", rows_without)

    @app.post("/app/{lang}/words/{name}", include_in_schema=False)
    async def word_list(request: Request, lang: Language, name: words.ListName) -> list[str]:
        return await asyncio.to_thread(words.entries_in, name, await body_of(request))

    return app
