"""What the terminal, the files, the pages and the server need of a result. None of them asks for its type."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol

import polars as pl

from hotterms.model.findings import Copies, Reading
from hotterms.model.messages import Message, Note

if TYPE_CHECKING:
    from hotterms.output.screen import Screen


class Views(Protocol):
    @property
    def kind(self) -> str:
        """Names its title in catalogue/page.toml, and its templates: KIND.html, KIND.notebook.html, any KIND.css."""

    @property
    def reading(self) -> Reading: ...

    @property
    def notes(self) -> list[Note]: ...

    @property
    def copies(self) -> list[Copies]: ...

    def to_dict(self) -> dict[str, Any]: ...

    def to_polars(self) -> pl.DataFrame: ...

    def terminal_heading(self) -> Message:
        """One line on what was used."""

    def terminal_lines(self, screen: "Screen") -> Iterator[str]: ...

    def page_values(self) -> dict[str, Any]:
        """What its own templates read, and what every page does.

        Those are `whole` (the span covered), `rows` (each with a `term`; they choose the language) and `guide` (the
        keys of each figure's name and meaning), and perhaps a `title` and the number of rows `merged`.
        """
