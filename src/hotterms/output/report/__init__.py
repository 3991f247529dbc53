"""A result as a page: one file that works offline, a notebook's cell, or the body of the dashboard."""

import base64
import functools
import hashlib
from typing import Any

import jinja2
from markupsafe import Markup

from hotterms.output import labels
from hotterms.output.masking import masked
from hotterms.output.report import charts, cloud, outline, quotes
from hotterms.output.report.phrases import Phrases, phrases_for
from hotterms.output.views import Views


def to_html(result: Views, *, lang: str | None = None) -> str:
    """A page that needs no other file. Without `lang`, it is in the language of the terms."""
    return page("report.html", ["report.js"], **_context(result, phrases_for(result, lang)))


def to_fragment(result: Views, say: Phrases) -> str:
    """What the page has inside <main>."""
    return _templates().get_template("findings.html").render(_context(result, say))


def to_notebook(result: Views) -> str:
    """A table with inline styles only, so that it takes the notebook's theme and leaves it alone."""
    return _templates().get_template("notebook.html").render(_context(result, phrases_for(result)))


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
    templates.globals.update(enumerate=enumerate, zip=zip)
    templates.filters.update(amount=labels.amount, figure=charts.figure, id=id)
    return templates


def _context(result: Views, say: Phrases) -> dict[str, Any]:
    result = masked(result, result.reading.files)
    own: dict[str, Any] = {"title": None, "merged": None} | result.page_values()
    return own | {"say": say, "kind": result.kind, "result": result, "notes": result.notes}
