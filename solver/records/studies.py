"""Converts between records and the board's studies."""

from __future__ import annotations

from collections import deque

from solver.core.endings import Ending
from solver.core.errors import BadInput
from solver.games.registry import GameSpec
from solver.io.studies_file import MAX_NODES, Result, Study, StudyNode, decode_study

from .parsed import Movetext, ParsedGame
from .record import Record


def study_of(record: Record) -> Study:
    nodes: list[StudyNode] = []
    waiting = deque([(-1, record.root)])
    while waiting:
        parent, node = waiting.popleft()
        waiting += ((len(nodes), child) for child in node.children)
        nodes.append(StudyNode(parent, node.turn, node.comment, node.starting_comment, node.glyphs))
    if len(nodes) > MAX_NODES:
        raise BadInput(f"the board holds at most {MAX_NODES:,} turns, variations included")
    start, result = record.root.position, None
    if record.winner or record.cause:
        result = Result(record.winner, record.cause, record.result, " ".join(record.turns))
    players, headers = dict(record.players), dict(record.headers)
    spec, opening = start.game.spec, record.opening_turns
    return Study(spec, start.origin, players, result, record.date, headers, opening, nodes)


def record_of(study: Study) -> Record:
    return _as_parsed_game(study).replay(GameSpec())


def parse_study(data: bytes) -> ParsedGame:
    """The game in a study's JSON. A damaged one has a fault, so that it spoils no other."""
    try:
        return _as_parsed_game(decode_study(data))
    except BadInput as error:
        return ParsedGame(fault=str(error))


def _as_parsed_game(study: Study) -> ParsedGame:
    moves, result = Movetext.of_tree(study.nodes), study.result
    holds = result and result.moves == " ".join(moves.turns)
    headers = study.headers
    if result and not holds:
        headers = {"Note": f"Recorded for the moves [{result.moves}]: {result.text}"} | headers
    return ParsedGame(
        moves=moves,
        names={side: name for side, name in study.players.items() if name != side.label},
        game=GameSpec.read(GameSpec.read(study.game).create().spec),  # With every default stated.
        origin=study.origin,
        ending=Ending(result.cause, result.winner) if result and holds else Ending(),
        opening_turns=study.opening_turns,
        date=study.date,
        headers=headers,
    )
