"""Abstract Play's downloaded records and saved states. Any field but the moves may be wrong."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from solver.core.endings import Ending
from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from solver.core.movelist import plain_text, split_ending
from solver.games.positions import shown_by_moves
from solver.games.registry import GAMES, GameSpec

from .json_values import as_list, fields
from .parsed import Movetext, ParsedGame

_SIZES = (5, 6)  # The site's boards of Catchup, its default first.
_ANY_SIZE = [{"size": size} for size in _SIZES]
_NO_ENDING = Ending()
_PLAIN_TURN = re.compile(r"(?:[a-z][0-9]{1,2},?){1,3}")  # These need no cleaning, which is slow.
_SIDES_BY_NUMBER = {1.0: Side.WHITE, 2.0: Side.BLACK}


def read_record(record: Mapping[str, Any]) -> ParsedGame | None:
    """The game in a downloaded record, or None unless it is Catchup or Complexity."""
    header = fields(record.get("header"))
    game = fields(header.get("game"))
    site_name, hash_mark, _ = str(fields(header.get("site")).get("gameid")).partition("#")
    name = _game_name(game.get("name", header.get("game"))) or _game_name(hash_mark and site_name)
    if name and name not in GAMES:
        return None
    players = [
        {"name": player} if isinstance(player, str) else fields(player)
        for player in as_list(header.get("players"))
    ]
    parsed = ParsedGame(
        names={side: _name(player) for side, player in zip(Side, players, strict=False)},
        date=_date(header.get("date-end")) or _date(header.get("date-start")),
    )
    winner = _winner_by_results([_figure(player.get("result")) for player in players])
    return _with_moves(parsed, name, game.get("variants"), record.get("moves"), winner)


def read_state(state: Mapping[str, Any], wrapper_name: object = None) -> ParsedGame | None:
    """The game in a saved state, or None unless it is Catchup or Complexity."""
    name = _game_name(state.get("game")) or _game_name(wrapper_name)
    if name and name not in GAMES:
        return None
    stack = [fields(step) for step in as_list(state.get("stack"))]
    if stack and not stack[0].get("lastmove"):
        del stack[0]
    moves = [{"move": step.get("lastmove"), "result": step.get("_results")} for step in stack]
    numbers = [_figure(number) for number in as_list(state.get("winner"))]
    winner = _winner_by_results([float(number in numbers) for number in _SIDES_BY_NUMBER])
    has_stack = isinstance(state.get("stack"), list)
    return _with_moves(
        ParsedGame(), name, state.get("variants"), moves if has_stack else None, winner
    )


def _with_moves(
    parsed: ParsedGame, name: str, variants: object, moves: object, winner: Winner | None
) -> ParsedGame | None:
    try:
        turns, ending = _read_moves(moves)
    except BadInput as error:
        return replace(parsed, game=GameSpec(name or None), fault=str(error))
    if not (name := name or shown_by_moves(" ".join(turns)).name or ""):
        return None
    return replace(
        parsed,
        moves=Movetext(turns),
        game=GameSpec(name),
        likely=_likely_sizes(variants) if name == "catchup" else (),
        ending=Ending(ending.cause, winner or ending.winner),
    )


def _game_name(name: object) -> str:
    return re.sub(r"[\W_]", "", plain_text(name[:100]).lower()) if isinstance(name, str) else ""


def _name(player: Mapping[str, Any]) -> str:
    name = player.get("name")
    return str(name) if isinstance(name, str | int) and not isinstance(name, bool) else ""


def _date(value: object) -> str:
    date = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value) if isinstance(value, str) else None
    return date[0] if date else ""


def _figure(value: object) -> float | None:
    try:
        return float(value) if isinstance(value, str | int | float) else None
    except (ValueError, OverflowError):
        return None


def _winner_by_results(results: list[float | None]) -> Winner | None:
    if results in ([1, 1], [0.5, 0.5]):
        return Winner.DRAW
    if len(results) == 2 and 1 in results:
        return Winner.WHITE if results[0] == 1 else Winner.BLACK
    return None


def _likely_sizes(variants: object) -> list[dict[str, int]]:
    """The sizes to try, in order. A variant is named in any language, so its digit decides."""
    names = [name for name in as_list(variants) if isinstance(name, str)]
    if number := re.search(r"(?<![0-9])[2-7](?![0-9])", plain_text(" ".join(names)[:1000])):
        stated = {"size": int(number[0])}
    else:
        is_default = variants == [] or any("default" in name.lower() for name in names)
        stated = {"size": _SIZES[0]} if is_default else {}
    return [stated, *_ANY_SIZE]


def _read_moves(moves: object) -> tuple[list[str], Ending]:
    if not isinstance(moves, list):
        raise BadInput("the record has no list of moves")
    turns: list[str] = []
    ending = _NO_ENDING
    for round_ in moves:
        slots = round_ if isinstance(round_, list) else [round_]
        for place, slot in enumerate(slots):
            move = slot if isinstance(slot, str) else fields(slot).get("move", slot)
            if move is None or move == "":
                continue
            where = f"turn {len(turns) + 1}"
            if not isinstance(move, str):
                raise BadInput(f"{where} is not a move in quotes")
            if ending != _NO_ENDING:
                raise BadInput(f"{where} comes after the end of the game ({ending.cause})")
            if not _PLAIN_TURN.fullmatch(move):
                move, ending = split_ending(plain_text(move))
            if ending != _NO_ENDING:
                ending = Ending(ending.cause, ending.winner or _winner_by_events(slot))
            elif len(slots) == 2 and "/" not in move and place != len(turns) % 2:
                raise BadInput(f"{where} is missing")
            if move.strip():
                turns.append(sys.intern("".join(move.split()).removesuffix("...")))
    return turns, ending


def _winner_by_events(slot: object) -> Winner | None:
    for event in map(fields, as_list(fields(slot).get("result"))):
        loser = _SIDES_BY_NUMBER.get(_figure(event.get("player")) or 0)
        if loser and event.get("type") in ("resigned", "timeout"):
            return Winner.of(loser.other)
    return None
