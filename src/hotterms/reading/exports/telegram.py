"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from collections.abc import Iterator
from typing import Any

from hotterms.model.messages import Message
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import Export, Post, scalars
from hotterms.reading.exports.streams import Event, objects
from hotterms.reading.raw import Layout

_MESSAGES = re.compile(rb'"messages"\s*:\s*\[\s*\{')
_KIND = re.compile(rb'"type"\s*:\s*"(?:message|service)"')
_OWN_FIELD = re.compile(rb'"(?:date_unixtime|from_id|actor_id|text_entities)"|"date"[^{}]{0,200}"from"')
_ACCOUNT = re.compile(rb'\{\s*"about"\s*:\s*"[^"]*Telegram|"(?:personal_information|frequent_contacts)"\s*:\s*\{')
_IN_ACCOUNT = ("chats.list.item.", "left_chats.list.item.")
_NO_WORDS = ("mention", "mention_name", "bot_command", "phone", "email")


def recognise(file: TextFile, start: bytes) -> Export | None:
    if not re.match(rb'\s*\{\s*"', start) or re.match(rb"\s*\{.*\}\s*\n\s*\{", start[:100_000]):
        return None
    messages = _MESSAGES.search(start)
    first = start[messages.end() :][:5_000] if messages else b""
    if not ((_KIND.search(first) and _OWN_FIELD.search(first)) or _ACCOUNT.search(start, 0, 5_000)):
        return None
    # `date` is the clock of the computer that exported.
    roles = {"time": "date", "text": "text", "author": "from_id", "id": "id"}
    return Export(file.name, Layout(Message("exports.telegram"), roles), lambda: _posts(file))


def _posts(file: TextFile) -> Iterator[Post]:
    chat: dict[str, Any] = {}

    def as_one_chat(events: Iterator[Event]) -> Iterator[Event]:
        for event in events:
            if event[0].startswith("messages."):
                yield event
                continue
            path, kind, value = event
            if path.startswith(_IN_ACCOUNT):
                path = path.partition(".item.")[2]
            if path in ("name", "id"):
                chat[path] = value
            elif path == "messages" and kind == "end_array":
                chat.clear()
            yield path, kind, value

    for message in objects(file, "messages.item", through=as_one_chat):
        is_written = message.get("type") != "service"
        # Each group numbers its messages from 1.
        id = "/".join(str(each["id"]) for each in (chat, message) if "id" in each) if "id" in message else None
        yield scalars(message) | {
            "id": id,
            "date": message.get("date") or message.get("date_unixtime"),
            "text": _text(message.get("text")) if is_written else "",
            "from_id": message.get("from_id") or message.get("from"),
            "chat": chat.get("name"),
        }


def _text(text: Any) -> str:
    """A formatted text is a list of strings and of objects such as {"type": "bold", "text": …}."""
    if isinstance(text, list):
        return "".join(map(_text, text))
    if isinstance(text, dict):
        return " " if text.get("type") in _NO_WORDS else _text(text.get("text"))
    return text if isinstance(text, str) else ""
