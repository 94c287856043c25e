"""What `solver play` says and asks, turn by turn."""

from __future__ import annotations

import getpass
import shlex
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

from solver.analysis.review.text import wrapped
from solver.analysis.review.wording import comment
from solver.analysis.running import RunningAnalysis
from solver.core.engine import PLAY, Analysis, Focus
from solver.core.errors import BadInput
from solver.core.game import Move, Position, Side, Winner
from solver.io.terminal import Style, paint, printable
from solver.io.writing import output_file
from solver.play.coach import Coach, explanation
from solver.play.next_level import next_level
from solver.play.session import GameSession
from solver.records.record import Record

from .output import wants_colour, with_flags
from .review_commands import review_command

_COMMANDS = {
    "hint": "the engine's advice",
    "eval": "the chances, and the best moves",
    "try": "try MOVE shows where a move leads, without playing it",
    "undo": "take back your last move",
    "save": "write the game to a file; save NAME chooses the file",
    "board": "show the position again",
    "resign": "give up",
    "quit": "stop, and print the moves so far",
    "help": "this list",
}
_COMMAND_ALIASES = {"exit": "quit", "q": "quit", "?": "help"}
_YES, _NO = ("y", "yes", "undo"), ("", "n", "no")
_MOVES_IN_A_HINT = 3
_LONGEST_LINE = 10_000


@dataclass(frozen=True)
class Thinker:
    name: str
    running: RunningAnalysis
    level: float | None = None

    def think(self, position: Position, side: Side, focus: Focus = PLAY) -> Analysis:
        """Searches for `side`. It shows no progress, which would give away a secret move."""
        return self.running.search(position, side, focus=focus)


class Dialogue:
    def __init__(
        self,
        session: GameSession,
        opponent: Thinker | None,
        adviser: Thinker,
        coach: Coach,
        is_coached: bool,
    ) -> None:
        """The coach always answers `eval` and `try`, but comments only if `is_coached`."""
        self._session, self._opponent, self._adviser = session, opponent, adviser
        self._coach, self._is_coached = coach, is_coached
        self._typed_ahead: str | None = None
        self._colour = wants_colour(sys.stdout)
        self._saved: set[Path] = set()

    def run(self) -> None:
        """Plays the game. However it stops, the moves so far are the last thing printed."""
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (gives `input` its line editing)
        try:
            self._greet()
            with suppress(EOFError):
                while self._session.winner is None:
                    self._play_turn()
                self._announce_result()
        finally:
            self._print_record()

    def _player_names(self) -> dict[Side, str]:
        if self._opponent is None:
            return {}
        engine = printable(self._opponent.name)
        return {side: "You" if side in self._session.people else engine for side in Side}

    def _greet(self) -> None:
        print(paint(self._session.game.title, Style.BOLD, self._colour))
        names = [f"{side.label}: {name}." for side, name in self._player_names().items()]
        print(*names or ["Two people at one keyboard."], f"Commands: {', '.join(_COMMANDS)}.")

    def _show_board(self) -> None:
        board = self._session.renderer.position_text(self._session.position, self._colour)
        print("", *board, "", sep="\n")

    def _play_turn(self) -> None:
        position, people = self._session.position, self._session.people
        moves: dict[Side, Move] = {}
        source = ""
        if asked := [side for side in position.movers if side in people]:
            self._show_board()
        for side in position.movers:
            if self._opponent and side not in people:
                found = self._opponent.think(position, side)
                assert found.best is not None
                moves[side], source = found.best, ", from the opening book" * found.book
                if asked:
                    print(f"{side.label} has chosen its move.")
        unseen = len(asked) > 1
        while any(side not in moves for side in asked):
            for side in asked:
                if (move := self._ask_for_move(side, unseen)) is None:
                    return
                moves[side] = move
            # Comments wait for both secret moves. The engine's stays, since nobody has seen it.
            if self._is_coached and any(self._offer_takeback(side, moves[side]) for side in asked):
                moves = {side: move for side, move in moves.items() if side not in asked}
        told = " ".join(f"{side.label} plays {moves[side]}{source}." for side in position.movers)
        print(paint(f"Turn {len(position.history) + 1}: {told}", Style.BOLD, self._colour))
        self._session.play(moves)

    def _offer_takeback(self, side: Side, move: Move) -> bool:
        """Prints the coach's comment on a move, and returns whether the person takes it back."""
        judgement = self._coach.judge(self._session.position, side, move)
        print(*wrapped(f"Coach: {comment(judgement)}"), sep="\n")
        if not judgement.is_fault:
            return False
        answer = self._ask_yes_or_no("Take it back? [y/N] ")
        if answer.lower() in _YES:
            print("Taken back.")
            return True
        if answer.lower() not in _NO:  # It was meant for the next prompt.
            self._typed_ahead = answer
        print(*wrapped(f"Coach: {explanation(judgement)}"), sep="\n")
        return False

    def _ask_yes_or_no(self, question: str) -> str:
        """The person's answer. At a terminal it asks again until that is yes, no or quit."""
        try:
            answer = self._next_input(question)
            while sys.stdin.isatty() and answer.lower() not in (*_YES, *_NO, "quit"):
                answer = self._next_input(question)
        except EOFError:  # The move was typed, so it belongs in the record.
            return "quit"
        return answer

    def _next_input(self, prompt: str, unseen: bool = False) -> str:
        line, self._typed_ahead = self._typed_ahead, None
        return _read_line(prompt, unseen) if line is None else line

    def _ask_for_move(self, side: Side, unseen: bool) -> Move | None:
        """The person's move, or None if a command has ended the turn."""
        session = self._session
        print(f"{side.label} to move: {session.renderer.task(session.position, side)}.")
        while True:
            line = self._next_input(f"{side.label}{' (unseen)' * unseen}> ", unseen)
            word, _, rest = line.partition(" ")
            word = _COMMAND_ALIASES.get(word.lower(), word.lower())
            try:
                if word in _COMMANDS:
                    if self._run_command(word, rest.strip(), side):
                        return None
                elif line:
                    return session.read_move(side, line)
            except BadInput as error:
                print(_bad_input_message(word, error, unseen))

    def _run_command(self, command: str, argument: str, side: Side) -> bool:
        """Carries out a typed command, and returns whether that ends the turn."""
        if command == "quit":
            raise EOFError
        if command == "resign":
            self._session.resigned = side
            return True
        if command == "undo":
            undone = self._session.undo()
            print("Taken back." if undone else "There is no move to take back.")
            return undone
        if command == "hint":
            advice = self._adviser.think(self._session.position, side, Focus(_MOVES_IN_A_HINT))
            print(self._coach.hint(advice, side))
        elif command == "eval":
            print(*self._coach.evaluation(self._session.position, side), sep="\n")
        elif command == "try":
            self._show_trial_move(side, argument)
        elif command == "save":
            self._save(argument)
        elif command == "board":
            self._show_board()
        else:
            print(*(f"  {name:8}{help}" for name, help in _COMMANDS.items()), sep="\n")
        return False

    def _show_trial_move(self, side: Side, text: str) -> None:
        session = self._session
        if not text:
            raise BadInput("name the move to try, after the word")
        moves = session.read_trial(side, text)
        picture = session.renderer.trial_text(session.position, side, moves, self._colour)
        print("", *picture, *self._coach.trial(session.position, side, moves), sep="\n")
        print("That was only a trial.")

    def _save(self, name: str) -> None:
        name = name.strip("\"'") or f"{self._session.game.name}-{datetime.now():%Y%m%d-%H%M%S}.txt"
        try:
            path = Path(name).expanduser()
            if path.exists() and path not in self._saved:
                raise BadInput(f"{name} exists already; save under another name")
            with output_file(path) as stream:
                print(self._session.record(self._player_names()), file=stream)
        except BadInput:
            raise
        except (OSError, ValueError, RuntimeError) as error:
            raise BadInput(f"cannot write {name}: {error}") from None
        self._saved.add(path)
        quoted = printable(shlex.quote(str(path)))
        print(f"Saved. Go on with `solver play --file {quoted}`,", end=" ")
        print(f"or review it with `solver analyze game {quoted}`.")

    def _announce_result(self) -> None:
        session, winner = self._session, self._session.winner
        assert winner is not None
        if session.resigned:
            result = f"{session.resigned.label} resigns. {session.resigned.other.label} wins."
        else:
            self._show_board()
            result = "A draw" if winner is Winner.DRAW else f"{winner.value.capitalize()} wins"
            result += f" ({session.position.ending})." if session.position.ending else "."
        print(paint(result, Style.BOLD, self._colour))
        if self._opponent and (level := self._opponent.level):
            (side,) = session.people
            record = replace(Record.leading_to(session.position), winner=winner)
            print(f"For an even game, try --level {next_level(record, side, level):g}.")

    def _print_record(self) -> None:
        if self._session.winner and self._session.position.history:
            print(f"\nTo review it: {review_command(self._session)}")
        print("\nThe game, as `solver analyze game` and `solver play --moves` read it:")
        print(self._session.record(), flush=True)


def _read_line(prompt: str, unseen: bool) -> str:
    if not sys.stdin.isatty():
        print(prompt, flush=True)
        if not (line := sys.stdin.buffer.readline(_LONGEST_LINE)):
            raise EOFError
        return line.decode(errors="replace").lstrip("\ufeff").strip()
    sys.stdout.flush()
    try:
        return (getpass.getpass(prompt) if unseen else input(prompt)).strip()
    except UnicodeDecodeError:
        return ""


def _bad_input_message(word: str, error: BadInput, unseen: bool) -> str:
    if word not in _COMMANDS and (meant := get_close_matches(word[:20], _COMMANDS, n=1)):
        return f"Did you mean {meant[0]}?"
    if unseen and word not in _COMMANDS:  # The cause would quote the move to the other person.
        return "That is not a legal move. Try again."
    return f"{printable(with_flags(str(error)))}. Try again."
