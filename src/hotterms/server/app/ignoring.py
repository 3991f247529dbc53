"""What must be ignored for a row's story to leave the list.

A story whose name is ignored often returns under another of its terms. To ignore all its related terms would not
prevent that, and would hide other stories that they name, so only those under which it does return are taken.
"""

import re
from collections.abc import Callable

from hotterms.model.findings import Row

_MOST_NAMES = 30


def entries_for(term: str, rows_without: Callable[[list[str]], list[Row]]) -> list[str]:
    """`rows_without` gives the list with these entries added to `ignore`."""
    before = rows_without([])
    listed = {row.term for row in before}
    stories = {row.story for row in before if row.term == term} - {None}  # In a timeline, one has several names.
    own = [row for row in before if row.term == term or row.story in stories]
    related = {name for row in own for name in row.related}
    names = list(dict.fromkeys([term, *(row.term for row in own)]))
    while len(names) < _MOST_NAMES:
        new = [row for row in rows_without(list(map(_entry, names))) if row.term not in {*listed, *names}]
        if not (returned := [row.term for row in new if row.term in related or _mostly_holds(row.examples, term)]):
            break
        names += dict.fromkeys(returned)
    return list(map(_entry, names))


def _mostly_holds(examples: list[str], term: str) -> bool:
    return 2 * sum(term.casefold() in example.casefold() for example in examples) > len(examples)


def _entry(term: str) -> str:
    """A term such as /api/ would be taken for a pattern."""
    if not re.fullmatch("/.+/", term):
        return term
    return "/^{}$/".format(re.sub(r"[\\.+*?()|[\]{}^$]", r"\\\g<0>", term))
