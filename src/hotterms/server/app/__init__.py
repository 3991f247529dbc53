"""The app: what a server without a source shows, for files that are dropped on its page."""

from hotterms.server.app.routes import create_app

__all__ = ["create_app"]
