"""The commands that analyse: demo, rank, timeline, explain, track and compare."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

import hotterms
from hotterms.cli.common import clear_progress, with_options
from hotterms.model.messages import Message
from hotterms.options import COMPARE, EXPLAIN, RANK, TIMELINE, TRACK

if TYPE_CHECKING:
    from hotterms.output.views import Views

_sources = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)


def _with_output(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--lang", type=click.Choice(["zh", "en"]), help="The language of a report or workbook."),
        click.option("-o", "--output", metavar="FILE", help="Write .csv, .xlsx, .json, .parquet or .html."),
        click.option("--format", "form", type=click.Choice(["table", "json", "csv"]), help="What to print."),
    ):
        command = option(command)
    return command


def _run(find: Callable[..., "Views"], form: str | None, output: str | None, lang: str | None, **options: Any) -> None:
    from hotterms.output import files, terminal

    if output:
        files.check_target(output)
    result = find(**options)
    clear_progress()
    if output:
        files.save(result, output, lang=lang)
    terminal.show(result, form or ("notes" if output else "table"))
    if output:
        click.echo(Message("terminal.wrote", path=output).text, err=True)


@click.command()
@_sources
@with_options(RANK)
@_with_output
def rank(sources: tuple[str, ...], **options: Any) -> None:
    """List the terms that are surging in one window.

    A SOURCE is a file, a glob, a folder, a store, or - for standard input.
    """
    _run(hotterms.rank, source=list(sources), **options)


@click.command()
@_sources
@with_options(TIMELINE)
@_with_output
def timeline(sources: tuple[str, ...], **options: Any) -> None:
    """List every window from --start to --end."""
    _run(hotterms.timeline, source=list(sources), **options)


@click.command()
@click.argument("subject", metavar="TERM")
@_sources
@with_options(EXPLAIN)
@_with_output
def explain(subject: str, sources: tuple[str, ...], **options: Any) -> None:
    """Show one term's counts and score, and why it is or is not listed."""
    _run(lambda **given: hotterms.explain(list(sources), subject, **given), **options)


@click.command()
@_sources
@click.option("--terms", metavar="A,B,C", multiple=True, required=True, help="The terms to follow. May be repeated.")
@with_options(TRACK)
@_with_output
def track(sources: tuple[str, ...], terms: tuple[str, ...], **options: Any) -> None:
    """Count named terms in every window: when each took off, peaked and faded."""
    _run(hotterms.track, source=list(sources), terms=",".join(terms), **options)


@click.command()
@_sources
@with_options(COMPARE)
@_with_output
def compare(sources: tuple[str, ...], **options: Any) -> None:
    """List what the rows that meet --this say more than the others, and the reverse."""
    _run(hotterms.compare, source=list(sources), **options)


@click.command()
@_with_output
def demo(**output: Any) -> None:
    """Rank two built-in examples. Needs no file and no network."""
    from hotterms import demo

    if output["form"] in (None, "table") and not output["output"]:
        click.echo(Message("terminal.classic_demo").text + "\n")
        _run(lambda: hotterms.rank(demo.classic(), split="2024-01-20", method="bayes"), **output)
        click.echo("\n" + Message("terminal.comments_demo").text + "\n")
    _run(demo.rank_comments, **output)


COMMANDS = (demo, rank, timeline, explain, track, compare)
