"""The `hotterms` command. Commands import their work when they run, so that `--help` is instant."""

from hotterms.cli import adding, board, ranking, serving, watching
from hotterms.cli.common import main

for _command in (
    *ranking.COMMANDS,
    adding.add,
    adding.prune,
    adding.forget,
    board.board,
    board.edit,
    serving.serve,
    watching.watch,
):
    main.add_command(_command)

__all__ = ["main"]
