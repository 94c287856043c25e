"""Games of a level against itself, kept in a folder so that they are played only once."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from solver.analysis.review.level_model import quick_engine
from solver.core.game import Game, Move, Position, Side
from solver.core.movelist import play_turn
from solver.core.seeds import derive_seed
from solver.games.game_loop import Player, play_game
from solver.games.openings import random_opening
from solver.games.registry import GAMES
from solver.records.record import Record

_LEVEL_THAT_REPEATS = 2


def opening_turns(game: Game, level: int) -> int:
    """One level of Catchup would always play the same game, so it starts with random turns."""
    return GAMES[game.name].default_opening_turns * (level == _LEVEL_THAT_REPEATS)


def players(game: Game, level: int) -> dict[Side, Player]:
    features = GAMES[game.name].level_features(game)
    spec = [*features.quick_levels, *features.stand_ins][level - 1]
    return {side: Player(*quick_engine(spec, game)) for side in Side}


def self_play(folder: Path, game: Game, level: int, count: int) -> list[Record]:
    """The folder's name is part of the seeds, so two folders share no game."""
    folder.mkdir(parents=True, exist_ok=True)
    path, seated = folder / f"{game.name}-{level}.txt", players(game, level)
    lines = path.read_text().splitlines() if path.exists() else []
    for index in range(len(lines), count):
        seed = derive_seed(folder.name, level, index)
        opening = random_opening(game, opening_turns(game, level), seed)
        lines.append(" ".join(play_game(opening, seated, seed).position.history))
        with path.open("a") as file:
            print(lines[-1], file=file)
    return [_record(game, level, line) for line in lines[:count]]


def chosen_moves(record: Record, side: Side) -> list[tuple[Position, Move]]:
    """A side's moves after the opening, each with its position."""
    return [
        (position, record.moves(index)[side])
        for index, position in enumerate(record.positions)
        if side in position.movers and index >= record.opening_turns
    ]


def _record(game: Game, level: int, line: str) -> Record:
    position: Position = game.start()
    for turn in line.split():
        position = play_turn(position, turn)

    return replace(Record.leading_to(position), opening_turns=opening_turns(game, level))
