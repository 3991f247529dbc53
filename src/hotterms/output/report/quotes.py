"""Users' documents as a page quotes them: cut to the part that matters, highlighted."""

import itertools
import re
import unicodedata

from markupsafe import Markup

from hotterms.text.kernels import characters

_JOINERS = r"\s\-·"


class _Folds(dict[int, int]):
    """The ranking's own folding, as a table for `str.translate`: one character to one, so offsets hold."""

    def __missing__(self, code: int) -> int:
        table = characters.table()
        self[code] = (code < len(table) and int(table[code]) % (1 << characters.KIND_SHIFT)) or code
        return self[code]


_FOLDS = _Folds()


def quote(text: str, term: str = "", *, room: int = 210) -> Markup:
    """About `room` columns of the text, around the term's first mention, with the term marked."""
    matches = re.finditer(_pattern(term), text.translate(_FOLDS)) if term else ()
    spans = [match.span() for match in itertools.islice(matches, room)]
    start, stop = spans[0] if spans else (0, 0)
    if _reach(text[:room], room) == len(text):
        start = 0
    else:
        start -= _reach(text[max(0, start - room) : start][::-1], room // 3)
    stop = max(stop, start + _reach(text[start : start + room], room))

    parts, done = ["…" if start else ""], start
    for begin, end in spans:
        if begin < stop:
            parts += [text[done:begin], Markup("<mark>{}</mark>").format(text[begin:end])]
            done = end
    return Markup().join(
        [*parts, text[done:stop] if max(done, stop) == len(text) else text[done:stop].rstrip("…") + "…"]
    )


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _pattern(term: str) -> str:
    """The term however it is spaced. A Latin word matches whole, as a singular or a plural."""
    folded = term.translate(_FOLDS)
    pieces = re.findall(rf"[a-z0-9]+|[^{_JOINERS}]", folded) or [folded]
    before = "(?<![a-z0-9])" if re.match("[a-z0-9]", pieces[0]) else ""
    pieces = [piece.removesuffix("s") if len(piece) > 3 else piece for piece in pieces]
    after = "(?![a-z0-9])" if re.match("[a-z0-9]", pieces[-1]) else ""
    return (
        before
        + f"[{_JOINERS}]*".join(
            re.escape(piece) + "(?:e?s)?" * (piece.isascii() and piece.isalpha()) for piece in pieces
        )
        + after
    )


def _reach(text: str, columns: int) -> int:
    """How many characters fit, without ending inside a Latin word. A Chinese character takes two columns."""
    for index, character in enumerate(text):
        columns -= 1 + is_wide(character)
        if columns <= 0:
            return len(re.sub(" ?[A-Za-z0-9]{0,20}$", "", text[:index]))
    return len(text)
