"""Which program wrote a file. A reader of text is loaded only if the first bytes allow for it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from hotterms.options import Options
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports import play, wechat
from hotterms.reading.exports.posts import Export
from hotterms.reading.raw import Name, RawTable

_TOP = 5_000


def recognise(file: TextFile, start: bytes, options: Options) -> Export | RawTable | None:
    """`start` is the first piece of the text."""
    top = start[:_TOP].lstrip()
    if top.startswith(b"{"):
        from hotterms.reading.exports import telegram

        return telegram.recognise(file, start)
    if re.match(rb"\[\s*\{", top):
        from hotterms.reading.exports import slack

        return slack.recognise(file, start)
    if top.startswith(b"<"):
        from hotterms.reading.exports import bilibili

        return bilibili.recognise(file, start)
    if top.startswith((b"window.", b"Grailbird.")):
        from hotterms.reading.exports import twitter

        return twitter.recognise(file, start)
    # A table's header has separators and no digits, which no chat begins with.
    if re.match(rb"[^\d\n,;|\t\x80-\xff]*[,;|\t][^\d\n]*\n", top):
        return None
    from hotterms.reading.exports import qq, whatsapp

    return qq.recognise(file, start) or whatsapp.recognise(file, start, options)


def recognise_table(table: RawTable) -> RawTable:
    return wechat.recognise(table) or play.recognise(table) or table


def join(name: Name, parts: Iterable[Export]) -> Export:
    first, *_ = parts = list(parts)
    return Export(name, replace(first.layout), lambda: chain.from_iterable(part.posts() for part in parts))
