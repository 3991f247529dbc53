"""The command that sends alerts."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import hotterms
from hotterms.cli.common import clear_progress, with_options
from hotterms.errors import Error, NoData
from hotterms.model.messages import Message
from hotterms.options import Options, Section
from hotterms.support import progress

if TYPE_CHECKING:
    from hotterms.alerts.watcher import Watcher

_SECTIONS: tuple[Section, ...] = ("zone", "groups", "window", "scoring", "words")


@click.command()
@click.argument("store")
@click.option("--webhook", metavar="URL", envvar="HOTTERMS_WEBHOOK", show_envvar=True, help="Post alerts here.")
@click.option(
    "--service",
    type=click.Choice(["feishu", "dingtalk", "wecom", "slack", "discord", "teams", "json"]),
    help="The webhook's kind, where its host does not tell.",
)
@click.option("--secret", envvar="HOTTERMS_WEBHOOK_SECRET", show_envvar=True, help="The webhook's signing secret.")
@click.option("--once", is_flag=True, help="Look once and exit: with 1, if alerts are left undelivered.")
@click.option("--every", metavar="LENGTH", default="1m", show_default=True, help="The pause between looks.")
@click.option(
    "--quiet-for",
    metavar="LENGTH",
    default="1d",
    show_default=True,
    help="How long a story must not have been hot to be sent again.",
)
@click.option(
    "--state",
    metavar="FOLDER",
    type=click.Path(path_type=Path),
    help="Remember what was sent here, not in the store.",
)
@with_options(_SECTIONS)
def watch(
    store: str,
    webhook: str | None,
    service: str | None,
    secret: str | None,
    once: bool,
    every: str,
    quiet_for: str,
    state: Path | None,
    **options: Any,
) -> None:
    """Send each newly hot story of a store once: as a JSON line, or to a webhook.

    A look ranks the window that ends with the newest rows, and any other that has gained rows since the last look.
    --top does not limit the alerts.
    """
    from hotterms.alerts.destinations import StandardOutput, Webhook
    from hotterms.alerts.watcher import Watcher
    from hotterms.tables.windows import parse_length

    if service and not webhook:
        raise Error("alerts.no_webhook")
    destination = StandardOutput() if webhook is None else Webhook(webhook, service, secret)
    pause, quiet = parse_length(every, "every"), parse_length(quiet_for, "quiet_for")
    watcher = Watcher(hotterms.Store(store), Options.of(options, _SECTIONS), destination, quiet, state)
    if not once:
        _keep_watching(watcher, pause.total_seconds())
    try:
        watcher.look()
    finally:
        clear_progress()
        delivered = watcher.deliver()
    if not delivered:
        raise click.ClickException(Message("alerts.left_over").text)


def _keep_watching(watcher: "Watcher", pause: float) -> None:
    """An empty folder or a young store is waited for. Other errors end the run, so that a supervisor can see them."""
    waiting = False
    while True:
        try:
            watcher.look()
            waiting = False
        except NoData as error:
            if not waiting:
                progress.say(Message("alerts.waiting", cause=error.message), important=True)
            waiting = True
        clear_progress()
        watcher.deliver()
        time.sleep(pause)
