"""Solves two short games of Complexity with OpenSpiel's CFR+, and with our own solver."""

import argparse

import pyspiel

import solver
import solver.openspiel

GAMES = (
    {"position": "1R,1L,2R,2U,1L,2L/2D,2R,2R,2D,1D,2L", "turns": 7},
    {"start": "a2L+a1D+c3R+c1L", "position": "1U/2L", "turns": 3},
)


def cfr_bounds(parameters, iterations):
    """White's score lies between these: what CFR+'s two strategies get against a best response."""
    game = pyspiel.convert_to_turn_based(pyspiel.load_game("python_complexity", parameters))
    game = pyspiel.load_game(f"cached_tree(game={game})")  # Keeps Python out of the iterations.
    cfr = pyspiel.CFRPlusSolver(game)
    for _ in range(iterations):
        cfr.evaluate_and_update_policy()
    policy = cfr.tabular_average_policy()
    root = game.new_initial_state()
    white, black = (
        pyspiel.TabularBestResponse(game, player, policy).value_from_state(root)
        for player in (0, 1)
    )
    return (1 - black) / 2, (1 + white) / 2


def our_analysis(parameters):
    rules = ",".join(f"{key}={value}" for key, value in parameters.items() if key != "position")
    position = solver.Position(parameters.get("position", "start"), f"complexity:{rules}")
    return solver.analyze(position, "regret", time=60, threads=1, seed=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=200)
    iterations = parser.parse_args().iterations
    for parameters in GAMES:
        low, high = cfr_bounds(parameters, iterations)
        ours = our_analysis(parameters)
        print(f"{parameters}\n  CFR+:   {low:.4f} to {high:.4f}")
        print(f"  regret: {ours.score:.4f}, gap {ours.gap:.4f}")
