"""Words errors for whoever asked: a program knows an option as a query parameter, a reader as a control."""

import re

from starlette.responses import JSONResponse

from hotterms.model.messages import LANGUAGES, Message, flag
from hotterms.options import SPECS
from hotterms.output.masking import masked
from hotterms.output.report.phrases import Phrases

_CONTROLS = {"at": "day", "window": "window", "history": "history", "method": "method", "term": "explain"}
"""The dashboard's control for each option that has one, by its label in catalogue/page.toml."""


def dashboard_phrases(lang: str) -> Phrases:
    def name_control(option: str) -> str:
        if option in _CONTROLS:
            return Message("page.control", label=Message(f"page.{_CONTROLS[option]}")).render(lang)
        return Message("page.server_option", flag=flag(option)).render(lang)

    return Phrases(lang, name_control)


def page_language(path: str) -> str | None:
    """The language of the dashboard that fetches this path; None for the API."""
    view = re.fullmatch(f"/view/({'|'.join(LANGUAGES)})", path)
    return view[1] if view else None


def error_response(path: str, cause: Message, status: int, headers: dict[str, str] | None = None) -> JSONResponse:
    lang = page_language(path)
    detail = dashboard_phrases(lang).note(masked(cause)) if lang else cause.render("en", _name_parameter)
    return JSONResponse({"detail": detail}, status, headers)


def _name_parameter(option: str) -> str:
    negated = option.removeprefix("no_")
    return f"`{negated}=false`" if negated != option and negated in SPECS else f"`{option}`"
