"""How a page's templates reach the catalogue."""

import re
from dataclasses import dataclass

from hotterms.model.findings import Span
from hotterms.model.messages import Message, OptionNamer, flag
from hotterms.output import labels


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
        return labels.span(span, self("to"))
