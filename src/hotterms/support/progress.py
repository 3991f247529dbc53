"""Tells whoever listens what long work is doing. The library itself prints nothing."""

from collections.abc import Callable

from hotterms.model.messages import Message

listeners: list[Callable[[Message, bool], None]] = []


def say(doing: Message, *, important: bool = False) -> None:
    """Report the current step. An important one is worth a line even where there is no terminal."""
    for listener in listeners:
        listener(doing, important)
