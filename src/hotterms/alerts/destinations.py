"""Where alerts go. A webhook's URL is a secret: no message here quotes it, or an answer that might."""

import json
import re
import sys
import time
from collections.abc import Sequence
from typing import Protocol
from urllib.parse import urlsplit

from hotterms.alerts import client
from hotterms.alerts.message import Alert
from hotterms.alerts.services import SERVICES, Post, recognise
from hotterms.errors import Error
from hotterms.model.messages import Message

_LONGEST_WAIT = 600


class Undelivered(Exception):
    def __init__(self, cause: Message, *, refused: bool = False, wait: float = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.refused = refused
        """The service objected to this very message, for all we know."""
        self.wait = wait
        """Seconds for which the service asks to be left alone."""


class Destination(Protocol):
    address: str
    """Tells destinations apart. Only its digest is ever stored."""
    pause: float

    def fits(self, alerts: Sequence[Alert]) -> bool:
        """Whether these several alerts can go as one message."""

    def send(self, alerts: Sequence[Alert]) -> None: ...


class StandardOutput:
    address = "standard output"
    pause = 0.0

    def fits(self, alerts: Sequence[Alert]) -> bool:
        return False

    def send(self, alerts: Sequence[Alert]) -> None:
        for alert in alerts:
            sys.stdout.buffer.write(json.dumps(alert, ensure_ascii=False).encode() + b"\n")
        sys.stdout.buffer.flush()


class Webhook:
    def __init__(self, url: str, service: str | None, secret: str | None) -> None:
        self.address, self._secret = url.strip(), secret
        host = _host(self.address)
        self._name = service or recognise(host, urlsplit(self.address).path)
        self._service = SERVICES[self._name]
        self.pause = self._service.pause
        if secret and not self._service.signs:
            raise Error("alerts.unsigned", service=self._name)

    def fits(self, alerts: Sequence[Alert]) -> bool:
        most = self._service.most_bytes
        return most > 0 and len(self._service.build(alerts, self._secret, time.time()).body) <= most

    def send(self, alerts: Sequence[Alert]) -> None:
        answer = self._post(self._service.build(alerts, self._secret, time.time()))
        if self._service.code is None:
            return
        try:
            code = int(json.loads(answer)[self._service.code])
        except (ValueError, LookupError, TypeError):
            raise Undelivered(Message("alerts.foreign_answer", service=self._name)) from None
        if code:
            cause, hint = Message("alerts.code", service=self._name, code=code), self._service.hints.get(code)
            if hint:
                cause = Message("alerts.with_remedy", cause=cause, remedy=Message(f"alerts.{hint}"))
            raise Undelivered(cause, refused=not hint)

    def _post(self, post: Post) -> str:
        url = urlsplit(self.address)
        url = url._replace(query="&".join(filter(None, (url.query, post.query))))
        try:
            answer = client.post(url.geturl(), post.body, post.headers)
        except client.NoAnswer as error:
            raise Undelivered(Message("alerts.no_answer", cause=str(error))) from None
        if answer.status // 100 != 2:
            cause = Message("alerts.status", status=answer.status)
            raise Undelivered(cause, refused=answer.status in (400, 413, 422), wait=min(answer.wait, _LONGEST_WAIT))
        return answer.text


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        if re.fullmatch(r"https?://[!-~]+", url) and parts.hostname and "@" not in parts.netloc and parts.port != 0:
            return parts.hostname.encode("idna").decode()
    except ValueError:
        pass
    raise Error("alerts.bad_url")
