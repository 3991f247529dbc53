"""Words errors for whoever asked: a program knows an option as a query parameter, a reader as a control."""

import re
from collections.abc import Mapping
from typing import Any

from starlette.responses import JSONResponse

from hotterms.model.messages import LANGUAGES, Language, Message, catalogue, flag
from hotterms.options import SPECS
from hotterms.output.masking import masked
from hotterms.output.report.phrases import Phrases

_ON_THE_DASHBOARD = ("at", "window", "history", "method", "top", "min_confidence", "tz")
_ABOUT_THE_SERVERS_FILES = (
    "files.missing",
    "files.no_match",
    "files.no_tables",
    "files.unreadable",
    "words.unreadable",
)


def language(asked: str | None, accepted: str) -> Language:
    """The first that we have, of a page's `lang` and the browser's Accept-Language. Regions don't matter."""
    tags = re.findall(r"(?:^|,)\s*([a-z]+)", f"{asked or ''},{accepted}".lower())
    return next((known for tag in tags for known in LANGUAGES if tag == known), "en")


def dashboard_phrases(lang: str) -> Phrases:
    return _phrases(lang, {option: option for option in _ON_THE_DASHBOARD} | {"term": "subject"})


def app_phrases(lang: str) -> Phrases:
    controls = {option: option for option in catalogue("controls")}
    return _phrases(lang, controls | {f"no_{option}": option for option in controls})


def _phrases(lang: str, controls: Mapping[str, str]) -> Phrases:
    """`controls` has each option's label in catalogue/controls.toml. The others are set when the server starts."""

    def name_control(option: str) -> str:
        if option in controls:
            return Message("live.control", label=Message(f"controls.{controls[option]}")).render(lang)
        return Message("live.server_option", flag=flag(option)).render(lang)

    return Phrases(lang, name_control)


def template_values(say: Phrases) -> dict[str, Any]:
    """For a live page's templates: `word` takes any key of the catalogue."""
    return {"say": say, "word": lambda key, **values: say.note(Message(key, **values))}


def page_language(path: str) -> str | None:
    """The language of the page that fetches this path; None for the API."""
    page = re.match(f"/(?:view|app)/({'|'.join(LANGUAGES)})(?:/|$)", path)
    return page[1] if page else None


def error_response(path: str, cause: Message, status: int, headers: dict[str, str] | None = None) -> JSONResponse:
    lang = page_language(path)
    if lang is None:
        return JSONResponse({"detail": cause.render("en", _name_parameter)}, status, headers)
    say = app_phrases(lang) if path.startswith("/app/") else dashboard_phrases(lang)
    return JSONResponse({"detail": say.note(masked(_for_a_reader(cause, status)))}, status, headers)


def _for_a_reader(cause: Message, status: int) -> Message:
    """Without what is meant for a programmer or for the server's operator: headers, paths, Pydantic's English."""
    if status == 401:
        return Message("live.wrong_token")
    if status == 503 or cause.key in _ABOUT_THE_SERVERS_FILES:
        return Message("live.unreadable")
    if cause.key == "server.bad_value":
        name = cause.values["name"]
        return Message("live.bad_value" if name in catalogue("controls") else "live.bad_address", name=name)
    return cause


def _name_parameter(option: str) -> str:
    negated = option.removeprefix("no_")
    return f"`{negated}=false`" if negated != option and negated in SPECS else f"`{option}`"
