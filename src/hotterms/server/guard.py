"""Decides which requests reach the routes."""

import hmac
import ipaddress
import re
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from hotterms.model.messages import Message
from hotterms.server.wording import error_response, page_language

_PUBLIC = ("/", "/healthz")
"""Paths that hold no data. The dashboard's empty page must load before it can ask for the token."""


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    local: bool
    """On loopback, the user's own browser is the way in: a web page could call us or rebind a name to us."""
    token: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self.app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        path, headers = scope["path"], Headers(scope=scope)
        host = headers.get("host", "")
        if self.local and not is_loopback(re.sub(r":\d+$", "", host).strip("[]")):
            return error_response(path, Message("server.foreign_host"), 403)
        if self.local and headers.get("origin") not in (None, f"http://{host}"):
            return error_response(path, Message("server.foreign_origin"), 403)
        if self.token and path not in _PUBLIC:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode(), self.token.encode()):
                cause = Message("page.wrong_token" if page_language(path) else "server.wrong_token")
                return error_response(path, cause, 401, {"WWW-Authenticate": "Bearer"})
        return None
