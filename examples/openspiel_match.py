"""Plays one of our engines against OpenSpiel's MCTSBot, with the same time for each turn."""

import argparse
import math
import time
from statistics import median

import pyspiel

import solver.openspiel

EXPLORATION = 2.0  # For returns from -1 to 1.


class TimedMcts(pyspiel.Bot):
    """MCTSBot chooses one stone at a time, so a Catchup turn's time is split among its stones."""

    def __init__(self, game, seconds, seed):
        super().__init__()
        self.game, self.seconds, self.seed = game, seconds, seed
        self.simulations = []

    def restart_at(self, state):
        pass

    def step(self, state):
        stones = int(str(state).split()[2]) if "catchup" in str(self.game) else 1
        self.seed += 1
        bot = pyspiel.MCTSBot(
            self.game,
            pyspiel.RandomRolloutEvaluator(1, self.seed),
            uct_c=EXPLORATION,
            max_simulations=10**9,
            max_memory_mb=256,
            solve=True,
            seed=self.seed,
            verbose=False,
            max_wall_clock_time=self.seconds / stones,
        )
        root = bot.mcts_search(state)
        self.simulations.append(root.explore_count)
        # If the machine was busy, its time may have ended before it had listed the actions.
        return root.best_child().action if root.children else state.legal_actions()[0]


def wilson(score, games, z=1.96):
    middle = (score + z * z / (2 * games)) / (1 + z * z / games)
    half = z * math.sqrt(score * (1 - score) / games + (z / games / 2) ** 2) / (1 + z * z / games)
    return max(middle - half, 0), min(middle + half, 1)


def match(name, engine, games, seconds, odds):
    game = pyspiel.load_game(f"python_{name}")
    simultaneous = game.new_initial_state().is_simultaneous_node()
    if simultaneous:
        game = pyspiel.convert_to_turn_based(game)
    results, simulations, spent = [], [], [0.0, 0.0]
    for number in range(games):
        # As Black, MCTSBot would search from a state that holds White's secret move.
        ours = 1 if simultaneous else number % 2
        mcts = TimedMcts(game, seconds * odds, seed=1000 * number)
        bot = solver.openspiel.Bot(game, ours, engine, time=seconds, seed=number)
        state = game.new_initial_state()
        while not state.is_terminal():
            theirs, started = state.current_player() != ours, time.perf_counter()
            state.apply_action((mcts if theirs else bot).step(state))
            spent[theirs] += time.perf_counter() - started
        results.append(state.returns()[ours])
        simulations += mcts.simulations
    score = (1 + sum(results) / games) / 2
    low, high = wilson(score, games)
    wins, draws, losses = map(results.count, (1, 0, -1))
    print(f"{name}: {engine} won {wins}, drew {draws} and lost {losses} against MCTSBot")
    print(f"  score {score:.1%} (95% interval {low:.1%} to {high:.1%})")
    print(f"  seconds used: {engine} {spent[0]:.1f}, MCTSBot {spent[1]:.1f}")
    print(f"  MCTSBot's median simulations for an action: {median(simulations):.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=("catchup", "complexity"))
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--time", type=float, default=0.1, help="seconds for each turn")
    parser.add_argument("--odds", type=float, default=1, help="multiplies MCTSBot's time")
    options = parser.parse_args()
    match(options.game, options.engine, options.games, options.time, options.odds)
