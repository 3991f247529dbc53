"""Telegram Desktop's result.json, of one chat or of a whole account."""

import re
from collections.abc import Iterator
from typing import Any

from hotterms.model.messages import Message
from hotterms.reading.decoding import TextFile
from hotterms.reading.exports.posts import Export, Post
from hotterms.reading.exports.streams import Document
from hotterms.reading.raw import Layout

_MESSAGES = re.compile(rb'"messages"\s*:\s*\[\s*\{')
_KIND = re.compile(rb'"type"\s*:\s*"(?:message|service)"')
_OWN_FIELD = re.compile(rb'"(?:date_unixtime|from_id|actor_id|text_entities)"|"date"[^{}]{0,200}"from"')
_ACCOUNT = re.compile(rb'\{\s*"about"\s*:\s*"[^"]*Telegram|"(?:personal_information|frequent_contacts)"\s*:\s*\{')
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
    return _chat(Document(file), may_be_account=True)


def _chat(document: Document, *, may_be_account: bool = False) -> Iterator[Post]:
    chat: dict[str, Any] = {}
    for key in document.fields():
        if key == "messages":
            yield from _messages(document, chat)
        elif may_be_account and key in ("chats", "left_chats"):
            for _ in document.fields():
                for _ in document.items():  # Of "list".
                    yield from _chat(document)
        else:
            chat[key] = document.value()


def _messages(document: Document, chat: dict[str, Any]) -> Iterator[Post]:
    prefix = f"{chat['id']}/" if "id" in chat else ""  # Each group numbers its messages from 1.
    for message in document.objects():
        message["id"] = f"{prefix}{message['id']}" if "id" in message else None
        message["date"] = message.get("date") or message.get("date_unixtime")
        message["text"] = "" if message.get("type") == "service" else _text(message.get("text"))
        message["from_id"] = message.get("from_id") or message.get("from")
        message["chat"] = chat.get("name")
        yield message


def _text(text: Any) -> str:
    """A formatted text is a list of strings and of objects such as {"type": "bold", "text": …}."""
    return "".join(map(_part, text)) if isinstance(text, list) else _part(text)


def _part(part: Any) -> str:
    if isinstance(part, dict):
        part = " " if part.get("type") in _NO_WORDS else part.get("text")
    return part if isinstance(part, str) else ""
