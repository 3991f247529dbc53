"""The command that serves rankings over HTTP."""

import sys
import threading
from typing import Any

import click

from hotterms.board.settings import BoardSettings
from hotterms.cli.board import board_token, with_board_settings
from hotterms.cli.common import clear_progress, with_options
from hotterms.model.messages import Message
from hotterms.options import RANK


@click.command()
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any but a loopback one needs a token.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    metavar="PORT",
    help="0 picks a free one.",
)
@click.option("--token", envvar="HOTTERMS_TOKEN", show_envvar=True, help="The secret that requests must bear.")
@board_token
@with_board_settings
@with_options(RANK)
def serve(
    sources: tuple[str, ...], host: str, port: int, token: str | None, board: BoardSettings, **defaults: Any
) -> None:
    """Open a page to drop files on; or serve a dashboard and a JSON API for files or a store.

    The ranking options are the defaults for requests. An empty folder is served as a new store.
    """
    from hotterms import server

    def announce(address: str) -> None:
        clear_progress()
        click.echo(Message("server.ready", address=address).text, err=True)
        if not sources and sys.stderr.isatty():
            # Some launchers return only once the browser is closed.
            threading.Thread(target=click.launch, args=[address], daemon=True).start()

    server.serve(list(sources), defaults, host=host, port=port, token=token, board=board, ready=announce)
