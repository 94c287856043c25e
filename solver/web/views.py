"""Positions and analyses as the pages get them. The shapes are in static/common/types.d.ts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, TypeAlias

from solver.analysis.review.chances import Chances
from solver.core.board_data import BoardData, Draft
from solver.core.engine import Analysis, Candidate
from solver.core.game import Game, Position, write_turn
from solver.core.levels import DEFAULT_LEVEL
from solver.games.registry import GAMES

Json: TypeAlias = dict[str, Any]


def board_data(game: Game) -> BoardData:
    return GAMES[game.name].board_data


def rules_json(game: Game) -> Json:
    geometry = board_data(game).geometry(game)
    return {"name": game.name, "spec": game.spec, "title": game.title, "geometry": geometry}


def view_json(position: Position, draft: Draft | None = None) -> Json:
    draft = draft or {}
    is_whole = draft and len(draft) == len(position.movers)
    return {
        "position": str(position),
        "movers": position.movers,
        "winner": position.winner,
        "moves": draft,
        "turn": write_turn(draft) if is_whole else None,
    } | board_data(position.game).view(position, draft)


def _scores_json(of: Analysis | Candidate) -> Json:
    return {"score": of.score, "winner": of.winner, "margin": of.margin, "estimate": of.estimate}


def candidate_json(position: Position, candidate: Candidate) -> Json:
    return _scores_json(candidate) | {
        "move": candidate.move,
        "probability": candidate.probability,
        "visits": candidate.visits,
        "line": candidate.line or (candidate.move,),
        "same_as": candidate.same_as,
        "note": board_data(position.game).note(position, candidate.move),
    }


def overlays_json(analysis: Analysis | None) -> Json:
    heat, ownership = (analysis.heat, analysis.ownership) if analysis else ({}, {})
    return {"heat": _rounded_nonzero(heat), "ownership": _rounded_nonzero(ownership)}


def _rounded_nonzero(by_cell: Mapping[str, float]) -> dict[str, float]:
    return {cell: short for cell, value in by_cell.items() if (short := round(value, 3))}


def _practical(candidate: Candidate, position: Position) -> Json:
    """The move's chance between players of the default level, as JSON fields, if known."""
    if candidate.score is None or len(position.movers) > 1:
        return {}
    chance = Chances(position.game, DEFAULT_LEVEL).of(candidate, position)
    return {"practical": chance, "level": DEFAULT_LEVEL}


def analysis_json(analysis: Analysis) -> Json:
    position, candidates = analysis.position, analysis.candidates
    if analysis.best and not any(candidates.values()):  # Some engines give a bare move.
        bare = Candidate(analysis.best, analysis.score, analysis.winner)
        candidates = {position.movers[0]: (bare,)}
    return {
        **_scores_json(analysis),
        **overlays_json(analysis),
        "position": str(position),
        "nodes": analysis.nodes,
        "seconds": analysis.seconds,
        "candidates": {
            side: [candidate_json(position, each) | _practical(each, position) for each in listed]
            for side, listed in candidates.items()
        },
        "certificate": analysis.certificate and asdict(analysis.certificate),
        "book": analysis.book,
        "notes": analysis.notes,
    }
