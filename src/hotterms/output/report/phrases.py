"""How a page's templates reach the catalogue."""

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
        return self(f"unit_{length[-1]}", n=int(length[:-1]))

    def span(self, span: Span) -> str:
        return labels.span(span, self("to"))
