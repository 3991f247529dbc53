"""The editors' page: the board with its controls, the queue, and what was decided."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Header, Request
from fastapi.responses import HTMLResponse, Response

from hotterms.model.messages import Language, Message
from hotterms.output import report
from hotterms.server.boards import Boards, Choice, Edit, parsed
from hotterms.server.posts import Posts
from hotterms.server.wording import dashboard_phrases, language, template_values

_DECISIONS_SHOWN = 200


def router(boards: Boards, posts: Posts, *, locked: bool) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    @routes.get("/board")
    def page(lang: str | None = None, accept_language: Annotated[str, Header()] = "") -> Response:
        words = template_values(dashboard_phrases(language(lang, accept_language)))
        values = words | {"names": [], "locked": locked, "editable": boards.service.store is not None}
        html = report.page("board.html", ["morph.js", "live.js", "board.js"], **values)
        return HTMLResponse(html, headers={"X-Frame-Options": "DENY"})

    @routes.get("/view/{lang}/board")
    def view(lang: Language) -> Response:
        store, standings = boards.service.store, boards.standings(Choice())
        board = standings.to_dict()
        html = report.page(
            "board.list.html",
            [],
            **template_values(dashboard_phrases(lang)),
            board=board,
            pins=standings.pins,
            lag=_lag(timedelta(seconds=board["lag_seconds"] or 0)),
            queue=boards.queue(Choice())["rows"] if boards.service.board_settings.review else None,
            decisions=store.decisions()[: -_DECISIONS_SHOWN - 1 : -1] if store else [],
            editable=store is not None,
        )
        return HTMLResponse(html, headers={"Content-Security-Policy": "sandbox"})

    @routes.post("/view/{lang}/board")
    async def decide(lang: Language, request: Request) -> Response:
        """As /api/decisions, but that its errors are in the page's language."""
        edit = await parsed(request, Edit)
        await posts.finish(lambda: boards.edit(edit))
        return Response(status_code=204)

    return routes


def _lag(lag: timedelta) -> Message:
    if lag >= timedelta(days=2):
        return Message("board.days", n=lag.days)
    minutes = lag // timedelta(minutes=1)
    return Message("board.hours", n=minutes // 60) if minutes >= 120 else Message("board.minutes", n=minutes)
