"""A board, its queue and the decisions in a terminal: as a table or as the service's JSON."""

import json
import sys
from collections.abc import Iterable

import click

from hotterms.model.messages import Message
from hotterms.output.data import Record
from hotterms.output.screen import CONTROLS, Screen


def board(found: Record, form: str | None) -> None:
    lines = _table(
        {
            "rank": str(row["rank"]),
            "label": row["label"],
            "heat": f"{row['heat']:.1f}",
            "status": Message("board.pinned" if row["pinned"] else f"board.status_{row['status']}").text,
            "previous_rank": str(row["previous_rank"] or "-"),
            "listed_since": _clock(row["listed_since"]),
            "id": row["id"],
        }
        for row in found["rows"]
    )
    _print(found, form, [*_heading(found), *(lines or [Message("board.empty").text])])
    if found["stale"] and found["newest_row"]:
        click.echo(Message("board.stale_since", time=_clock(found["newest_row"])).text, err=True)


def queue(found: Record, form: str | None) -> None:
    lines = []
    for row in found["rows"]:
        evidence = Message("board.evidence", count=row["count"], expected=row["expected"]).text
        lines += ["", "  ".join([row["label"], row["id"], evidence, ", ".join(row["related"])]).rstrip()]
        lines += [f"    {text}" for text in row["examples"]]
    _print(found, form, [*_heading(found), *(lines or [Message("board.nothing_waits").text])])


def decisions(found: Record, form: str | None) -> None:
    cells = ({name: str(value or "") for name, value in row.items()} for row in found["rows"])
    _print(found, form, _table(cells) or [Message("board.no_decisions").text])


def _heading(found: Record) -> list[str]:
    return (
        [Message("board.heading", time=_clock(found["as_of"]), window=found["window"]).text] if found["as_of"] else []
    )


def _clock(moment: str | None) -> str:
    return (moment or "")[:16].replace("T", " ")


def _table(records: Iterable[dict[str, str]]) -> list[str]:
    return list(Screen().records(records))


def _print(found: Record, form: str | None, lines: list[str]) -> None:
    if form in (None, "table"):
        return click.echo("\n".join(map(Screen.of(sys.stdout).plain, lines)))
    text = json.dumps(found, ensure_ascii=False) + "\n"
    click.echo((CONTROLS.sub(" ", text) if sys.stdout.isatty() else text).encode(), nl=False)
