"""Findings as a page: one file that works offline, a notebook's cell, or the body of the dashboard."""

import base64
import functools
import hashlib
import re
from typing import Any

import jinja2
from markupsafe import Markup

from hotterms.errors import Error
from hotterms.model.findings import ExplanationData, TimelineData
from hotterms.output import data, labels
from hotterms.output.data import Findings
from hotterms.output.report import charts, cloud, outline, quotes
from hotterms.output.report.phrases import LANGUAGES, Phrases

_HAN = re.compile("[\u3400-\u9fff]")


def to_html(findings: Findings, *, lang: str | None = None) -> str:
    """A page that needs no other file. Without `lang`, it is in the language of the terms."""
    return page("report.html", ["report.js"], **_context(findings, lang))


def to_fragment(findings: Findings, *, lang: str | None = None) -> str:
    """What the page has inside <main>."""
    return _templates().get_template("findings.html").render(_context(findings, lang))


def to_notebook(findings: Findings) -> str:
    """A table with inline styles only, so that it takes the notebook's theme and leaves it alone."""
    return _templates().get_template("notebook.html").render(_context(findings, None))


def page(template: str, scripts: list[str], **context: Any) -> str:
    """A whole page. Its content policy lets it run these scripts and no other."""
    script = "\n".join(_templates().get_template(name).render() for name in scripts)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _templates().get_template(template).render(context, script=Markup(script), digest=digest)


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(labels=labels, charts=charts, cloud=cloud, outline=outline, quotes=quotes)
    templates.filters.update(amount=labels.amount, id=id)
    return templates


def _context(findings: Findings, lang: str | None) -> dict[str, Any]:
    if lang not in (None, *LANGUAGES):
        raise Error(f"lang is {lang!r}; it must be one of {', '.join(LANGUAGES)}.")
    ranking = data.main_ranking(findings)
    rankings = findings.rankings if isinstance(findings, TimelineData) else [ranking]
    if isinstance(findings, ExplanationData):
        kind, rows = "explanation", [findings.row]
    else:
        kind = "timeline" if isinstance(findings, TimelineData) else "ranking"
        rows = [row for each in rankings for row in each.rows]
    samples = [row.term for row in rows] or [labels.columns(ranking)]
    is_chinese = sum(bool(_HAN.search(sample)) for sample in samples) * 3 >= len(samples)
    return {
        "say": Phrases(lang or ("zh" if is_chinese else "en")),
        "kind": kind,
        "findings": findings,
        "ranking": ranking,
        "rankings": rankings,
        "rows": rows,
        "whole": ranking.window._replace(start=rankings[0].window.start),
        "notes": findings.notes if isinstance(findings, TimelineData) else ranking.notes,
    }
