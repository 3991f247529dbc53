"""The commands for the board: board and edit."""

import functools
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import click

import hotterms
from hotterms.board.settings import OPTIONS, BoardSettings
from hotterms.cli.common import clear_progress, with_options
from hotterms.errors import Error
from hotterms.options import RANK, Options

board_token = click.option(
    "--board-token", envvar="HOTTERMS_BOARD_TOKEN", show_envvar=True, help="A secret that may read the board alone."
)


def with_board_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the board's options, together as its argument `board`."""

    @click.option("--half-life", metavar="LENGTH", help="How fast the board's stories cool.  [default: two windows]")
    @click.option("--review", is_flag=True, help="Put no story on the board until it is approved.")
    @click.option("--stale-after", metavar="LENGTH", help="The lag from which a feed is stale.  [default: the window]")
    @functools.wraps(command)
    def packed(**given: Any) -> None:
        own = {each.name: given.pop(each.name) for each in fields(BoardSettings) if each.name in given}
        command(board=BoardSettings(**own), **given)

    return packed


_form = click.option("--format", "form", type=click.Choice(["table", "json"]), help="What to print.")


def _board_command(command: Callable[..., None]) -> click.Command:
    """A command with those options of `rank` that a board takes."""
    wanted = {*OPTIONS, "no_author"}
    every = click.command()(with_options(RANK)(lambda: None)).params
    return click.command(params=[each for each in every if each.name in wanted])(command)


@_board_command
@click.argument("store")
@click.option("--top", type=click.IntRange(1, 200), metavar="N", help="The most rows.  [default: 10]")
@with_board_settings
@click.option("--queue", is_flag=True, help="Show what waits under --review, with its evidence.")
@_form
def board(store: str, top: int | None, board: BoardSettings, queue: bool, form: str | None, **options: Any) -> None:
    """Bring a store's board up to its newest row, and print it."""
    from hotterms.board import printing
    from hotterms.board.live import current
    from hotterms.output.terminal import show

    given = Options.of(options, RANK)
    found = current(store, given, replace(board, review=board.review or queue), top)
    clear_progress()
    if queue:
        printing.queue(found.queue(hotterms.Store(store).table(given, edited=True) if found.waiting else None), form)
    else:
        show(found.result(top), form or "table")


@click.command()
@click.argument("store")
@click.argument("action", type=click.Choice(["block", "pin", "rename", "approve", "undo", "list"]))
@click.argument("term", required=False)
@click.argument("label", required=False)
@click.option("--author", metavar="ID", help="Block this author, or undo that.")
@_form
def edit(store: str, action: Any, term: str | None, label: str | None, author: str | None, form: str | None) -> None:
    """Make or undo a decision about a store's board, or list them all.

    \b
    block TERM          hide every story whose term holds this word
    block --author ID   leave out an author's rows
    pin TERM            keep it at the top
    rename TERM LABEL   show it under another label
    approve TERM        let it onto a board that is under --review
    undo [NUMBER|TERM]  take back a decision; by default, the latest

    A TERM may also be a story's id or label.
    """
    from hotterms.board import printing
    from hotterms.board.live import term_of
    from hotterms.store import catalog

    opened = hotterms.Store(store)
    catalog.check(opened.folder)
    term = term and term_of(opened, term)
    if action == "list":
        made = opened.decisions()
    elif action != "undo":
        made = [opened.decide(action, term, label, author=author)]
    elif label is None:
        made = [opened.undo(author if term is None else term)]
    else:
        raise Error("board.bad_decision")
    printing.decisions({"rows": [each._asdict() for each in made]}, form)
