"""What a page may ask of the server. No request names a file, a program or an engine."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from solver.analysis.review.reviewer import DEFAULT_SECONDS, Reviewer
from solver.analysis.review.searcher import Stopped
from solver.core.board_data import Draft
from solver.core.engine import Limit
from solver.core.errors import BadInput
from solver.core.game import Position, Side
from solver.core.movelist import play_moves, play_turn
from solver.core.options import Choice, Integer, Option
from solver.games.positions import read_position
from solver.games.registry import GAMES, GameSpec, read_game
from solver.io.reading import MAX_FILE_BYTES
from solver.io.studies_file import Study
from solver.play.next_level import next_level
from solver.records.reading import read_games
from solver.records.record import Record
from solver.records.studies import record_of, study_of

from .chooser import GameChooser
from .engines import EnginePool
from .explorer import Explorer
from .jobs import Job
from .library import Library, position_as_texts, study_as_pgn
from .live_analysis import watch
from .opponent import SealedMoves
from .own_games import own_progress
from .reviews import judgement_json, review_json
from .store import Save, Store
from .training import Trainer
from .views import Json, rules_json, view_json

Level = Annotated[float, Meta(ge=1, le=8)]
Name = Annotated[str, Meta(max_length=100)]

_FEW_CHOICES = 10
_UPLOADS_KEPT = 3


class EmptyRequest(Struct):
    pass


class IdRequest(Struct):
    id: Name


class HoldRequest(IdRequest):
    study: Study


class ChoiceRequest(Struct):
    file: Name = "given"
    """The id of an upload, or `given` for what the command was given."""
    number: int | None = None
    search: str = ""


class SearchRequest(Struct):
    search: str = ""
    count: int = 50


class PgnRequest(Struct):
    study: Study
    review: Json | None = None


class Place(Struct):
    """A position, given as the moves that lead to it."""

    game: str
    origin: str | None
    moves: list[str]

    def position(self) -> Position:
        game = read_game(self.game)
        position = game.read_position(self.origin) if self.origin else game.start()
        for turn in self.moves:
            position = play_turn(position, turn)
        return position


class SetupRequest(Struct):
    game: str | None = None
    position: str = ""


class ViewRequest(Struct):
    place: Place
    draft: dict[Side, str] = {}

    def read(self) -> tuple[Position, Draft]:
        position = self.place.position()
        return position, {side: position.read_move(side, text) for side, text in self.draft.items()}


class ExploreRequest(Struct):
    place: Place
    file: Name | None = None
    """The file whose games count, as in `ChoiceRequest`. Without one, the studies count."""
    player: str = ""


class MovesRequest(Struct):
    place: Place
    text: str


class WatchRequest(ViewRequest, kw_only=True):
    page: Name
    next_turn: str | None = None


class JudgeRequest(ViewRequest, kw_only=True):
    page: Name
    level: Level
    rival: Name | None = None
    """A good move to compare with."""


class ReviewLine(Struct):
    page: Name
    study: Study
    seconds: Annotated[float, Meta(ge=0.001, le=10)]
    level: Level | None = None
    learner: Side | None = None


class Commit(Struct):
    """Asks the engine to choose its move, and to keep it secret until `Reveal`."""

    page: Name
    place: Place
    side: Side
    level: Level


class Reveal(Struct):
    """Asks for the whole turn, given the engine's ticket and the person's moves."""

    ticket: Name
    answers: dict[Side, str]


class TryRequest(Struct):
    key: Annotated[str, Meta(max_length=2000)]
    showing: Annotated[int, Meta(ge=0, le=10**6)]
    moves: list[str]
    move: str | None


class ProgressRequest(Struct):
    by: Literal["month", "game"]


class Endpoints:
    """Each method takes a request's checked body. Jobs also take the `Job` that they run in."""

    def __init__(self, chooser: GameChooser, engines: EnginePool, store: Store) -> None:
        self._chooser, self._engines, self._store = chooser, engines, store
        self._sealed, library = SealedMoves(), Library(store)
        self._explorer = Explorer(store, engines)
        self._uploads: dict[str, GameChooser] = {}
        self._lock = Lock()
        trainer = self.trainer = Trainer(store)
        self.calls: dict[str, tuple[type[Any], Callable[[Any], object]]] = {
            "is_stored": (IdRequest, lambda asked: store.has(asked.id)),
            "about": (EmptyRequest, self._server_info),
            "choose": (ChoiceRequest, self._choose),
            "explore": (ExploreRequest, self._explore),
            "setup": (SetupRequest, _new_study_json),
            "rules": (SetupRequest, lambda asked: rules_json(read_game(asked.game))),
            "view": (ViewRequest, lambda asked: view_json(*asked.read())),
            "moves": (
                MovesRequest,
                lambda asked: play_moves(asked.place.position(), asked.text).history,
            ),
            "pgn": (PgnRequest, lambda asked: study_as_pgn(asked.study, asked.review)),
            "texts": (Place, lambda place: position_as_texts(place.position())),
            "reveal": (Reveal, lambda asked: self._sealed.reveal(asked.ticket, asked.answers)),
            "save": (Save, store.save),
            "load": (IdRequest, lambda asked: library.load(asked.id)),
            "hold": (HoldRequest, lambda asked: library.hold(asked.id, asked.study)),
            "studies": (SearchRequest, lambda asked: library.find(asked.search, asked.count)),
            "export": (SearchRequest, lambda asked: library.export(asked.search)),
            "delete": (IdRequest, lambda asked: store.delete(asked.id)),
            "leave": (IdRequest, lambda asked: engines.release(asked.id)),
            "next_level": (Study, _next_level),
            "train_next": (EmptyRequest, lambda _: trainer.next()),
            "train_restock": (EmptyRequest, lambda _: trainer.restock()),
            "train_try": (TryRequest, lambda asked: trainer.respond(*structs.astuple(asked))),
            "progress": (ProgressRequest, lambda asked: own_progress(store, asked.by)),
        }
        self.jobs: dict[str, tuple[type[Any], Callable[[Any, Job], object]]] = {
            "watch": (WatchRequest, self._stream_analysis),
            "review": (ReviewLine, self._review),
            "judge": (JudgeRequest, self._judge_move),
            "commit": (Commit, self._seal_engine_move),
        }

    def upload(self, data: bytes, game: str) -> Json:
        """The only game of a file, or its list. `game` has any rules that the file leaves open."""
        given = GameSpec.read(game.strip() or None)
        file = read_games(data, given)
        chooser, id = GameChooser(file.games, given, notes=file.notes), secrets.token_hex(4)
        if len(file.games) > 1:
            with self._lock:
                self._uploads[id] = chooser
                if len(self._uploads) > _UPLOADS_KEPT:
                    del self._uploads[next(iter(self._uploads))]
        return chooser.choose() | {"file": id}

    def _find_file(self, id: str) -> GameChooser:
        if not (chooser := self._chooser if id == "given" else self._uploads.get(id)):
            raise BadInput("that file is no longer open; choose it again")
        return chooser

    def _choose(self, asked: ChoiceRequest) -> Json:
        return self._find_file(asked.file).choose(asked.number, asked.search) | {"file": asked.file}

    def _explore(self, asked: ExploreRequest) -> Json:
        file = self._find_file(asked.file) if asked.file else None
        return self._explorer.explore(asked.place.position(), file, asked.player)

    def _server_info(self, _: EmptyRequest) -> Json:
        return {
            "games": {name: list(map(_option_json, kind.options)) for name, kind in GAMES.items()},
            "largest_upload": MAX_FILE_BYTES,
            "keeps_work": self._store.is_lasting,
        }

    def _stream_analysis(self, asked: WatchRequest, job: Job) -> None:
        position, draft = asked.read()
        spec = self._engines.analyst(position.game)
        with self._engines.lease(job, asked.page, position.game, spec) as running:
            watch(job, running, spec.limit(Limit(), math.inf), position, draft, asked.next_turn)

    def _review(self, asked: ReviewLine, job: Job) -> None:
        record = record_of(asked.study)
        if not record.turns:
            raise BadInput("there are no moves to review")
        game = record.root.position.game
        spec = self._engines.analyst(game)
        with self._engines.lease(job, asked.page, game, spec) as running:
            running.limit = spec.limit(Limit(), asked.seconds)
            reviewer = Reviewer(running, lambda share: job.tell({"progress": share}))
            job.stops_with(reviewer.stop)
            with suppress(Stopped):
                review = reviewer.review(record, spec.name, asked.level, asked.learner)
                job.tell({"review": review_json(review)})

    def _judge_move(self, asked: JudgeRequest, job: Job) -> None:
        position, draft = asked.read()
        if len(draft) != 1:
            raise BadInput("give one side's move to be judged")
        ((side, move),) = draft.items()
        spec = self._engines.analyst(position.game)
        with self._engines.lease(job, asked.page, position.game, spec) as running:
            running.limit = spec.limit(Limit(), DEFAULT_SECONDS)
            reviewer = Reviewer(running)
            job.stops_with(reviewer.stop)
            with suppress(Stopped):
                rival = asked.rival and position.read_move(side, asked.rival)
                job.tell(judgement_json(reviewer.judge(position, side, move, asked.level, rival)))

    def _seal_engine_move(self, asked: Commit, job: Job) -> None:
        position = asked.place.position()
        if asked.side not in position.movers:
            raise BadInput(f"it is not {asked.side.label}'s turn")
        spec = self._engines.level(position.game, asked.level)
        with self._engines.lease(job, asked.page, position.game, spec) as running:
            running.start(position, asked.side, live=False)
            job.stops_with(running.stop)
            move = running.result().best
        if move and not job.cancelled.is_set():
            job.tell({"ticket": self._sealed.seal(position, asked.side, move)})


def _next_level(study: Study) -> float:
    if study.play is None:
        raise BadInput("that is not a game against a level")
    return next_level(record_of(study), study.play.side, study.play.level)


def _new_study_json(asked: SetupRequest) -> Json:
    position = read_position(asked.position, GameSpec.read(asked.game))
    study = study_of(Record.leading_to(position))
    return {"study": study, "rules": rules_json(position.game), "view": view_json(position)}


def _option_json(option: Option[Any]) -> Json:
    kind, choices = option.type, None
    if isinstance(kind, Choice):
        choices = kind.values
    elif isinstance(kind, Integer) and kind.high - kind.low < _FEW_CHOICES:
        choices = tuple(map(str, range(kind.low, kind.high + 1)))
    default = str(option.default)
    return {"name": option.name, "help": option.help, "default": default, "choices": choices}
