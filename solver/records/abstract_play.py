"""Abstract Play's downloaded records and saved states. Any field but the moves may be wrong."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from solver.core.endings import Ending
from solver.core.errors import BadInput
from solver.core.game import Side, Winner
from solver.core.movelist import plain_text, split_ending
from solver.games.positions import shown_by_moves
from solver.games.registry import GAMES, GameSpec
from solver.io.studies_file import StudyNode

from .json_values import as_list, fields
from .parsed import Movetext, ParsedGame
from .record import GLYPHS

_SIZES = (5, 6)  # The site's boards of Catchup, its default first.
_ANY_SIZE = [{"size": size} for size in _SIZES]
_NO_ENDING = Ending()
_PLAIN_TURN = re.compile(r"(?:[a-z][0-9]{1,2},?){1,3}")  # These need no cleaning, which is slow.
_SIDES_BY_NUMBER = {1.0: Side.WHITE, 2.0: Side.BLACK}


def read_record(record: Mapping[str, Any]) -> ParsedGame | None:
    """The game in a downloaded record, or None unless it is Catchup or Complexity."""
    header = fields(record.get("header"))
    game = fields(header.get("game"))
    site_name, site_variants = _read_game_id(fields(header.get("site")).get("gameid"))
    name = _game_name(game.get("name", header.get("game"))) or site_name
    if name and name not in GAMES:
        return None
    players = [
        {"name": player} if isinstance(player, str) else fields(player)
        for player in as_list(header.get("players"))
    ]
    parsed = ParsedGame(
        names={
            side: _as_text(player.get("name")) for side, player in zip(Side, players, strict=False)
        },
        date=_as_date(header.get("date-end")) or _as_date(header.get("date-start")),
        headers={
            key.title(): text for key in ("event", "round") if (text := _as_text(header.get(key)))
        },
    )
    winner = _winner_by_results([_as_number(player.get("result")) for player in players])
    return _with_moves(
        parsed, name, site_variants or game.get("variants"), record.get("moves"), winner
    )


def read_state(state: Mapping[str, Any], wrapper: Mapping[str, Any]) -> ParsedGame | None:
    """The game in a saved state, or None unless it is Catchup or Complexity."""
    name = _game_name(state.get("game")) or _game_name(wrapper.get("metagame"))
    if name and name not in GAMES:
        return None
    stack = [fields(step) for step in as_list(state.get("stack"))]
    if stack and not stack[0].get("lastmove"):
        del stack[0]
    moves = [{"move": step.get("lastmove"), "result": step.get("_results")} for step in stack]
    numbers = [_as_number(number) for number in as_list(state.get("winner"))]
    winner = _winner_by_results([float(number in numbers) for number in _SIDES_BY_NUMBER])
    listed = moves if isinstance(state.get("stack"), list) else None
    parsed = _with_moves(ParsedGame(), name, state.get("variants"), listed, winner)
    return parsed and replace(parsed, moves=Movetext.of_tree(_study_nodes(parsed.turns, wrapper)))


def _study_nodes(turns: Sequence[str], playground: Mapping[str, Any]) -> list[StudyNode]:
    """The turns with the playground's notes and variations, which it lists for each position."""
    notes, explored = (as_list(playground.get(key)) for key in ("moveannotations", "exploration"))
    notes += [None] * len(turns) + [None]
    nodes = [_study_node(index - 1, turn, notes[index]) for index, turn in enumerate(["", *turns])]
    if explored and isinstance(explored[0], dict):  # Its older files explore only from the end.
        explored = [None] * len(turns) + [explored]
    waiting = list(enumerate(explored[: len(nodes)]))
    if turns and any(explored[len(turns) :][:1]):  # Moves after the end must not lengthen the game.
        nodes.append(StudyNode(len(turns) - 1, turns[-1]))
        waiting[-1] = (len(nodes) - 1, explored[len(turns)])
    for parent, branches in waiting:
        for branch in map(fields, as_list(branches)):
            waiting.append((len(nodes), branch.get("children")))
            nodes.append(_study_node(parent, _as_text(branch.get("move")), branch))
    return nodes


def _study_node(parent: int, turn: str, note: object) -> StudyNode:
    sign, comment = (_as_text(fields(note).get(key)) for key in ("nag", "textcomment"))
    if sign in GLYPHS:
        return StudyNode(parent, turn, comment, glyphs=(GLYPHS[sign],))
    return StudyNode(parent, turn, f"{sign} {comment}".strip())


def _read_game_id(game_id: object) -> tuple[str, str]:
    """The game and its variants, in an id like `UUID#catchup:size-6` or `catchup#UUID`."""
    first, mark, second = _as_text(game_id).partition("#")
    is_uuid_first = ":" in second or second in GAMES or re.fullmatch("[0-9a-f-]{36}", first)
    name, _, variants = second.partition(":") if is_uuid_first else (mark and first, "", "")
    return _game_name(name), variants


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


def _as_text(value: object) -> str:
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""


def _as_date(value: object) -> str:
    date = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", value) if isinstance(value, str) else None
    return date[0] if date else ""


def _as_number(value: object) -> float | None:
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
        loser = _SIDES_BY_NUMBER.get(_as_number(event.get("player")) or 0)
        if loser and event.get("type") in ("resigned", "timeout"):
            return Winner.of(loser.other)
    return None
