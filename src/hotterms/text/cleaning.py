"""Takes out of each document what its author did not write, or did not write as prose.

These rules need only the document. What a whole period shows to be boilerplate is found in `kernels/boilerplate.py`.
"""

import functools

import numpy as np
import polars as pl

from hotterms.support.arrays import Flags
from hotterms.text import languages
from hotterms.text.kernels import boilerplate
from hotterms.text.kernels.symbols import Symbols, fold_terms

_INDENT, _END = r"[ \t\x{3000}]*", r"[ \t]*$"
_REPLY_HEADER, _SIGN_OFF = languages.pattern("reply_headers"), languages.pattern("sign_offs")

_BLOCKS = (
    # Code and logs, a template's instructions, and the details that a bug reporter's program folds away.
    r"```(?s:.*?)(?:```|\z)",
    r"<!--(?s:.*?)-->",
    r"<(?:details|blockquote|pre|style|script)[ >](?s:.*?)</(?:details|blockquote|pre|style|script)>",
    # A quoted line, with the header that introduces it. The answer may stand below it.
    rf"(?:^{_INDENT}{_REPLY_HEADER}\s*)?^{_INDENT}(?:>|&gt;)(?:[ >].*|[^_<.\n].*|$)",
    # Without such marks, all below a reply's header is the earlier mail; and all below a sign-off is the signature.
    rf"\n{_INDENT}(?:{_REPLY_HEADER}|{_SIGN_OFF}|--){_END}(?:\n[ \t]*(?:>|&gt;).*)?(?s:.*)",
    # The frames of a stack trace, but not its error.
    r"^[ \t]*File \x22.+\x22, line [0-9].*(?:\n {4}.*)?",
    r"^Traceback \(most recent call last\).*",
    r"\n[ \t]*at [^ \n]*[./][^ \n]*(?: ?\(.*\))?$",
    r"\n.*\.[a-z][a-z]?[a-z]?[a-z]?:[0-9].*",
    # A table's rows, a checklist, a picture and git's trailers.
    r"^[ \t]*\|.*\|" + _END,
    r"^[ \t]*[-*] \[[ x]\].*",
    r"!\[[^\]\n]*\]\([^)\n]*\)",
    r"^[a-z]+(?:-[a-z]+)*-by: .*",
)
_BLOCK = "(?im)" + "|".join(_BLOCKS)
_ERROR_LINE = r"\s*\n([A-Za-z_.]*(?:Error|Exception)(?::|(?m:$)))"
"""It is joined to the line above. Many people paste the same one, and as a line it would pass for a template's."""
_LONGEST_NAME = 12
"""In symbols."""


def cleaned(texts: pl.Series) -> pl.Series:
    """A line break stands in for each part that goes."""
    long = texts.str.contains("\n", literal=True).arg_true()
    if not len(long):
        return texts
    lines = texts.gather(long)
    if not (marked := lines.str.contains(f"\r|(?:{_BLOCK})|{_ERROR_LINE}")).any():
        return texts
    lines = lines.filter(marked).str.replace_all("\r", "", literal=True).str.replace_all(_BLOCK, "\n")
    return texts.clone().scatter(long.filter(marked), lines.str.replace_all(_ERROR_LINE, "! ${1}"))


def blank_notices(symbols: Symbols) -> None:
    """Turn the documents that a chat program wrote into breaks, in place."""
    values, bounds, sizes = symbols.values, symbols.bounds, symbols.sizes
    notices, ends_notice = _notices()
    last = values[bounds[1:] - 2] if len(values) > 1 else values
    suspects = np.flatnonzero(ends_notice[last & len(ends_notice) - 1])
    for phrase, room in notices if len(suspects) else ():
        rows = suspects[last[suspects] == phrase[-1]]
        rows = rows[(sizes[rows] >= len(phrase)) & (sizes[rows] <= len(phrase) + room)]
        for back in range(2, len(phrase) + 1 if len(rows) else 0):
            rows = rows[values[bounds[rows + 1] - 1 - back] == phrase[-back]]
        if len(rows):
            boilerplate.blank_ranges(symbols, rows, bounds[rows], bounds[rows + 1])


@functools.cache
def _notices() -> tuple[list[tuple[tuple[int, ...], int]], Flags]:
    """Each with the symbols that may come before it; and a filter that passes their last symbols."""
    written = languages.notices()
    phrases = fold_terms(notice.removeprefix("* ") for notice in written)
    ends_notice = np.zeros(1 << 16, bool)
    ends_notice[[phrase[-1] % len(ends_notice) for phrase in phrases]] = True
    return [
        (phrase, _LONGEST_NAME * notice.startswith("*")) for phrase, notice in zip(phrases, written, strict=True)
    ], ends_notice
