"""How a page's templates reach the catalogue, and in which language."""

import functools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from hotterms.errors import Error
from hotterms.model.findings import Cooled, Row, Span
from hotterms.model.messages import LANGUAGES, Message, OptionNamer, flag
from hotterms.output import labels
from hotterms.output.views import Views
from hotterms.support.han import has_han

_CALENDAR_UNITS = {1: "month", 3: "quarter", 12: "year"}


@dataclass(frozen=True)
class Phrases:
    lang: str
    name_option: OptionNamer = flag

    def __call__(self, name: str, **values: object) -> str:
        return self.note(Message(f"page.{name}", **values))

    def note(self, note: Message) -> str:
        return note.render(self.lang, self.name_option)

    def length(self, length: str) -> str:
        """From the form that the options take: 7d, month, 8 months."""
        number, unit = re.findall(r"(\d*) ?([a-z]+?)s?$", length)[0]
        return self(f"unit_{unit}", n=int(number or 1))

    def span(self, span: Span) -> str:
        """A whole month, quarter or year goes by its name."""
        start, end = span
        if all(each == datetime(each.year, each.month, 1) for each in span):
            months = 12 * (end.year - start.year) + end.month - start.month
            if months in _CALENDAR_UNITS and (start.month - 1) % months == 0:
                quarter = start.month // 3 + 1
                return self(f"one_{_CALENDAR_UNITS[months]}", year=start.year, month=start.month, quarter=quarter)
        return labels.span(span, self("to"))

    def mentions(self, row: Row) -> str:
        """A row's count and what is usual, in one plain sentence."""
        usual = labels.amount(row.expected).removesuffix(".0")
        return self("mentions_unheard_of" if usual == "0" else "mentions", n=row.count, expected=usual)

    def cooled(self, stories: Iterable[Cooled]) -> str:
        """In one line."""
        names = ((" / ".join(filter(None, [each.term, each.group])), each) for each in stories)
        return self(
            "cooled_line", stories=" · ".join(f"{name} {each.previous:,} → {each.count:,}" for name, each in names)
        )

    def letters(self, formula: str) -> list[tuple[str, str]]:
        """Each letter of a formula, with its meaning."""
        found = dict.fromkeys(re.findall(r"\b(?:[abemRC]|days|Δt)\b", formula))
        return [(letter, self(f"letter_{letter}")) for letter in found]

    def start(self, when: datetime, windows: Sequence[Span]) -> str:
        """The window that starts then: by its name if it is a month or more of the calendar, else by that time."""
        name = next((self.span(window) for window in windows if window.start == when), self("to"))
        return labels.start(when, windows) if self("to") in name else name

    def spans(self, spans: Iterable[Span]) -> list[str]:
        return _names(self, tuple(spans))


@functools.lru_cache(maxsize=4)
def _names(say: Phrases, spans: tuple[Span, ...]) -> list[str]:
    """All the charts of a list have the same periods."""
    return list(map(say.span, spans))


def phrases_for(result: Views, lang: str | None = None) -> Phrases:
    """Without `lang`, in the language of the terms."""
    if lang not in (None, *LANGUAGES):
        raise Error("options.no_choice", name="lang", value=lang, choices=", ".join(LANGUAGES))
    samples = [row.term for row in result.page_values()["rows"]] or [labels.columns(result.reading)]
    return Phrases(lang or ("zh" if sum(map(has_han, samples)) * 3 >= len(samples) else "en"))
