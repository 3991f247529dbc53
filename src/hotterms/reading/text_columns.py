"""Which columns hold the documents, or the terms."""

from functools import partial

from hotterms.model.findings import Kind
from hotterms.reading import headers
from hotterms.reading.candidates import Columns, preferring
from hotterms.support import han

_NO_WORDS = r"(?:https?:)?//\S+|www\.\S+|\S+@\S+\.\w+|\[?\{.*|(?i:true|false)|[-+\d.,:/%万 ]+"
_CODE = r"(?=\S*\d)[!-~]+"
_UNSPACED = rf"\u3040-\u30ff{han.CHARACTERS}"
_SENTENCE = rf"(?s)(?:[^{_UNSPACED}]*[{_UNSPACED}]){{5}}.*|\S+\s+\S+\s+\S.*"
_NAME = r"(?:(?:[A-ZÀ-Þ][\w.'’-]*,?|van|von|de[lnr]?|d[aio]|la|bin) ){1,3}[A-ZÀ-Þ][\w.'’-]*"
_LABELS = 3
"""A column with no more distinct values than this holds labels, however long they are."""


def find_words(columns: Columns, reserved: list[str]) -> tuple[Kind, list[str]]:
    """Only its header can make one of the `reserved` columns the text."""
    text, term = _text_by_header(columns), next(columns.tiers(headers.TERM), [])
    if term == ["term"] and "text" in text:
        raise columns.undecided("text", text + term)
    # Beside documents, a tag or keyword only labels them.
    has_documents = text and (not term or columns.cells(text[-1]))
    if has_documents and term != ["term"]:
        return "text", text
    if len(term) > 1:
        raise columns.undecided("term", term)
    if any(columns.tiers(headers.TERM[:2])):
        return "term", term

    others = [
        header
        for header in columns.free
        if header not in (*term, *reserved) and not columns.matches(header, headers.NO_TEXT)
        if columns.cells(header) and _has_words(columns, header) and not columns.time_type(header)
    ]
    others = preferring(others, lambda header: not _holds_names(columns, header))
    prose = [header for header in others if not _holds_names(columns, header) and columns.mostly(header, _SENTENCE)]
    if term and not prose:
        return "term", term
    candidates = term + (
        [header for header in prose if len(set(columns.cells(header))) > _LABELS]
        or prose
        or [header for header in others if not columns.mostly(header, _CODE)]
        or others
        or next(columns.tiers(headers.BODY[:2]), [])
    )
    candidates = _likeliest(columns, candidates)
    if len(candidates) != 1:
        raise columns.undecided("text", candidates)
    return "text", candidates


def _text_by_header(columns: Columns) -> list[str]:
    """A title, a body, or both."""
    if ticket := _ticket(columns):
        return ticket
    bodies = list(columns.tiers(headers.BODY, partial(_has_words, columns)))
    every = [header for tier in bodies for header in tier]
    # Comments that few rows have are about the rows.
    rare = [each for each in every if columns.matches(each, headers.COMMENT) and not columns.is_filled(each, every)]
    bodies = [tier for tier in bodies if not set(tier) <= set(rare)] or bodies
    body = next((tier for tier in bodies if any(map(columns.cells, tier))), bodies[0] if bodies else [])
    if len(body) > 1:
        filled = {tuple(cells): header for header in reversed(body) if (cells := columns.cells(header))}
        body = _likeliest(columns, [header for header in body if header in filled.values()] or body)

    def goes_with_body(title: str) -> bool:
        # The title of what was commented on is repeated beside each comment, and is not theirs.
        cells = columns.cells(title)
        if columns.matches(body[0], headers.COMMENT) and 2 * len(set(cells)) <= len(cells):
            return False
        return title.rpartition(".")[0] == body[0].rpartition(".")[0] and _has_words(columns, title)

    title = next(columns.tiers(headers.TITLE, goes_with_body if body else partial(_has_words, columns)), [])
    title = _likeliest(columns, title)
    if len(body) > 1 or len(title) > 1:
        raise columns.undecided("text", title + body)
    return title + body


def _ticket(columns: Columns) -> list[str]:
    """A ticket's summary and description. Its comments were written later, and by others."""
    summary = next(columns.tiers([headers.SUMMARY], columns.cells), [])[:1]
    description = next(columns.tiers([headers.DESCRIPTION], partial(_has_words, columns)), [])[:1]
    has_other_body = any(columns.tiers(headers.BODY[:3], columns.cells))
    has_ticket_header = any(columns.matches(header, headers.TICKET) for header in columns.keys)
    is_ticket = summary and (has_ticket_header or (description and not has_other_body))
    return summary + description if is_ticket and "text" not in columns.free else []


def _likeliest(columns: Columns, candidates: list[str]) -> list[str]:
    """A reply, a column of names or a mostly blank one gives way to another."""
    candidates = preferring(candidates, lambda header: not columns.matches(header, headers.REPLY))
    candidates = preferring(candidates, lambda header: not _holds_names(columns, header))
    return preferring(candidates, lambda header: columns.is_filled(header, candidates))


def _holds_names(columns: Columns, header: str) -> bool:
    return columns.matches(header, headers.PERSON) or columns.mostly(header, _NAME)


def _has_words(columns: Columns, header: str) -> bool:
    return header == "text" or not columns.mostly(header, _NO_WORDS)
