"""The `hotterms` command. Commands import their work when they run, so that `--help` is instant."""

import os

from hotterms.cli import adding, board, ranking, serving, watching
from hotterms.cli.common import main

# NumPy is not loaded yet. Our matrices are small, and its idle threads would triple a refresh's CPU time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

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
