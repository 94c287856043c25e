"""An outside program as an engine."""

from __future__ import annotations

import math
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from solver.core.engine import (
    PLAY,
    Analysis,
    Candidate,
    Control,
    EngineFault,
    Focus,
    Limit,
    Patience,
    SupervisedEngine,
)
from solver.core.errors import BadInput, quoted, unknown
from solver.core.game import Game, Position, Side
from solver.core.kinds import MEMORY, THREADS, EngineSpec
from solver.core.stopwatch import Stopwatch
from solver.parallel.child_process import describe_exit

from . import protocol
from .kind import COMMAND, FOLDER, OWN_OPTION, RESTART
from .process import LineProcess, Log

_POLL_SECONDS = 0.05
_MIN_HANDSHAKE = 5.0
_GRACE = 1.0  # Seconds to obey `stop` or `quit`.
_TIMEOUTS_WITHOUT_PROGRESS = 10
_OPTION_LINE = re.compile(r"option\s+name\s+(\S.{0,200}?)\s+type\s(.*)", re.IGNORECASE)
_MAX_OPTIONS = 1000


@dataclass(frozen=True)
class _DeclaredOption:
    name: str
    largest: int | None


class UgiEngine(SupervisedEngine):
    """Starts its program in `new_game`, and again there after any fault."""

    def __init__(self, game: Game, spec: EngineSpec, threads: int) -> None:
        super().__init__()
        command = COMMAND.of(spec.values)
        if command is None:
            raise BadInput("ugi: cmd is missing; write it like ugi:cmd=./engine")
        self._game, self._spec, self._threads = game, spec, threads
        self._command = (os.path.expanduser(command[0]), *command[1:])
        folder = FOLDER.of(spec.values)
        self._folder = folder and os.path.expanduser(folder)
        self._own_options: dict[str, str] = {
            key.removeprefix(OWN_OPTION.name): value
            for key, value in spec.values.items()
            if key.startswith(OWN_OPTION.name)
        }
        self._declared: dict[str, _DeclaredOption] = {}
        self._process: LineProcess | None = None
        self._complaint = ""
        self._stopwatch = Stopwatch()
        self.log: Log | None = None

    def files(self) -> list[str]:
        """The program, and whichever of its arguments and options name files."""
        program, *arguments = self._command
        if os.sep not in program:
            program = shutil.which(program) or program
        words = [program, *arguments, *self._own_options.values()]
        words += [argument.partition("=")[2] for argument in arguments]
        paths = (os.path.join(self._folder or "", word) for word in words)
        return list(filter(os.path.isfile, paths))

    def warnings(self) -> list[str]:
        """What the started program does not offer of the spec, or complains about."""
        names = [option.name for option in self._declared.values()]
        found = [
            str(unknown("option", name, names))
            for name in self._own_options
            if name.lower() not in self._declared
        ]
        for key, name in ((THREADS.name, "Threads"), (MEMORY.name, "Hash")):
            if key in self._spec.values and name.lower() not in self._declared:
                found.append(f"it has no {name} option, so {key}= does not reach it")
        if self._complaint:
            found.append(f"it says: {self._complaint}")
        return found

    def new_game(self, seed: int) -> None:
        if RESTART.of(self._spec.values) == "yes":
            self.close()
        if self._process is not None:
            try:
                return self._begin_game(self._process, seed)
            except EngineFault:
                pass  # It failed between games, which costs it none.
        return self._begin_game(self._start_program(), seed)

    def _start_program(self) -> LineProcess:
        try:
            self._process = process = LineProcess(self._command, self._folder, self.log)
        except OSError as error:
            raise EngineFault("crash", self._why_not_started(error)) from None
        self._declared = {}
        seconds = max(self.patience.timeout / 4, _MIN_HANDSHAKE)
        for line in self._send_and_read_until(process, "ugi", "ugiok", seconds):
            if line.startswith("id name"):
                self.identity = line.removeprefix("id name").strip()[:200]
            elif (option := _OPTION_LINE.match(line)) and len(self._declared) < _MAX_OPTIONS:
                largest = re.search(r"\smax\s+([0-9]{1,20})\b", option[2])
                declared = _DeclaredOption(option[1], int(largest[1]) if largest else None)
                self._declared[option[1].lower()] = declared
        self._set_unless_in_spec(process, "Game", self._game.spec)
        if "threads" in self._declared:
            self._set_unless_in_spec(process, "Threads", self._threads)
        if "hash" in self._declared and MEMORY.name in self._spec.values:
            self._set_unless_in_spec(process, "Hash", MEMORY.of(self._spec.values))
        for name, value in self._own_options.items():
            self._set_option(process, name, value)
        self._await_ready(process)
        return process

    def _why_not_started(self, error: OSError) -> str:
        program = self._command[0]
        message = f"{error.filename or program}: {error.strerror}"
        if len(self._command) > 1 and os.path.isfile(" ".join(self._command)):
            return f"{message}; a path with spaces needs quotes inside the spec"
        if os.sep not in program and os.path.isfile(os.path.join(self._folder or "", program)):
            return f"{message}; did you mean ./{program}?"
        return message

    def _begin_game(self, process: LineProcess, seed: int) -> None:
        if option := self._declared.get("seed"):
            self._set_unless_in_spec(process, "Seed", 1 + seed % (option.largest or 2**31 - 1))
        process.send("uginewgame")
        self._await_ready(process)

    def _set_unless_in_spec(self, process: LineProcess, name: str, value: object) -> None:
        """Set an option, unless the spec sets it itself."""
        if name.lower() not in map(str.lower, self._own_options):
            self._set_option(process, name, value)

    def _set_option(self, process: LineProcess, name: str, value: object) -> None:
        declared = self._declared.get(name.lower())
        process.send(f"setoption name {declared.name if declared else name} value {value}")

    def _await_ready(self, process: LineProcess) -> None:
        seconds = max(self.patience.timeout, _MIN_HANDSHAKE)
        for line in self._send_and_read_until(process, "isready", "readyok", seconds):
            if line.lower().startswith("info string error"):
                self._complaint = line.removeprefix("info string ")[:200]

    def _send_and_read_until(
        self, process: LineProcess, question: str, answer: str, seconds: float
    ) -> Iterator[str]:
        """Sends `question`, and yields the lines that come before `answer`."""
        process.send(question)
        deadline = self._stopwatch.read() + seconds
        while True:
            while process.lines:
                if (line := process.lines.popleft()) == answer:
                    return
                yield line
            if process.ended:
                raise self._end_as_crash(f"before it answered {question}")
            if self._stopwatch.read() > deadline:
                late = f"it did not answer {question} within {seconds:g} s"
                raise self._fail_with("time", f"{late}; does it flush its output?")
            process.exchange(_POLL_SECONDS)

    def search(
        self, position: Position, side: Side, limit: Limit, control: Control, focus: Focus = PLAY
    ) -> Analysis:
        if self._process is None:
            self.new_game(0)
        assert self._process is not None
        started = self._stopwatch.read()
        self._process.exchange(0)
        self._process.lines.clear()  # Whatever it said after its last move is no answer to this.
        self._process.send(
            protocol.write_position(position), protocol.write_go(position, side, limit)
        )
        thinking = _SearchProgress(side, limit, self.patience, self._stopwatch)
        answer = self._await_move(self._process, position, thinking, control)
        try:
            move = position.read_move(side, answer)
        except BadInput as error:
            raise self._fail_with("illegal", f"it played {quoted(answer)}: {error}") from None
        listed = (Candidate(move, thinking.score, probability=1.0, line=(move,)),)
        return Analysis(
            position,
            move,
            thinking.score,
            nodes=thinking.nodes,
            seconds=self._stopwatch.read() - started,
            candidates={} if focus == PLAY else {side: listed},
        )

    def _await_move(
        self, process: LineProcess, position: Position, thinking: _SearchProgress, control: Control
    ) -> str:
        stop_deadline = math.inf
        while True:
            seconds = min(thinking.deadline() - self._stopwatch.read(), _POLL_SECONDS)
            process.exchange(seconds)
            if process.lines:
                if (answer := thinking.read_lines(process)) is not None:
                    return answer
                control.report(lambda: Analysis(position, None, thinking.score), milestone=True)
            if process.ended:
                raise self._end_as_crash("while it thought")
            if control.stopped and stop_deadline == math.inf:
                process.send("stop")
                stop_deadline = self._stopwatch.read() + _GRACE
            if self._stopwatch.read() > stop_deadline:
                raise self._fail_with("time", f"it did not obey stop within {_GRACE:g} s")
            if self._stopwatch.read() > thinking.deadline():
                raise self._fail_with("time", thinking.why_late())

    def _end_as_crash(self, when: str) -> EngineFault:
        status, stderr = self._end_process(_GRACE)
        return EngineFault("crash", f"it {describe_exit(status)} {when}{stderr}")

    def _fail_with(self, reason: str, message: str) -> EngineFault:
        """Kills the program, and returns the fault to raise, with the end of its stderr."""
        return EngineFault(reason, message + self._end_process(0)[1])

    def _end_process(self, grace: float) -> tuple[int, str]:
        process, self._process = self._process, None
        assert process is not None
        status = process.end(grace)
        return status, process.stderr_tail and f"\nIts stderr ended with:\n{process.stderr_tail}"

    def close(self) -> None:
        if self._process is not None:
            self._process.send("quit")
            self._end_process(_GRACE)


class _SearchProgress:
    """What a program has said during one search, and how long it may still take."""

    def __init__(self, side: Side, limit: Limit, patience: Patience, stopwatch: Stopwatch) -> None:
        self._stopwatch = stopwatch
        self._side, self._limit, self._patience = side, limit, patience
        self._started = self._heard = self._progressed = self._stopwatch.read()
        self._allowed = limit.allowed(side)
        self.score: float | None = None
        self.nodes: int | None = None

    def read_lines(self, process: LineProcess) -> str | None:
        """Take in the lines so far. Returns the move once it has come."""
        self._heard = self._stopwatch.read()
        answer, scored, counted = None, [], ""
        while process.lines and answer is None:
            line = process.lines.popleft()
            if line.startswith("bestmove"):
                answer = line.removeprefix("bestmove").partition(" ponder ")[0].strip()
            elif line.startswith("info"):
                line = line.partition(" string")[0]  # The rest is free text.
                if _is_about_best_line(line):
                    scored += [line] if "score" in line or "wdl" in line else []
                    counted = line if "nodes" in line else counted
        scores = (protocol.read_score(line, self._side) for line in reversed(scored))
        self.score = next((score for score in scores if score is not None), self.score)
        if (nodes := protocol.read_nodes(counted)) is not None:
            if (self.nodes or 0) < nodes <= (self._limit.nodes or math.inf):
                self._progressed = self._heard
            self.nodes = nodes
        return answer

    def deadline(self) -> float:
        if self._allowed < math.inf:
            return self._started + self._allowed + self._patience.margin
        if self._limit.nodes is None and self._limit.depth is None:
            return math.inf
        # Chatter alone must not keep a game open for ever.
        timeout = self._patience.timeout
        return min(self._heard + timeout, self._progressed + timeout * _TIMEOUTS_WITHOUT_PROGRESS)

    def why_late(self) -> str:
        waited = f"it gave no move in {self._stopwatch.read() - self._started:.3g} s"
        return waited if self._allowed == math.inf else f"{waited}, with {self._allowed:.3g} s"


def _is_about_best_line(info: str) -> bool:
    return "multipv" not in info or re.search(r"multipv\s+1\b", info) is not None
