"""A Slack export: a folder for each channel, with a JSON file for each day."""

import html
import re
from collections.abc import Iterator

from hotterms.model.messages import Message
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import Export, Post
from hotterms.reading.exports.streams import Document
from hotterms.reading.raw import Layout

_TS = re.compile(rb'"ts"\s*:\s*"\d{9,10}\.\d+"')
_TYPE = re.compile(rb'"type"\s*:\s*"message"')
_WRITTEN = (None, "thread_broadcast", "reply_broadcast", "me_message", "bot_message", "file_share", "file_comment")
"""The subtypes whose text someone wrote. The others tell of joins, topics, pins and the like."""
_UPLOAD = re.compile(r"<@[^>]+> (?:uploaded|shared|mentioned) an? \w+: <[^>]*>(?: and commented: )?")
_EMOJI = re.compile(r":(?<![A-Za-z0-9]:)(?:[a-z+-][a-z0-9_+'-]*|100):")
_MARKUP = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


def recognise(file: TextFile, start: bytes) -> Export | None:
    if not (re.match(rb"\s*\[\s*\{", start) and _TS.search(start, 0, 100_000) and _TYPE.search(start, 0, 100_000)):
        return None
    roles = {"time": "ts", "text": "text", "author": "user", "id": "id"}
    return Export(file.name, Layout(Message("exports.slack"), roles, in_parts=True), lambda: _posts(file))


def _posts(file: TextFile) -> Iterator[Post]:
    channel = file.folder
    for message in Document(file).objects():
        # Slack's own sentence about a comment on a file is the `text`, and the comment is beside it.
        said = message["comment"] if isinstance(message.get("comment"), dict) else {}
        user = said.get("user") or message.get("user") or message.get("bot_id") or message.get("username")
        is_written = message.get("subtype") in _WRITTEN and user != "USLACKBOT"
        message.setdefault("channel", channel)
        message["id"], message["user"] = f"{channel}/{message.get('ts')}", user
        message["text"] = _text(str(said.get("comment") or message.get("text") or "")) if is_written else ""
        yield message


def _text(text: str) -> str:
    return html.unescape(_MARKUP.sub(_shown, _EMOJI.sub(" ", _UPLOAD.sub("", text))))


def _shown(markup: re.Match[str]) -> str:
    """A link's label, or else its address; nothing for <@U123>, <#C123|general> and <!here>."""
    return "" if markup[1].startswith(("@", "#", "!")) else markup[2] or markup[1]
