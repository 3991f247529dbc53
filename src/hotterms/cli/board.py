"""The commands for the board: board and edit."""

import functools
from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from hotterms.board.settings import BoardSettings

board_token = click.option(
    "--board-token", envvar="HOTTERMS_BOARD_TOKEN", show_envvar=True, help="A secret that may read the board alone."
)


def with_board_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the board's options, together as its argument `board`."""

    @click.option("--half-life", metavar="LENGTH", help="How fast the board's stories cool.  [default: the window]")
    @click.option("--review", is_flag=True, help="Put no story on the board until it is approved.")
    @click.option("--stale-after", metavar="LENGTH", help="The lag from which a feed is stale.  [default: the window]")
    @functools.wraps(command)
    def packed(**given: Any) -> None:
        own = {each.name: given.pop(each.name) for each in fields(BoardSettings) if each.name in given}
        command(board=BoardSettings(**own), **given)

    return packed
