"""A result in a terminal: the result on standard output, its notes on standard error."""

import errno
import sys
from collections.abc import Iterator

import click

from hotterms.model.messages import Message
from hotterms.output import labels
from hotterms.output.files import to_csv, to_json
from hotterms.output.screen import CONTROLS, Screen
from hotterms.output.views import Views

_COPIES_SHOWN = 3


def show(result: Views, form: str) -> None:
    """Print a result as "table", "json" or "csv", or only its "notes"."""
    errors = Screen.of(sys.stderr)
    if form == "table":
        screen = Screen.of(sys.stdout)
        _print("\n".join(_table(result, screen)) + "\n")
        if screen.lost:
            click.echo(Message("terminal.lost_characters", encoding=screen.encoding).text, err=True)
    else:
        click.echo(errors.plain(result.terminal_heading().text), err=True)
        if form != "notes":
            text = to_json(result) if form == "json" else to_csv(result)
            _print((CONTROLS.sub(" ", text) if sys.stdout.isatty() else text).encode())
    for line in _notes(result, errors):
        click.echo(line, err=True)


def to_text(result: Views) -> str:
    """The table and its notes, without colour."""
    screen = Screen()
    return click.unstyle("\n".join([*_table(result, screen), *_notes(result, screen)]))


def _table(result: Views, screen: Screen) -> list[str]:
    return [screen.plain(result.terminal_heading().text), *result.terminal_lines(screen)]


def _notes(result: Views, screen: Screen) -> Iterator[str]:
    for note in result.notes:
        yield screen.plain(Message("terminal.note", note=note).text)
    for group in labels.largest_copies(result.copies)[:_COPIES_SHOWN]:
        key = "terminal.copies_by_authors" if group.authors else "terminal.copies_merged"
        text = labels.excerpt(group.text, 60)
        yield screen.plain(Message(key, rows=group.rows, authors=group.authors, text=text).text)


def _print(output: str | bytes) -> None:
    try:
        click.echo(output, nl=False)
    except OSError as error:
        if error.errno == errno.EINVAL:  # How Windows reports a closed pipe. On EPIPE, click ends quietly.
            raise BrokenPipeError(errno.EPIPE, error.strerror) from None
        raise
