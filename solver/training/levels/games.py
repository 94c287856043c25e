"""Games between engines, kept in a folder so that each is played only once."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from solver.analysis.review.skill import quick_engine
from solver.core.game import Game, Side
from solver.core.seeds import derive_seed
from solver.games.catchup.cells import SIZES
from solver.games.catchup.rules import RULE_NAMES, Catchup
from solver.games.game_loop import Player, play_game
from solver.games.openings import random_opening
from solver.games.registry import GAMES, read_game
from solver.records.record import Record

_STAND_INS = {
    "auto:time=3,vary=yes": "auto:nodes=2000,vary=yes",
    "auto:model=none,time=0.05": "auto:model=none,time=0.02",
    "auto:time=0.5": "auto:nodes=400",
}
"""For the slowest levels, engines that play much like them in far less time."""
_REPEATS_ITSELF = "mcts:nodes=1"


def variants(name: str) -> list[Game]:
    """The rules that get a fit of their own. The default comes first."""
    games: list[Game] = [read_game(name)]
    if isinstance(games[0], Catchup):
        games += [Catchup(size, rules) for size in SIZES for rules in RULE_NAMES]
    return list(dict.fromkeys(games))


def level_engine(game: Game, level: int) -> str:
    spec = GAMES[game.name].levels[level - 1]
    return _STAND_INS.get(spec, spec)


def games_between(folder: Path, game: Game, white: str, black: str, count: int) -> list[Record]:
    """Plays `count` games, or reads them from `folder`, whose name is part of their seeds."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{game.spec} {white} {black}.txt"
    lines = path.read_text().splitlines() if path.exists() else []
    opening = GAMES[game.name].default_opening_turns if white == black == _REPEATS_ITSELF else 0
    if len(lines) < count:
        specs = dict(zip(Side, (white, black), strict=True))
        players = {side: Player(*quick_engine(spec, game)) for side, spec in specs.items()}
        for index in range(len(lines), count):
            seed = derive_seed(folder.name, path.name, index)
            end = play_game(random_opening(game, opening, seed), players, seed).position
            lines.append(" ".join(end.history))
        path.write_text("\n".join(lines) + "\n")
    ends = (game.start().play(line) for line in lines[:count])
    return [replace(Record.leading_to(end), opening_turns=opening) for end in ends]


def match_score(folder: Path, game: Game, first: str, second: str, games: int) -> float:
    """The share of the points that `first` gets, with each colour in half of the games."""
    points = 0.0
    for side, seated in zip(Side, ((first, second), (second, first)), strict=True):
        records = games_between(folder, game, *seated, games // 2)
        points += sum(side.share(each.winner.score) for each in records if each.winner)
    return points / (games // 2 * 2)
