"""The dashboard, and the views that it fetches."""

from typing import Annotated, Any

from fastapi import APIRouter, Header, Query
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup

from hotterms.errors import NoData
from hotterms.model.messages import Language
from hotterms.options import METHODS, RANK, specs
from hotterms.output import report
from hotterms.output.masking import masked
from hotterms.output.report.phrases import Phrases
from hotterms.server.operations import OPERATIONS, Call
from hotterms.server.parameters import MOST_TOP, Text, query_model
from hotterms.server.service import Service
from hotterms.server.wording import dashboard_phrases, language, template_values

_CHOICES = {
    "window": ("30m", "1h", "6h", "24h", "1d", "7d", "week", "month", "quarter", "year"),
    "history": ("7d", "28d", "91d", "364d"),
    "method": METHODS,
}
_View = query_model("View", RANK, term=(Text | None, None))
View: Any = Annotated[_View, Query()]


def live_page(name: str, say: Phrases, **context: Any) -> Response:
    """The dashboard or the app, as yet without data. `names` are the parameters that it takes from its address."""
    scripts = ["report.js", "morph.js", "live.js", "choices.js", f"{name}.js"]
    context |= template_values(say) | {"choices": _CHOICES, "most_top": MOST_TOP}
    return HTMLResponse(report.page(f"{name}.html", scripts, **context), headers={"X-Frame-Options": "DENY"})


def call_of(name: str, chosen: dict[str, Any], arguments: dict[str, Any]) -> Call:
    """A page keeps its choices from one view to the next. Those that an operation does not take are left out."""
    operation = OPERATIONS[name]
    given = {option: chosen[option] for option in specs(operation.sections) if option in chosen}
    return Call(name, given, tuple(arguments[own] for own in operation.own))


def router(service: Service, *, locked: bool) -> APIRouter:
    routes = APIRouter()

    @routes.get("/", include_in_schema=False)
    def dashboard(lang: str | None = None, accept_language: Annotated[str, Header()] = "") -> Response:
        return live_page(
            "dashboard",
            dashboard_phrases(language(lang, accept_language)),
            names=list(_View.model_fields),
            locked=locked,
            defaults=service.defaults,
            has_board=service.store is not None,
        )

    @routes.get("/view/{lang}", include_in_schema=False)
    def view(lang: Language, query: View) -> Response:
        chosen = query.model_dump(exclude_none=True, exclude={"term"})
        call = call_of("explain" if query.term else "rank", chosen, {"term": query.term})
        try:
            body = service.answer(call, lang)
        except NoData as error:  # No mistake here: a new store waits for its rows.
            body = (
                Markup('<p class="empty">{}</p>').format(dashboard_phrases(lang).note(masked(error.message))).encode()
            )
        return HTMLResponse(body, headers={"Content-Security-Policy": "sandbox"})

    return routes
