"""Our engines behind UGI. Commands are obeyed in their order, but `stop` and `quit` act at once."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from threading import Lock
from time import perf_counter
from typing import Any

from solver import __version__
from solver.analysis.running import DEFAULT_SECONDS, RunningAnalysis
from solver.core.engine import Limit
from solver.core.errors import BadInput, Failure, located, unknown
from solver.core.game import Game, Move, Position, Side, Winner
from solver.core.kinds import MEMORY, SEED, THREAD_COUNT, THREADS, EngineSpec
from solver.core.options import Choice, Integer, Option
from solver.games.positions import read_position
from solver.games.registry import (
    ENGINES_FOR_ANY_GAME,
    GameSpec,
    engine_kinds,
    game_of_engines,
    read_engine,
    read_game,
)
from solver.io.terminal import printable

from .answer import Answer, Question
from .go import Go, read_go, shortened
from .inbox import Inbox
from .protocol import PLAYERS

_NODES_AT_DEPTH_ONE = 1000  # For engines that have no depth, and would never stop.
_LARGEST_SPIN = 2**31 - 1
_SETOPTION = re.compile(r"name (.+?)(?: value(?: (.*))?)?", re.IGNORECASE)
_POSITION = re.compile(r"(?:startpos|fen (.+?))(?: moves(?: (.*))?)?", re.IGNORECASE)
_RESULTS = {Winner.WHITE: "p1win", Winner.BLACK: "p2win", Winner.DRAW: "draw", None: "none"}
# A runner waits for these answers, whatever went wrong.
_AWAITED = {"ugi": "ugiok", "isready": "readyok", "go": "bestmove none", "query": "response none"}
_OVERHEAD = Option("Move Overhead", Integer(0, 5000), 20, "Milliseconds kept back from each move")
_POLL_SECONDS = 0.005
_READY_SECONDS = 0.5  # How long `isready` keeps its place behind a command that waits.
_SHARED_OPTIONS: dict[str, Option[Any]] = {"Threads": THREADS, "Hash": MEMORY}


class Server:
    def __init__(
        self, engine: str, game: GameSpec, seed: int | None, write: Callable[[str], object]
    ) -> None:
        self._game_spec = game if game.name else GameSpec(game_of_engines([engine]))
        self._engine_text, self._seed = engine, seed
        self._write, self._write_lock = write, Lock()
        self._overrides: dict[str, Any] = {}
        self._game = self._game_spec.create()
        self._position: Position | None = self._game.start()  # None after a bad `position`.
        self._engine: RunningAnalysis | None = None
        self._made_from: tuple[Game, EngineSpec] | None = None
        self._in_game = False
        self._search: Answer | None = None
        self._inbox = Inbox(())
        self._overhead = _OVERHEAD.default
        self._spec()
        self._commands: dict[str, Callable[[str], None]] = {
            "ugi": self._send_id_and_options,
            "isready": self._answer_isready,
            "setoption": self._set_option,
            "uginewgame": self._new_game,
            "position": self._set_position,
            "go": self._go,
            "stop": lambda _: self._stop_search(),
            "query": self._answer_query,
            "debug": lambda _: None,
        }

    def serve(self, lines: Iterable[str]) -> None:
        """Obeys commands until `quit` or their end. A bad one gets an `info string error`."""
        self._inbox = Inbox(lines)
        try:
            for word, rest in self._inbox:
                if word == "quit":
                    return
                self._run_command(word, rest)
            self._await_search()
        finally:
            self._stop_search()
            if self._engine:
                self._engine.close()

    def _run_command(self, word: str, rest: str) -> None:
        try:
            if word not in self._commands:
                raise unknown("command", word, [*self._commands, "quit"])
            with located(word):
                self._commands[word](rest)
        except (BadInput, Failure, MemoryError) as error:
            self._send_error(error)
            if word in _AWAITED:
                self._say(_AWAITED[word])

    def _send_error(self, error: Exception) -> None:
        self._say(f"info string error: {str(error) or 'out of memory'}")

    def _say(self, line: str) -> None:
        with self._write_lock:
            self._write(printable(line))

    def _send_id_and_options(self, _: str) -> None:
        self._say(f"id name solver {__version__}")
        self._say("id author the solver project")
        self._say(f"option name Game type string default {self._game.spec}")
        self._say(f"option name Engine type string default {self._engine_text}")
        threads = f"default {self._spec().threads(1)} min 1 max {THREAD_COUNT.high}"
        self._say(f"option name Threads type spin {threads}")
        for name, option in self._engine_options().items():
            if option is not THREADS:
                self._say(f"option name {name} type {_ugi_type(option, self._spec())}")
        self._say(f"option name Seed type spin default 0 min 0 max {_LARGEST_SPIN}")
        self._say(f"option name {_OVERHEAD.name} type {_ugi_type(_OVERHEAD, self._spec())}")
        self._say("ugiok")

    def _spec(self) -> EngineSpec:
        """The engine's spec, with the options that `setoption` has changed."""
        spec = read_engine(self._engine_text, self._game)
        return replace(spec, values={**spec.values, **self._overrides})

    def _engine_options(self) -> dict[str, Option[Any]]:
        own = engine_kinds(self._game)[self._spec().kind].options
        return _SHARED_OPTIONS | {option.name: option for option in own if option.name.isalnum()}

    def _set_option(self, text: str) -> None:
        if not (match := _SETOPTION.fullmatch(text)):
            raise BadInput("write it like: setoption name Threads value 2")
        self._await_search()
        name, value = match[1].lower(), match[2] or ""
        with located(match[1]):
            if name == "game":
                self._position = None
                self._game_spec = GameSpec.read(value)
                self._game = self._game_spec.create()
                self._position = self._game.start()
            elif name == "engine":
                spec = read_engine(value, read_game(game_of_engines([value]) or self._game.spec))
                # Whoever sends commands may not start programs.
                if spec.kind in (kind.name for kind in ENGINES_FOR_ANY_GAME):
                    raise BadInput("an outside program can be named only by `engine`")
                self._engine_text = value
                shared = [option.name for option in _SHARED_OPTIONS.values()]
                self._overrides = {k: v for k, v in self._overrides.items() if k in shared}
            elif name.replace(" ", "") == "moveoverhead":
                self._overhead = _OVERHEAD.type.read(value)
            elif name == "seed":
                self._seed, self._in_game = SEED.read(value) or None, False
            else:
                self._set_engine_option(name, value)

    def _set_engine_option(self, name: str, value: str) -> None:
        options = {key.lower(): option for key, option in self._engine_options().items()}
        if option := options.get(name):
            unset = value in ("", "<empty>") and option.default is None
            self._overrides[option.name] = None if unset else option.type.read(value)
        else:
            self._say(f"info string there is no option {name[:60]}, so it is ignored")

    def _answer_isready(self, _: str) -> None:
        if self._engine is None or self._engine.wait(0):
            self._prepare_engine()
        self._say("readyok")

    def _prepare_engine(self) -> RunningAnalysis:
        wanted = self._game, self._spec()
        if self._engine is None or wanted != self._made_from:
            if self._engine:
                self._engine.close()
            self._engine = None  # Its memory goes before the next one takes any.
            self._engine = RunningAnalysis.open(wanted[1], self._game, threads=1, seed=self._seed)
            self._made_from, self._in_game = wanted, True
        if not self._in_game:
            self._engine.new_game(self._seed)
            self._in_game = True
        return self._engine

    def _new_game(self, _: str) -> None:
        self._await_search()
        self._in_game = False
        if self._position is not None:
            self._position = self._game.start()

    def _set_position(self, text: str) -> None:
        self._await_search()
        self._position = None
        if not (match := _POSITION.fullmatch(text)):
            raise BadInput("write it like: position startpos|fen POSITION [moves ...]")
        self._position = read_position(match[1] or "", self._game_spec, match[2] or "")
        self._game = self._position.game

    def _current_position(self) -> Position:
        if self._position is None:
            raise BadInput("the last position or game was refused; send a valid one")
        return self._position

    def _go(self, text: str) -> None:
        self._await_search()
        asked = perf_counter()
        request, position = read_go(text.split()), self._current_position()
        if not position.movers:
            raise BadInput("the game is over")
        if request.ignored:
            self._say(f"info string go: ignored {', '.join(request.ignored[:5])}")
        side = request.side or position.movers[0]
        if side not in position.movers:
            side = side.other
            self._say(f"info string go: it is {PLAYERS[side]}'s turn, so the move is for that side")
        only = self._allowed_moves(position, side, request.moves)
        question = Question(position, side, only, request.infinite)
        try:
            engine = self._prepare_engine()
            limit = self._search_limit(request, spent=perf_counter() - asked)
        except (BadInput, Failure, MemoryError) as error:
            self._send_error(error)
            self._say(f"bestmove {question.any_move}")
        else:
            self._search = Answer(engine, question, limit, self._say)

    def _allowed_moves(self, position: Position, side: Side, words: Iterable[str]) -> list[Move]:
        moves: dict[Move, None] = {}
        for word in words:
            try:
                moves[position.read_move(side, word)] = None
            except BadInput as error:
                self._say(f"info string go: searchmoves: {error}")
        return list(moves)

    def _search_limit(self, request: Go, spent: float) -> Limit:
        limit = shortened(request.limit, self._overhead / 1000, spent)
        if limit.depth and not limit.nodes and "depth" not in self._engine_options():
            limit = replace(limit, nodes=_NODES_AT_DEPTH_ONE * limit.depth**2)
        return limit if request.infinite else self._spec().limit(limit, DEFAULT_SECONDS)

    def _stop_search(self) -> None:
        if self._search is not None:
            self._search.stop()
            self._search.wait()
            self._search = None

    def _await_search(self) -> None:
        """Waits for the search's move, unless it is endless or a later command ends it."""
        started, inbox = perf_counter(), self._inbox
        while (search := self._search) and not search.wait(_POLL_SECONDS):
            if search.endless or inbox.holds("stop") or inbox.holds("quit"):
                break
            if perf_counter() - started > _READY_SECONDS and inbox.take("isready"):
                self._say("readyok")
        self._stop_search()

    def _answer_query(self, question: str) -> None:
        """Answers `query`. After a refused position it says that the game is over, without a
        result, since a runner that heard anything else would ask for moves for ever."""
        position = self._position
        movers, winner = (position.movers, position.winner) if position else ((), None)
        answers = {
            "p1turn": str(Side.WHITE in movers).lower(),
            "gameover": str(not movers).lower(),
            "result": _RESULTS[winner],
        }
        if question.lower() not in answers:
            raise unknown("question", question, answers)
        self._say(f"response {answers[question.lower()]}")


def _ugi_type(option: Option[Any], spec: EngineSpec) -> str:
    value, kind = option.of(spec.values), option.type
    if isinstance(kind, Integer) and value is not None:
        return f"spin default {value} min {kind.low} max {min(kind.high, _LARGEST_SPIN)}"
    if isinstance(kind, Choice):
        return " ".join([f"combo default {value}", *(f"var {each}" for each in kind.values)])
    return f"string default {'<empty>' if value is None else value}"
