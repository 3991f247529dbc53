"""What all commands share: options, errors and progress."""

import atexit
import gc
import io
import shutil
import sys
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import click

from hotterms.errors import Error
from hotterms.model.messages import Message
from hotterms.options import SPECS, Options, Section, path_or_entry, specs
from hotterms.support import progress

Command = TypeVar("Command", bound=Callable[..., Any])


class _Mistake(click.ClickException):
    exit_code = 2


class _Group(click.Group):
    def main(self, *arguments: Any, **settings: Any) -> Any:
        # On Windows click would expand patterns itself, and so name Excel's lock files, which hotterms passes over.
        settings["windows_expand_args"] = False
        return super().main(*arguments, **settings)

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")  # A GBK console has no ⭐.
        # Numba and Polars leave so many objects that collecting garbage, at exit too, would show in a short run.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        progress.listeners.append(_show_progress)
        try:
            return super().invoke(ctx)
        except Error as error:
            raise _Mistake(error.message.text) from None
        finally:
            progress.listeners.remove(_show_progress)
            clear_progress()


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="hotterms")
def main() -> None:
    """Find the terms that are surging in timestamped Chinese or English text.

    Start with `hotterms demo`, then `hotterms rank FILE`.
    """


def _show_progress(doing: Message, important: bool) -> None:
    clear_progress()
    if important:
        click.echo(doing.text, err=True)
    elif sys.stderr.isatty():
        _progress_line.show(doing.text)


class _ProgressLine:
    """A line that the next one replaces. It is wiped with spaces, as classic Windows consoles know no escape codes."""

    _COLUMNS = 70

    def __init__(self) -> None:
        self._width = 0

    def show(self, text: str) -> None:
        from rich.cells import set_cell_size

        self._width = min(self._COLUMNS, shutil.get_terminal_size().columns - 1)
        click.echo(set_cell_size(text, self._width), err=True, nl=False)

    def clear(self) -> None:
        if self._width:
            click.echo("\r" + " " * self._width + "\r", err=True, nl=False)
            self._width = 0


_progress_line = _ProgressLine()
clear_progress = _progress_line.clear


def with_options(sections: Collection[Section]) -> Callable[[Command], Command]:
    """Give a command the options of these sections, as keyword arguments that are None where not given."""

    def decorate(command: Command) -> Command:
        for name, spec in reversed(specs(sections).items()):
            flag = "--" + name.replace("_", "-")
            default = getattr(Options, name)
            help = f"{spec.help}  [default: {default}]" if default and spec.type is not bool else spec.help
            if spec.type is bool:
                flags = f"{flag}/--no-{flag[2:]}" if default else flag
                option = click.option(flags, name, is_flag=True, default=None, help=help)
            else:
                option = click.option(
                    flag,
                    name,
                    type=click.Choice(spec.choices) if spec.choices else spec.type,
                    metavar=spec.metavar,
                    multiple=spec.many,
                    callback=_repeated if spec.many else _unless_off if spec.off else None,
                    help=help,
                )
            if spec.off:
                off = click.option(
                    f"--no-{name}", is_flag=True, is_eager=True, expose_value=False, callback=_note_off, help=spec.off
                )
                command = off(command)
            command = option(command)
        return command

    return decorate


def _note_off(context: click.Context, parameter: click.Parameter, given: bool) -> None:
    context.meta[f"hotterms.{parameter.name}"] = given


def _unless_off(context: click.Context, parameter: click.Parameter, value: str | None) -> str | bool | None:
    if not context.meta.get(f"hotterms.no_{parameter.name}"):
        return value
    if value is not None:
        raise Error("options.on_and_off", name=parameter.name, off=f"no_{parameter.name}")
    return False


def _repeated(_: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> list[Any] | None:
    if SPECS[str(parameter.name)].section == "words":
        return [path_or_entry(value) for value in values] or None
    return list(values) or None
