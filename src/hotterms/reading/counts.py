"""Which column says how many rows a row stands for, where its header is not plainly a count's."""

from hotterms.errors import Error
from hotterms.model.messages import Note
from hotterms.reading import headers
from hotterms.reading.raw import RawTable, Roles
from hotterms.reading.samples import Sample

_WHOLE = r"[0-9]+(?:[,\s][0-9]{3})*(?:\.0+)?|[0-9](?:\.[0-9]+)?[Ee]\+?[0-9]+|[0-9]{1,3}(?:\.[0-9]{3}){2,}"
_WHOLE_HOUR = r"[^:]*\d\d?:00(?::00(?:\.0+)?)?(?:\D.*)?|20\d{8}"


def find_count(table: RawTable, sample: Sample, roles: Roles, free: list[str]) -> str | None:
    """A console's report has one row for each day and term, and its numbers are the only sign of a surge.

    The same headers mean something else in a log of single searches, and beside documents they are like likes.
    """
    numbers = [header for header in free if sample.mostly(header, _WHOLE) and sample.time_type(header) != "date"]
    numbers = [header for header in numbers if not headers.matches(header, headers.NO_COUNT)]
    is_of_terms = roles.kind == "term" or headers.matches(roles.words[-1], headers.QUERY)
    time = roles.time[-1]
    is_report = is_of_terms and (sample.is_date(time) or sample.mostly(time, _WHOLE_HOUR))
    for pattern in (headers.EVENTS, *(headers.MEASURES if is_report else ())):
        found = [header for header in numbers if headers.matches(header, pattern)]
        if len(found) > 1:
            raise Error("columns.several_counts", source=table.name, candidates=found)
        if found:
            if others := [header for header in numbers if header not in found and is_of_terms]:
                table.notes["count"] = Note("columns.other_counts", header=found[0], others=others)
            return found[0]
    if unused := numbers if is_report else [each for each in numbers if is_of_terms and _is_measure(each)]:
        table.notes["count"] = Note("columns.unused_counts", others=unused)
    return None


def _is_measure(header: str) -> bool:
    return headers.matches(header, "|".join(headers.MEASURES))
