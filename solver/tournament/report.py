"""A tournament's results as text."""

from __future__ import annotations

from collections.abc import Sequence

from solver.io.terminal import Style, counted, paint, printable, signed, table
from solver.stats.match import Estimate
from solver.stats.sprt import SprtProgress

from .tables import pairing_figures, standings
from .tally import Tally

_WIDEST_CROSSTABLE = 12


def as_text(
    tallies: Sequence[Tally],
    test: SprtProgress | None,
    colour: bool = False,
    pairings_hint: str = "see the pairings table",
) -> str:
    """Each variant's standings, its match or crosstable, and its balance; then the SPRT's state.
    `pairings_hint` stands in for a crosstable that would be too large."""
    blocks: list[list[str]] = []
    if len(tallies) > 1 and not any(tally.ratings for tally in tallies):
        blocks.append(_variants_table(tallies))
    for tally in tallies:
        title = f"{tally.game.title}: {counted(tally.games, 'game')}"
        if not tally.ratings:
            title += f" of {printable(next(iter(tally.engines)))} against itself"
        blocks.append([paint(title, Style.BOLD, colour), *_repeats_note(tally)])
        if tally.ratings:
            blocks.append(_standings_table(tally))
            is_match = len(tally.engines) == 2
            blocks.append(_match_lines(tally) if is_match else _crosstable(tally, pairings_hint))
        blocks.append(_balance_table(tally))
    if test:
        blocks.append(_sprt_lines(test, tallies))
    if tallies:
        blocks.append(["Ranges and ± are 95% intervals."])
    return "\n\n".join("\n".join(block) for block in blocks if block) or "No game has finished."


def _repeats_note(tally: Tally) -> list[str]:
    if not tally.repeats:
        return []
    return [
        f"The intervals count {counted(tally.distinct_games, 'distinct game')}, "
        f"leaving out {counted(tally.repeats, 'repeat')}."
    ]


def _format_share(estimate: Estimate) -> str:
    return f"{estimate.value:.1%} ({estimate.low:.1%} to {estimate.high:.1%})"


def _elo(estimate: Estimate) -> str:
    """An Elo estimate as text, like `+12.3 ± 4.5`."""
    return f"{signed(estimate.value)} ± {estimate.margin:.1f}"


def _bound(score: float | None, low: float, high: float) -> str | None:
    """A score of 100% or of 0% limits a rating on one side only."""
    return f"≥ {round(low):+}" if score == 1 else f"≤ {round(high):+}" if score == 0 else None


def _variants_table(tallies: Sequence[Tally]) -> list[str]:
    rows = [("Variant", "Decisive", "Turns", "White's score", "Distinct games")]
    for tally in tallies:
        decisive, score = _format_share(tally.decisive_share()), _format_share(tally.white_score())
        distinct = f"{tally.distinct_games:,} of {tally.games:,}"
        rows.append((tally.game.spec, decisive, f"{tally.length().value:.1f}", score, distinct))
    return table(rows, "<>>>>")


def _standings_table(tally: Tally) -> list[str]:
    rows = [("#", "Engine", "Elo", "±", "Games", "Wins", "Draws", "Losses", "Score", "Forfeits")]
    for row in standings(tally):
        games, wins, draws, losses = (
            f"{row[key]:,}" for key in ("games", "wins", "draws", "losses")
        )
        elo, margin = f"{round(row['elo']):+}", f"{row['elo_high'] - row['elo']:.0f}"
        if bound := _bound(row["score"], row["elo_low"], row["elo_high"]):
            elo, margin = bound, ""
        score, forfeits = f"{row['score']:.1%}", f"{row['forfeits']:,}"
        rank, name = str(row["rank"]), printable(row["engine"])
        rows.append((rank, name, elo, margin, games, wins, draws, losses, score, forfeits))
    if len(tally.engines) == 2:  # A second interval could be at odds with the match's own.
        return table([(*row[:2], *row[4:]) for row in rows], "><>>>>>>")
    return table(rows, "><>>>>>>>>")


def _crosstable(tally: Tally, pairings_hint: str) -> list[str]:
    names = [row["engine"] for row in standings(tally)]
    if len(names) > _WIDEST_CROSSTABLE:
        return [f"For each two engines' results, {pairings_hint}"]

    def cell(name: str, opponent: str) -> str:
        results = tally.meetings.get((name, opponent))
        return f"{results.wins}-{results.draws}-{results.losses}" if results else "."

    rows = [["#", "Wins-draws-losses against", *(str(rank + 1) for rank in range(len(names)))]]
    for rank, name in enumerate(names, start=1):
        rows.append([str(rank), printable(name), *(cell(name, other) for other in names)])
    return table(rows, "><" + ">" * len(names))


def _match_lines(tally: Tally) -> list[str]:
    (first, second), pairs = next(iter(tally.pairings.items()))
    figures = pairing_figures(tally, first, second)
    elo, score = figures.elo, tally.meetings[first, second].score
    interval = f"{_elo(elo)} ({signed(elo.low)} to {signed(elo.high)})"
    rows = [("Elo", _bound(score, elo.low, elo.high) or interval)]
    if figures.is_normal:
        rows += [("Normalised Elo", _elo(figures.normalized_elo)), ("LOS", f"{figures.los:.1%}")]
    rows.append(("Pairs by points", f"{pairs} for 0, ½, 1, 1½, 2"))
    return [printable(f"{first} against {second}"), *table(rows, "<<", indent="  ")]


def _balance_table(tally: Tally) -> list[str]:
    white, length = tally.white, tally.length()
    causes = ", ".join(f"{cause} {count:,}" for cause, count in sorted(tally.draw_causes.items()))
    span = f"from {min(tally.lengths)} to {max(tally.lengths)}"
    turns = f"{length.value:.1f} ± {length.margin:.1f} turns, {span}"
    rows = [
        ("Decisive games", _format_share(tally.decisive_share())),
        ("Draws", f"{white.draws:,}" + (causes and f" ({causes})")),
        ("Length", turns if tally.distinct_games > 1 else f"{length.value:.0f} turns, in one game"),
        (
            "White's score",
            f"{_format_share(tally.white_score())}: {white.wins:,} won, {white.losses:,} lost",
        ),
    ]
    if tally.lines:
        rows.append(("Opening lines", f"{tally.lines:,}, each one unit of evidence for that score"))
    if tally.ratings:
        rows.append(("White's advantage", f"{_elo(tally.ratings.advantage)} Elo"))
    if tally.forfeits:
        reasons = sorted(tally.forfeits.items())
        rows.append(("Forfeits", ", ".join(f"{why.value} {count:,}" for why, count in reasons)))
    return table(rows, "<<")


def _sprt_lines(test: SprtProgress, tallies: Sequence[Tally]) -> list[str]:
    sprt, games = test.sprt, sum(tally.games for tally in tallies)
    state = f"{test.accepted} accepted" if test.accepted else "undecided"
    lines = [
        f"SPRT of H0 {sprt.elo0:g} against H1 {sprt.elo1:g} {sprt.model} Elo: "
        f"{state} after {counted(test.pairs, 'pair')}",
        f"  LLR {test.llr:.2f} (bounds {sprt.lower:.2f} and {sprt.upper:.2f})",
    ]
    if test.distinct_games < 2 * test.pairs:
        lines.append(f"  The LLR counts {counted(test.distinct_games, 'distinct game')}.")
    if forfeits := sum(tally.forfeits.total() for tally in tallies):
        lines.append(f"  Forfeits decided {forfeits:,} of {counted(games, 'game')}.")
    if test.gave_up:
        lines.append(f"  It gave up after {test.patience:,.0f} pairs in a row without a new game.")
    if test.ended and (later := games - 2 * test.pairs):
        lines.append(f"  {counted(later, 'game')} under way by then count only in the standings.")
    return lines
