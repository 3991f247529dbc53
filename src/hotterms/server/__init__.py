"""The HTTP service. It needs the extra `serve`."""

import contextlib
import socket
from collections.abc import Callable
from typing import Any

from hotterms.board.settings import BoardSettings
from hotterms.errors import Error, MissingExtra
from hotterms.support import progress

try:
    import uvicorn

    from hotterms.server import app, routes
except ModuleNotFoundError as missing:
    if missing.name not in ("fastapi", "prometheus_client", "pydantic", "starlette", "uvicorn"):
        raise
    raise MissingExtra("options.missing_extra", extra="serve", feature="hotterms serve") from None

from hotterms.server.guard import TOKEN, Guard, is_loopback
from hotterms.server.service import Service


def serve(
    sources: list[str],
    defaults: dict[str, Any],
    *,
    host: str,
    port: int,
    token: str | None,
    board: BoardSettings,
    ready: Callable[[str], None],
) -> None:
    """Serve until interrupted; without sources, the app. `ready` gets the address once the first answer is computed."""
    local = is_loopback(host)
    if not local and not token:
        raise Error("server.needs_token", host=host)
    if token is not None and not TOKEN.fullmatch(token):
        raise Error("server.weak_token")
    service = Service(sources, defaults, board) if sources else None
    if service:
        routed = routes.create_app(service, locked=bool(token))
    else:
        routed = app.create_app(defaults, locked=bool(token), is_stopping=lambda: server.should_exit)
    guard = Guard(routed, local=local, token=token, board_token=board.board_token)
    # No access log: a query string can hold search terms, or a token put there by mistake.
    config = uvicorn.Config(guard, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=10)
    server: uvicorn.Server = uvicorn.Server(config)
    with _listen(host, port) as listener:
        if service:
            service.warm_up()
        ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        watching, progress.listeners[:] = progress.listeners[:], []  # The terminal shows no request's progress.
        try:
            with contextlib.suppress(KeyboardInterrupt):
                server.run([listener])
        finally:
            progress.listeners[:] = watching


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Error("server.cannot_listen", host=host, port=port, cause=error.strerror) from None
    # Connections inherit this. Without it, a small answer waits 40 ms for the client's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
