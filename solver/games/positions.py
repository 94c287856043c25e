"""From a user's text to positions: works out the game, then reads a position or a move list."""

from __future__ import annotations

import re

from solver.core.errors import BadInput, located
from solver.core.game import Position
from solver.core.movelist import play_moves

from .registry import GAMES, GameSpec

_GAME_LINE = re.compile(r"game\s*:(.*)", re.IGNORECASE)


def read_position(text: str, spec: GameSpec, moves: str = "") -> Position:
    """The position, move list or `start` in `text`, and then `moves`."""
    text = text.strip()
    for kind in GAMES.values():
        if (shown := kind.shown_by_position(text)) is not None:
            game = spec.merged(GameSpec(kind.name, shown)).create()
            return play_moves(game.read_position(text), moves)
    if text.lower() in ("start", "startpos"):
        text = ""
    game = spec.merged(shown_by_moves(f"{text} {moves}")).create()
    return play_moves(play_moves(game.start(), text), moves)


def shown_by_moves(text: str) -> GameSpec:
    """The game whose notation a move list is in, if only one fits."""
    names = [kind.name for kind in GAMES.values() if kind.looks_like_moves(text)]
    return GameSpec(names[0] if len(names) == 1 else None)


def content_lines(text: str, spec: GameSpec) -> tuple[GameSpec, list[tuple[int, str]]]:
    """A file's numbered lines, less blanks and `#` comments, and `spec` under its `game:` line."""
    lines = [
        (number, content)
        for number, line in enumerate(text.split("\n"), start=1)
        if (content := line.partition("#")[0].strip())
    ]
    if lines and (game_line := _GAME_LINE.fullmatch(lines[0][1])):
        with located(f"line {lines[0][0]}"):
            return spec.merged(GameSpec.read(game_line[1])), lines[1:]
    return spec, lines


def read_positions(text: str, spec: GameSpec, moves: str = "") -> list[Position]:
    """The positions of a file that has one a line, each after `moves`."""
    spec, lines = content_lines(text, spec)
    if not lines:
        raise BadInput("there is no position in it")
    positions = []
    for number, line in lines:
        with located(f"line {number}"):
            positions.append(read_position(line, spec, moves))
    return positions
