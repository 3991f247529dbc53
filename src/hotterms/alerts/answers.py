"""Reads a service's answer: was the post delivered, and if not, what would help?"""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from hotterms.alerts.client import Answer
from hotterms.alerts.services import BUSY, REFUSED, SERVICES, TOO_FAST, WRONG_URL, Fault
from hotterms.model.messages import Message

_STATUSES = {429: TOO_FAST} | dict.fromkeys((400, 413, 422), REFUSED) | dict.fromkeys((401, 403, 404, 410), WRONG_URL)
_UNEXPECTED = Fault("moment", "unexpected")
_LONGEST_TEXT = 200
_SHORTEST_TOKEN = 8


class Undelivered(Exception):
    def __init__(self, cause: Message, fault: Fault) -> None:
        super().__init__(cause)
        self.cause, self.fault = cause, fault


def check(name: str, answer: Answer, secrets: Iterable[str]) -> None:
    """Raise unless the answer means success. The service's own words are kept, but for any of the `secrets`."""
    service, fields = SERVICES[name], _fields(answer.text)
    code = _code(fields.get(service.code))
    fault = next((fault for phrase, fault in service.phrases.items() if phrase in answer.text), None)
    if code:
        fault = service.codes.get(code) or _STATUSES.get(answer.status, BUSY if answer.status >= 500 else REFUSED)
    elif answer.status // 100 != 2:
        fault = fault or _STATUSES.get(answer.status, BUSY if answer.status >= 500 else _UNEXPECTED)
    elif service.code and code is None:
        fault = _UNEXPECTED
    if fault is None:
        return
    wait = max(fault.wait, answer.wait)
    with suppress(KeyError, TypeError):
        wait = max(wait, fields["retry_after"])  # Discord's is finer than its header.
    said = next((fields[key] for key in ("errmsg", "msg", "message") if key in fields), "" if code else answer.text)
    cause = Message("alerts.code", code=code) if code else Message("alerts.status", status=answer.status)
    if text := _without(secrets, str(said)):
        cause = Message("alerts.with_text", cause=cause, text=text)
    raise Undelivered(Message("alerts.answered", service=name, cause=cause), fault._replace(wait=wait))


def secrets_in(url: str) -> list[str]:
    """The URL, its host, and each piece of its path and query that could be a token."""
    parts = urlsplit(url)
    steps = parts.path.strip("/").split("/")
    values = [pair.rpartition("=")[2] for pair in parts.query.split("&")]
    pieces = [piece for piece in (*steps, *values) if len(piece) >= _SHORTEST_TOKEN or re.search(r"\d\D|\D\d", piece)]
    return [url, parts.netloc, *pieces, *([] if parts.query else steps[-1:])]


def _fields(text: str) -> dict[Any, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(document := json.loads(text), dict):
            return document
    return {}


def _code(value: Any) -> int | None:
    return int(value) if re.fullmatch(r"-?[0-9]{1,12}", str(value)) else None


def _without(secrets: Iterable[str], text: str) -> str:
    """As one short line. An answer often echoes the request, as it was sent or decoded."""
    text = text.replace("\\/", "/")
    forms = {form for secret in secrets for form in (secret, unquote(secret), quote(secret, safe="")) if form}
    for form in sorted(forms, key=len, reverse=True):
        text = text.replace(form, "…")
    words = ("".join(filter(str.isprintable, word)) for word in re.sub("<[^<>]*>", " ", text).split())
    line = " ".join(filter(None, words)).strip('"')
    return line if len(line) <= _LONGEST_TEXT else line[:_LONGEST_TEXT] + "…"
