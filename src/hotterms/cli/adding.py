"""The commands that change a store: add and prune."""

from typing import Any

import click

import hotterms
from hotterms.cli.common import clear_progress, with_options
from hotterms.options import READ


@click.command()
@click.argument("store")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--id", metavar="COL", help="Keep rows once by this column.")
@with_options(READ)
def add(store: str, sources: tuple[str, ...], **options: Any) -> None:
    """Add rows to a store, which every command then takes as a source.

    STORE is a folder; the first add creates it. A file that was added before adds only its new rows.
    """
    done = hotterms.Store(store).add(list(sources), **options)
    clear_progress()
    if done.columns:
        click.echo("Columns: " + ", ".join(f"{role} {name!r}" for role, name in done.columns.items()), err=True)
    for note in done.notes:
        click.echo(note.text, err=True)
    click.echo(f"Rows added: {done.added:,}; already there: {done.already_there:,}; skipped: {done.skipped:,}")


@click.command()
@click.argument("store")
@click.option("--before", metavar="DATE", required=True, help="The first day to keep.")
def prune(store: str, before: str) -> None:
    """Remove a store's old days."""
    click.echo(f"Rows removed: {hotterms.Store(store).prune(before):,}")
