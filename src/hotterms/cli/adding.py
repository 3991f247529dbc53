"""The commands that change a store: add, prune and forget."""

import functools
import sys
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


@click.command()
@click.argument("store")
@click.option("--author", metavar="ID", help="Take this author's rows.")
@click.option("--where", metavar="COND", multiple=True, help="Take the rows that meet this: 'user_id=1001,1002'.")
@click.option("--dry-run", is_flag=True, help="Only say how many rows it would take.")
@click.option("--yes", is_flag=True, help="Don't ask at a terminal.")
@click.option("--force", is_flag=True, help="Go on even if it takes every row.")
def forget(store: str, author: str | None, where: tuple[str, ...], dry_run: bool, yes: bool, force: bool) -> None:
    """Remove rows from a store for good, so that no later add brings them back.

    A row goes if it meets all that is given.
    """
    remove = functools.partial(hotterms.Store(store).forget, author=author, where=where, force=force)
    planned = remove(dry_run=True)
    click.echo(Message("store.will_forget", rows=planned.rows, total=planned.total).text, err=not dry_run)
    if dry_run:
        return
    if planned.rows and sys.stdin.isatty() and not yes:
        click.confirm(Message("store.confirm").text, abort=True, err=True)
    click.echo(Message("store.forgot", rows=remove().rows).text)
