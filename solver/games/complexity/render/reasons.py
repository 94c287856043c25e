"""Why an insertion was worse than the best one, in facts that a replay shows.

Each fact is something that the best move does better, so none can argue against the verdict.
"""

from __future__ import annotations

from solver.core.game import Move, Side, Winner
from solver.core.renderer import Comparison, Reason, percent
from solver.io.terminal import counted

from ..board import TANK_NAMES
from ..replay import trace
from ..rules import ComplexityPosition, complexity_position


def reasons(comparison: Comparison) -> list[Reason]:
    side, played, best = comparison.side, comparison.played.move, comparison.best.move
    them = side.other.label
    replies = list(comparison.analysis.position.legal_moves(side.other))
    actual, better = (
        {reply: after(comparison, move, reply) for reply in replies} for move in (played, best)
    )
    found = []
    if reply := telling_reply(comparison):
        odds = comparison.replies[reply]
        often = f" (the engine's choice {percent(odds)} of the time)" if odds < 0.995 else ""
        outcomes = [_outcome_phrase(each[reply], side) for each in (actual, better)]
        text = f"Against {them}'s {reply}{often} it {outcomes[0]}, where {best} {outcomes[1]}."
        found.append(Reason(text, reply=reply, kind=_fault_of(actual[reply], better[reply], side)))
    losing, losing_anyway, winning, could_win = (
        [reply for reply, position in each.items() if position.winner is winner]
        for winner in (Winner.of(side.other), Winner.of(side))
        for each in (actual, better)
    )
    of_all = f"of {them}'s {len(replies)} moves"
    if len(losing) > len(losing_anyway):
        example = next(reply for reply in losing if reply not in losing_anyway)
        text = (
            f"It loses at once to {len(losing)} {of_all}, such as {example}; "
            f"{best} loses to {len(losing_anyway) or 'none'}."
        )
        found.append(Reason(text, reply=example, kind="risked a loss"))
    if len(could_win) > len(winning):
        example = next(reply for reply in could_win if reply not in winning)
        text = (
            f"{best} wins at once against {len(could_win)} {of_all}, such as {example}; "
            f"the move played wins against {len(winning) or 'none'}."
        )
        found.append(Reason(text, reply=example, kind="missed a win"))
    later = f"The cost comes in later turns: {best} leaves {side.label} the better list."
    found = found or [Reason(later, kind="weak list")]
    likeliest = max(comparison.replies, key=comparison.replies.__getitem__, default=None)
    reply = next((each.reply for each in found if each.reply), likeliest)
    return [*found, _describe_replay(actual[reply], reply, side)] if reply else found


def _describe_replay(position: ComplexityPosition, reply: Move, side: Side) -> Reason:
    """The shots of the replay against `reply`, or where the tanks end if there are none."""
    steps, told, cells = trace(position.game.native, position.lists), [], []
    for number, step in enumerate(steps, start=1):
        for victim, shooter in {victim: shooter for shooter, victim in step.shots}.items():
            if tank := step.moved[victim]:
                cells.append(tank.cell)
                names = TANK_NAMES[shooter], TANK_NAMES[victim]
                told.append("{} destroys {} on {} in step {}".format(*names, tank.cell, number))
    if not told:
        cells = [tank.cell for tank in steps[-1].tanks if tank]
        ends = "{}'s tanks end on {} and {}"
        told = ["nobody is hit", ends.format("White", *cells[:2]), ends.format("Black", *cells[2:])]
    text = f"In the replay against {side.other.label}'s {reply}, {'; '.join(told)}."
    return Reason(text, tuple(cells), reply)


def after(comparison: Comparison, move: Move, reply: Move) -> ComplexityPosition:
    """The position after the compared side plays `move`, and its opponent `reply`."""
    side = comparison.side
    return complexity_position(comparison.analysis.position.after({side: move, side.other: reply}))


def telling_reply(comparison: Comparison) -> Move | None:
    """Of the opponent's mix, the move against which the best move's replay gains most."""

    def weight(reply: Move) -> float:
        played, best = (
            _rough_score(after(comparison, each.move, reply), comparison.side)
            for each in (comparison.played, comparison.best)
        )
        return comparison.replies[reply] * (best - played)

    reply = max(comparison.replies, key=weight, default=None)
    return reply if reply and weight(reply) > 0 else None


def _tanks_left(position: ComplexityPosition, side: Side) -> tuple[int, int]:
    """How many tanks the side has left, and how many the opponent has."""
    white, black = position.tanks_left
    return (white, black) if side is Side.WHITE else (black, white)


def _rough_score(position: ComplexityPosition, side: Side) -> float:
    if position.winner:
        return side.share(position.winner.score)
    mine, theirs = _tanks_left(position, side)
    return 0.5 + 0.1 * (mine - theirs)


def _fault_of(actual: ComplexityPosition, better: ComplexityPosition, side: Side) -> str:
    """The kind of fault, for `Reason.kind`, from where the played and the best move lead."""
    if actual.winner is Winner.of(side.other):
        return "risked a loss"
    return "missed a win" if better.winner is Winner.of(side) else "weak list"


def _outcome_phrase(position: ComplexityPosition, side: Side) -> str:
    if position.winner is None:
        mine, theirs = _tanks_left(position, side)
        return f"ends the replay with {counted(mine, 'tank')} to {theirs}"
    if position.winner is Winner.DRAW:
        return f"draws ({position.ending})"
    verb = "wins" if position.winner is Winner.of(side) else "loses"
    return f"{verb} at once, in step {len(position.replay())}"
