"""The dashboard, and the views that it fetches."""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Query
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup

from hotterms.errors import NoData
from hotterms.model.messages import Language
from hotterms.options import METHODS, RANK
from hotterms.output import report
from hotterms.server.operations import Call
from hotterms.server.parameters import Text, query_model
from hotterms.server.service import Service
from hotterms.server.wording import dashboard_phrases

_CHOICES = {"window": ("30m", "1h", "6h", "1d", "7d"), "history": ("7d", "28d", "91d", "364d"), "method": METHODS}

View: Any = Annotated[query_model("View", RANK, term=(Text | None, None)), Query()]


def router(service: Service, *, locked: bool) -> APIRouter:
    routes = APIRouter()

    @routes.get("/", include_in_schema=False)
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

    @routes.get("/view/{lang}", include_in_schema=False)
    def view(lang: Language, query: View) -> Response:
        try:
            body = service.answer(Call.of("explain" if query.term else "rank", query), lang)
        except NoData as error:  # No mistake here: a new store waits for its rows.
            body = Markup('<p class="empty">{}</p>').format(dashboard_phrases(lang).note(error.message)).encode()
        return HTMLResponse(body, headers={"Content-Security-Policy": "sandbox"})

    return routes
