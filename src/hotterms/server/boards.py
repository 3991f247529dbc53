"""The board's routes, with those by which editors decide and rows are forgotten."""

import threading
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal, TypeVar

from cachetools import LRUCache
from fastapi import APIRouter, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError

from hotterms.board.editing import Edits
from hotterms.board.feed import Feed
from hotterms.board.live import Board, term_of
from hotterms.board.standings import Standings
from hotterms.errors import Error, NoData
from hotterms.output.data import Record
from hotterms.server.memo import Memo
from hotterms.server.operations import Call
from hotterms.server.parameters import MOST_ENTRIES, MOST_TOP, NeedsStore, Text, body_of
from hotterms.server.posts import Posts
from hotterms.server.service import Service
from hotterms.store import Store
from hotterms.store.states import State
from hotterms.tables.table import Table

_BOARDS_KEPT = 8
Body = TypeVar("Body", bound=BaseModel)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Choice(_Strict):
    top: int | None = Field(default=None, ge=1, le=MOST_TOP, description="Only the first rows.")
    window: Text | None = Field(default=None, description="Another board, with this window.")
    half_life: Text | None = Field(default=None, description="Another board, whose stories cool at this pace.")


class Edit(_Strict):
    action: Literal["block", "pin", "rename", "approve", "undo"]
    term: Text | None = Field(default=None, description="A term, or a story's id or label.")
    label: Text | None = Field(default=None, description="For rename.")
    author: Text | None = Field(default=None, description="For block, instead of a term.")
    id: int | None = Field(default=None, description="For undo: the decision's number.")


class Forget(_Strict):
    author: Text | None = None
    where: Text | Annotated[list[Text], Field(max_length=MOST_ENTRIES)] | None = None
    dry_run: StrictBool = False
    force: StrictBool = False


class Boards:
    """A service's boards. Those of files are kept in memory, and have no editors."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.latest = Standings()
        """Of the server's own board, as it was last asked for."""
        self._standings = Memo[Standings](_BOARDS_KEPT, service.version)
        self._states: LRUCache[Hashable, State] = LRUCache(_BOARDS_KEPT)
        self._lock = threading.Lock()
        self._board(Choice())  # A mistake in the settings stops the server.

    @property
    def store(self) -> Store:
        if self.service.store is None:
            raise NeedsStore("server.no_store_to_edit")
        return self.service.store

    def standings(self, choice: Choice) -> Standings:
        board = self._board(choice)
        found = self._standings.get(board.name, lambda: self.service.work(lambda: self._refresh(board)))
        if not (choice.window or choice.half_life):
            self.latest = found
        return found

    def queue(self, choice: Choice) -> Record:
        found, options = self.standings(choice), self._board(choice).options
        if not (found.waiting and self.service.store):
            return found.queue(None)
        return self.service.work(lambda: found.queue(self.store.table(options, self.service.cache, edited=True)))

    def feed(self) -> Feed:
        """It ranks nothing. A source that can't be read has no newest row."""
        with suppress(Error):
            options = self.service.options(Call("rank", {}))
            return Feed.of(self.all_rows().calendar, options, self.service.board_settings)
        return Feed()

    def all_rows(self) -> Table:
        """To select among a store's rows would mean reading them."""
        options = self.service.options(Call("rank", {}))
        return self.service.table(replace(options, where=None) if self.service.store else options)

    def edit(self, edit: Edit) -> Record:
        term = edit.term and term_of(self.store, edit.term)
        if edit.action == "undo":
            return self.store.undo(term or edit.author if edit.id is None else edit.id)._asdict()
        return self.store.decide(edit.action, term, edit.label, author=edit.author)._asdict()

    def _board(self, choice: Choice) -> Board:
        service = self.service
        options = service.options(Call("rank", {"window": choice.window} if choice.window else {}))
        settings = replace(service.board_settings, half_life=choice.half_life or service.board_settings.half_life)
        return Board(options, settings, service.cache, service.defaults.get("top"))

    def _refresh(self, board: Board) -> Standings:
        if self.service.store:
            self.feed()  # So that the service sees rows that are dated ahead, and asks again when they are due.
            return board.of_store(self.service.store)
        with self._lock, suppress(NoData):
            version, options = self.service.version(), replace(self.service.options(Call("rank", {})), by=None)
            return board.refresh(
                self.service.table(options), self._states.setdefault(board.name, {}), Edits(()), version
            )
        return Standings()


async def parsed(request: Request, model: type[Body]) -> Body:
    """FastAPI would read a body of any size."""
    try:
        return model.model_validate_json(await body_of(request))
    except ValidationError as error:
        raise RequestValidationError(
            [each | {"loc": ("body", *each["loc"], "body")} for each in error.errors()]
        ) from None


def _body(model: type[BaseModel]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": model.model_json_schema()}}}}


def router(boards: Boards, posts: Posts) -> APIRouter:
    routes = APIRouter()

    @routes.get("/api/board")
    def board(choice: Annotated[Choice, Query()]) -> Record:
        """The stories that a site can publish."""
        return boards.standings(choice).to_dict(choice.top or boards.service.defaults.get("top"))

    @routes.get("/api/board/queue")
    def queue(choice: Annotated[Choice, Query()]) -> Record:
        """The stories that wait for approval, with their evidence."""
        return boards.queue(choice)

    @routes.get("/api/decisions")
    def decisions() -> Record:
        """All that editors have decided, the oldest first."""
        return {"rows": [each._asdict() for each in boards.store.decisions()]}

    @routes.post("/api/decisions", openapi_extra=_body(Edit))
    async def decide(request: Request) -> Record:
        """Block, pin, rename, approve or undo. It is durable once this answers."""
        edit = await parsed(request, Edit)
        return await posts.finish(lambda: boards.edit(edit))

    @routes.post("/api/forget", openapi_extra=_body(Forget))
    async def forget(request: Request) -> Record:
        """Remove rows for good. No file of the store holds their bytes once this answers."""
        given = (await parsed(request, Forget)).model_dump()
        return asdict(await posts.finish(lambda: boards.store.forget(**given)))

    return routes
