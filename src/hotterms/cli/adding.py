"""The commands that change a store: add and prune."""

from typing import Any

import click

import hotterms
from hotterms.cli.common import clear_progress, with_options
from hotterms.model.messages import Message
from hotterms.options import READ


@click.command()
@click.argument("store")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--restore", is_flag=True, help="Bring back the sources' rows that were pruned or lost.")
@with_options(READ)
def add(store: str, sources: tuple[str, ...], **options: Any) -> None:
    """Add rows to a store, which every command then takes as a source.

    STORE is a folder; the first add creates it. Rows that an earlier file had are not added again.
    """
    done = hotterms.Store(store).add(list(sources), **options)
    clear_progress()
    if done.columns:
        columns = ", ".join(f"{role} {name!r}" for role, name in done.columns.items())
        click.echo(Message("store.columns", columns=columns).text, err=True)
    for note in done.notes:
        click.echo(note.text, err=True)
    click.echo(Message("store.added", added=done.added, already_there=done.already_there, skipped=done.skipped).text)


@click.command()
@click.argument("store")
@click.option("--before", metavar="DATE", required=True, help="The first day to keep.")
@click.option("--force", is_flag=True, help="Go on even if the date is in the future, or leaves next to nothing.")
def prune(store: str, before: str, force: bool) -> None:
    """Remove a store's old days."""
    click.echo(Message("store.removed", rows=hotterms.Store(store).prune(before, force=force)).text)
