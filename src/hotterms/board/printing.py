"""A board's queue and the decisions in a terminal: as a table or as the service's JSON."""

import json
import sys

import click

from hotterms.model.messages import Message
from hotterms.output.data import Record
from hotterms.output.screen import CONTROLS, Screen


def queue(found: Record, form: str | None) -> None:
    heading = Message("board.heading", time=found["as_of"][:16].replace("T", " "), window=found["window"])
    lines = []
    for row in found["rows"]:
        evidence = Message("board.evidence", count=row["count"], expected=row["expected"]).text
        lines += ["", "  ".join([row["label"], row["id"], evidence, ", ".join(row["related"])]).rstrip()]
        lines += [f"    {text}" for text in row["examples"]]
    _print(found, form, [heading.text, *(lines or [Message("board.nothing_waits").text])])


def decisions(found: Record, form: str | None) -> None:
    cells = ({name: str(value or "") for name, value in row.items()} for row in found["rows"])
    _print(found, form, list(Screen().records(cells)) or [Message("board.no_decisions").text])


def _print(found: Record, form: str | None, lines: list[str]) -> None:
    if form in (None, "table"):
        return click.echo("\n".join(map(Screen.of(sys.stdout).plain, lines)))
    text = json.dumps(found, ensure_ascii=False) + "\n"
    click.echo((CONTROLS.sub(" ", text) if sys.stdout.isatty() else text).encode(), nl=False)
