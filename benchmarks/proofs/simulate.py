"""How a finished proof would have gone on so many cores, with each job as long as its nodes.

python -m benchmarks.proofs.simulate FOLDER 1 64 1024
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from itertools import count, islice
from pathlib import Path

import click

from solver.games.catchup.rules import CatchupPosition
from solver.proofs.attempts import Attempt, Prover, Task
from solver.proofs.folder import Ledger, read_question
from solver.proofs.graph import ProofGraph


def simulate(position: CatchupPosition, attempt: Callable[[Task], Attempt], cores: int) -> int:
    """The nodes that one core gets through until the proof is done."""
    graph, order, now = ProofGraph(position.game, position.state), count(), 0
    running: list[tuple[int, int, Attempt]] = []
    while not graph.summary.proof:
        for found in map(attempt, islice(graph.tasks(), cores - len(running))):
            heapq.heappush(running, (now + found.nodes, next(order), found))
        if running:
            now, _, found = heapq.heappop(running)
            graph.record(found)
    return now


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("cores", nargs=-1, type=int, required=True)
def main(folder: Path, cores: tuple[int, ...]) -> None:
    stored, position = read_question(folder)
    known = {each.state: each for each in Ledger(folder, position.game).attempts()}
    prover = Prover(position.game, stored.leaf_nodes)

    def attempt(task: Task) -> Attempt:
        """More cores also begin jobs that the recorded run never needed. Those are run now."""
        known[task.state] = known.get(task.state) or prover(task)
        return known[task.state]

    alone = simulate(position, attempt, 1)
    for each in cores:
        print(
            f"{each:,} cores: {alone / simulate(position, attempt, each):.1f} times as fast as one"
        )


if __name__ == "__main__":
    main()
