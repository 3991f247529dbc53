"""What the page shows for the choices in its address: the files as they were read, and a result or a question."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.output import report
from hotterms.output.masking import masked
from hotterms.output.report.phrases import Phrases
from hotterms.output.views import Views
from hotterms.reading.words import quoted, split_terms
from hotterms.server.app.workspace import Workspace
from hotterms.server.operations import OPERATIONS, Call
from hotterms.server.pages import call_of
from hotterms.server.wording import template_values
from hotterms.tables.table import Table

_NEEDS = {"explain": "subject", "track": "terms", "compare": "this"}
"""What a view can't do without."""
_MOST_SUGGESTIONS = 30


@dataclass
class Found:
    """As much as is known of the files. An error leaves the rest unknown."""

    sample: pl.DataFrame = field(default_factory=pl.DataFrame)
    table: Table | None = None

    def columns(self, role: str) -> list[str]:
        chosen = self.table.reading.columns.get(role, []) if self.table else []
        return [chosen] if isinstance(chosen, str) else chosen

    def suggestions(self, header: str) -> list[str]:
        """Values for a condition, where the column seems to hold categories."""
        values = self.sample[header].drop_nulls().str.strip_chars().unique().sort()
        return values.to_list() if len(values) <= _MOST_SUGGESTIONS else []


def call_for(view: str, chosen: dict[str, Any]) -> Call:
    """Here `term` is always the column, and the term to explain is `subject`."""
    terms = list(map(quoted, split_terms(chosen.get("terms", ""), "[,，、]")))
    return call_of(view, chosen, {"term": chosen.get("subject"), "terms": terms})


def answer(workspace: Workspace, view: str, chosen: dict[str, Any], say: Phrases) -> dict[str, Any]:
    found, result, question = Found(), None, None
    is_ready = view not in _NEEDS or bool(chosen.get(_NEEDS[view]))
    try:
        found.sample = workspace.sample(chosen)
        call = call_for(view if is_ready else "rank", chosen)
        found.table = workspace.table(workspace.options(call))
        result = workspace.result(call) if is_ready else None
    except Error as error:
        question = _as_question(error.message)
    asked = _options_in(question) if question else []
    setup = report.page(
        "app.setup.html",
        [],
        **template_values(say),
        workspace=workspace,
        defaults=workspace.defaults,
        found=found,
        chosen=chosen,
        question=question,
        asked=asked,
        has_sides="sides" in OPERATIONS[view].sections,
        hint=None if is_ready else Message(f"app.needs_{_NEEDS[view]}"),
    )
    return {"setup": setup, "asked": asked} | (_shown(result, say) if result else {})


def _shown(result: Views, say: Phrases) -> dict[str, Any]:
    """A result, the lengths that were chosen for it, and what masked terms stand for, so that a click finds them."""
    values = result.page_values()
    ranking, rows = values.get("ranking"), zip(masked(result).page_values()["rows"], values["rows"], strict=True)
    return {
        "result": report.to_fragment(result, say),
        "lengths": {name: say.length(getattr(ranking.settings, name)) for name in ("window", "history") if ranking},
        "unmasked": {shown.term: row.term for shown, row in rows if shown.term != row.term},
    }


def _as_question(cause: Message) -> Message:
    """Some errors are worded for a command or a request, or name no control."""
    values = cause.values
    match cause.key:
        case "databases.several_tables":
            return Message("app.several_tables", source=values["source"], name="table")
        case "files.no_sheet":
            return Message("app.no_sheet", source=values["source"], sheet=values["sheet"])
        case "server.long_timeline":
            return Message("app.long_timeline", count=values["count"])
    return masked(cause)


def _options_in(question: Message) -> list[str]:
    """Those that it names as its remedy."""
    named: dict[str, str] = {}
    question.render("en", lambda option: named.setdefault(option.removeprefix("no_"), ""))
    return list(named)
