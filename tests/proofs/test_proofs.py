"""Proofs made by splitting, against known answers and the verifier; and spoiled ones."""

import csv
import json
import re
import shutil
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from solver.games.catchup.engines.budget import Budget
from solver.games.catchup.engines.exact import ExactSearch
from solver.games.catchup.engines.proof_cost import ProofSampler
from solver.games.catchup.solved import SOLVED
from solver.games.catchup.states import LOSS, WIN, after, canonical, empty_cells
from solver.proofs.attempts import Attempt, Candidate, Prover, Task
from solver.proofs.folder import LEDGER, STRATEGY, Stored, read_question, read_strategy
from solver.proofs.graph import ProofGraph
from solver.proofs.plain_rules import PlainRules
from solver.proofs.run import ProofRun
from solver.proofs.verify import FaultyProof, Row, Verifier
from tests.commands import output, refusal, run
from tests.games.catchup import reference
from tests.games.catchup.searching import RULES, known_endgames, position_of
from tests.games.catchup.test_proofs import SMALL_BOARDS


class Here:
    """A pool without processes."""

    def map(self, job, tasks):
        yield from map(job, tasks)


def started(folder, position, leaf_nodes):
    return ProofRun(folder, Stored(position.game.spec, str(position), leaf_nodes), position)


def prove(folder, position, leaf_nodes):
    proof = started(folder, position, leaf_nodes)
    list(proof.work(Here()))
    return proof.finish()


def verified(position, rows):
    verifier = Verifier(position.game.size, position.game.rules, str(position))
    verifier.check_rows(rows)
    verifier.check_leaves(verifier.draw_leaves(None, Random(1)), None, Random(1))
    assert verifier.checked.leaves_checked == verifier.checked.leaves
    return {"W": "white", "B": "black"}[verifier.checked.winner]


@pytest.mark.parametrize("known", SMALL_BOARDS, ids=lambda row: row["game"])
def test_the_small_boards_are_proven_by_splitting_and_verified(known, tmp_path):
    start = position_of("start", known["game"])
    progress = prove(tmp_path, start, 3000 if start.game.size == 3 else 1)
    rows = read_strategy(tmp_path)
    assert progress.winner.value == verified(start, rows) == known["winner"]
    assert progress.best in (known["winning_openings"] or [None])
    assert any(row.leaf == "no" for row in rows)


def test_the_plain_solver_and_rules_give_the_known_winning_turns():
    for known in known_endgames()[::3]:
        game = position_of(known["position"], known["game"]).game
        rules = PlainRules(game.size, game.rules)
        board = rules.read(known["position"])
        wins = {
            frozenset(rules.write_turn(turn).split(","))
            for turn in rules.turns(board)
            if rules.winner(rules.play(board, turn), 10**8) == board.mover
        }
        assert wins == {frozenset(each.split(",")) for each in known["winning_turns"].split()}


@pytest.mark.parametrize("rules", RULES)
def test_a_winning_turn_wins_whatever_the_loser_has_outside_its_zone(rules):
    random, tried = Random(rules), 0
    game = position_of("start", f"catchup:size=3,rules={rules}").game
    plain, exact = PlainRules(3, rules), ExactSearch(game, 1, 0)
    in_order = [game.cells.bit[name] for row in game.cells.rows for name in row]
    for _ in range(4000):
        cells = random.sample(in_order, random.randint(7, 14))
        mine = sum(bit for bit in cells if random.random() < 0.5)
        state = mine, sum(cells) - mine, random.randint(2, 3)
        proof, turn, _, zone = exact.solve(Budget(game), state, 10**6)
        outside = [bit for bit in in_order if not bit & (zone | mine)]
        for bit in outside if proof == WIN else ():
            theirs = state[1] ^ bit
            marks = "".join("W" if b & mine else "B" if b & theirs else "." for b in in_order)
            board = plain.read("WWW/..../...../..../... w 1")._replace(cells=marks)
            after = plain.play(board, tuple(i for i, b in enumerate(in_order) if b & turn))
            assert plain.winner(after, 10**7) == "W", (state, bit)
            tried += 1
    assert tried > 5000


def test_a_turn_that_is_refuted_is_left_for_one_that_wins():
    """The first attempt is made up, and recommends a losing turn."""
    random = Random(2)
    while True:
        state = reference.close_endgame(random, 4, "standard", 7)
        if 0 < len(reference.winning_turns(state)) < 4:
            break
    position = position_of(state, state.spec)
    graph, prover = ProofGraph(position.game, position.state), Prover(position.game, 10**6)
    root = next(graph.tasks()).state
    losing = next(
        bit
        for bit in empty_cells(position.game, root)
        if prover(Task(after(position.game, root, bit))).proof != LOSS
    )
    graph.record(Attempt(root, 0, 1, chance=0.9, cost=9, candidates=(Candidate(losing, 0.9, 9),)))
    for task in graph.tasks():
        graph.record(prover(task))
    assert graph.summary.proof == WIN
    assert next(graph.rows()).turn != losing


def lost_root_with_open_replies(chances, cost):
    """All attempts are made up. Gives the graph, and the replies in the order that it asked."""
    start = position_of("start", "catchup:size=4")
    graph, replies = ProofGraph(start.game, start.state), []
    tasks = graph.tasks()
    graph.record(Attempt(next(tasks).state, 0, 1, chance=0.4, cost=1e9))
    for chance in chances:
        replies.append(state := next(tasks).state)
        turn = Candidate(empty_cells(start.game, state)[0], chance, cost)
        graph.record(Attempt(state, 0, 1, chance=chance, cost=cost, candidates=(turn,)))
    return graph, replies


def test_the_turn_that_may_win_after_all_is_worked_on_first():
    graph, replies = lost_root_with_open_replies([0.9, 0.9, 0.9, 0.55, 0.9, 0.9], 1e8)
    game = position_of("start", "catchup:size=4").game
    close = after(game, replies[3], empty_cells(game, replies[3])[0])
    assert next(graph.tasks()).state == canonical(game, close)


def test_one_cheap_reply_does_not_make_the_whole_proof_look_cheap():
    graph, _ = lost_root_with_open_replies([0.9], 1)
    before = lost_root_with_open_replies([], 1)[0].summary.remaining
    assert graph.summary.remaining > 0.5 * before == pytest.approx(0.5e9)


def test_an_interruption_while_a_position_is_split_proves_nothing(monkeypatch):
    start = position_of("start")
    graph = ProofGraph(start.game, start.state)
    graph.record(Attempt(next(graph.tasks()).state, 0, 1, chance=0.1, cost=9))

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ProofSampler, "cost_if_won", interrupt)
    with pytest.raises(KeyboardInterrupt):
        next(graph.tasks())
    monkeypatch.undo()
    assert not graph.summary.proof


def test_a_leaf_that_the_prover_cannot_win_again_fails():
    start = position_of("start")
    verifier = Verifier(5, "standard", str(start))
    verifier.check_rows([Row(str(start), "a1", "yes")])
    with pytest.raises(FaultyProof, match="finds no win after a1 e4,e5"):
        verifier.check_leaves(
            verifier.draw_leaves(None, Random(1)), lambda *_: ("e4,e5", None), None
        )


def test_a_run_that_is_cut_off_again_and_again_keeps_its_work(tmp_path):
    start, done = position_of("start", "catchup:size=3"), []
    for _ in range(3):
        proof = started(tmp_path, start, 3000)
        with closing(proof.work(Here())) as results:
            for _ in zip(range(4), results, strict=False):
                done.append(proof.progress().done)
        with (tmp_path / LEDGER).open("a") as ledger:
            ledger.write("1f 2 2 wi")  # As after a kill in the middle of a line.
    assert len(done) == (tmp_path / LEDGER).read_text().count("\n") == 12
    assert all(0 < share < 1 for share in done)
    prove(tmp_path, start, 3000)
    states = [line.split()[:3] for line in (tmp_path / LEDGER).read_text().splitlines()]
    assert len(states) == len(set(map(tuple, states)))
    assert verified(start, read_strategy(tmp_path)) == "black"


@pytest.fixture(scope="module")
def size_3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proofs") / "size-3"
    words = "--game", "catchup:size=3", "--leaf-nodes", "3000", "--jobs", "2", "--format", "json"
    shown = json.loads(output("prove", *words, "--out", folder))
    assert (shown["winner"], shown["best"], shown["done"]) == ("black", None, 1)
    return folder


def losing_turn(row):
    rules = PlainRules(3, "standard")
    board = rules.read(row.position)
    turns = (t for t in rules.turns(board) if rules.winner(rules.play(board, t), 10**8) == "W")
    return rules.write_turn(next(turns))


SPOILERS = {
    "a missing row": lambda rows: rows[:-1],
    "no rows": lambda rows: [],
    "an illegal turn": lambda rows: [rows[0]._replace(turn="a1,a2,a3,b1"), *rows[1:]],
    "a losing leaf": lambda rows: [*rows[:-1], rows[-1]._replace(turn=losing_turn(rows[-1]))],
    "a leaf that is none": lambda rows: [*rows[:-1], rows[-1]._replace(leaf="no")],
    "the wrong side": lambda rows: [
        *rows,
        rows[0]._replace(position="B../..../...../..../... w 2"),
    ],
    "no position": lambda rows: [*rows, rows[0]._replace(position="B../... b 2")],
}


@pytest.mark.parametrize("spoil", SPOILERS)
def test_a_spoiled_proof_is_refused(spoil, size_3):
    with pytest.raises(FaultyProof, match=r"\A[WB./]+ [wb] [123]"):
        verified(position_of("start", "catchup:size=3"), SPOILERS[spoil](read_strategy(size_3)))


def test_verify_says_what_it_checked_and_fails_on_a_fault(size_3, tmp_path):
    shown = json.loads(output("verify", size_3, "--leaves", "5", "--format", "json"))
    assert (shown["valid"], shown["winner"], shown["leaves_checked"]) == (True, "black", 5)
    assert (shown["complete"], shown["game"]) == (False, "catchup:size=3,rules=standard")
    rows = read_strategy(size_3)
    assert shown["rows"] == len(rows) > shown["leaves"] > 5
    assert "on trust" in output("verify", size_3, "--leaves", "0")
    shutil.copytree(size_3, spoiled := tmp_path / "spoiled")
    with (spoiled / STRATEGY).open("w") as file:
        csv.writer(file, delimiter=";").writerows([("Position", "Turn", "Leaf"), *rows[1:]])
    refused = run("verify", spoiled)
    assert refused.returncode == 1
    assert "has no row" in refused.stderr


def test_a_leaf_beyond_the_plain_solver_is_probed(size_3, monkeypatch):
    monkeypatch.setattr("solver.proofs.verify._EMPTIES_IN_REACH", 8)
    monkeypatch.setattr("solver.proofs.verify._NODES_BEYOND_REACH", 0)
    from solver.cli.verify import _adviser

    start, rows = position_of("start", "catchup:size=3"), read_strategy(size_3)
    advise, verifier = _adviser(start.game, 10**6), Verifier(3, "standard", str(start))
    verifier.check_rows(SPOILERS["a losing leaf"](rows))
    leaves = verifier.draw_leaves(None, Random(1))
    sound = [leaf for leaf in leaves if leaf[0] in rows]
    (spoiled,) = (leaf for leaf in leaves if leaf[0] not in rows)
    verifier.check_leaves(sound[:3], advise, Random(1))
    assert (verifier.checked.leaves_probed, verifier.checked.lines_solved) == (3, 6)
    with pytest.raises(FaultyProof):
        verifier.check_leaves([spoiled], advise, Random(1))


def test_a_limit_on_spot_checks_leaves_out_no_leaf_that_would_complete_the_check(
    size_3, monkeypatch
):
    from solver.cli.verify import _adviser

    start = position_of("start", "catchup:size=3")

    def checked():
        verifier = Verifier(3, "standard", str(start))
        verifier.check_rows(read_strategy(size_3))
        leaves = verifier.draw_leaves(None, Random(1))
        verifier.check_leaves(leaves, _adviser(start.game, 10**6), Random(1), max_probes=2)
        return verifier.checked, sum(board.cells.count(".") <= 11 for _, board in leaves)

    monkeypatch.setattr("solver.proofs.verify._EMPTIES_IN_REACH", 11)
    monkeypatch.setattr("solver.proofs.verify._NODES_BEYOND_REACH", 10**8)
    assert checked()[0].is_complete
    monkeypatch.setattr("solver.proofs.verify._NODES_BEYOND_REACH", 0)
    found, small = checked()
    assert (found.leaves_checked, found.leaves_probed) == (small, 2)
    assert 0 < small < found.leaves - 2


def test_resuming_a_finished_proof_changes_no_file(size_3, tmp_path):
    shutil.copytree(size_3, folder := tmp_path / "copy")
    assert "Proven: Black wins" in output("prove", "--resume", folder, "--jobs", "1")
    for file in size_3.iterdir():
        assert (folder / file.name).read_bytes() == file.read_bytes(), file.name


def test_what_is_said_of_a_solved_game_is_what_its_proof_shows():
    (spec,) = SOLVED
    folder = Path(__file__).parents[2] / re.search(r"results/\S+", SOLVED[spec])[0]
    start, root = read_question(folder)[1], read_strategy(folder)[0]
    assert start == position_of("start", spec)
    assert root.position == str(start)  # Only the winner has rows.
    assert f"White wins with perfect play, by {root.turn}." in SOLVED[spec]
    assert SOLVED[spec] in output("analyze", "position", "--game", spec, "--nodes", "10")


def test_a_proof_that_runs_out_of_time_fails_and_names_no_winner(tmp_path):
    words = "--game", "catchup:size=5", "--time", "0.2", "--format", "json", "--jobs", "1"
    stopped = run("prove", *words, "--out", tmp_path)
    assert stopped.returncode == 1
    assert json.loads(stopped.stdout)["winner"] is None
    assert "--resume" in stopped.stderr
    assert "no proof.csv yet" in refusal("verify", tmp_path)
    assert "already holds" in refusal("prove", "e5", "--out", tmp_path)


def test_the_position_may_come_from_a_record(tmp_path):
    (path := tmp_path / "game.txt").write_text("Ann vs Ben\nsize: 2\nb2 a1 a2 b1\n")
    named = ("prove", "--file", path, "--turn", 3)
    found = json.loads(output(*named, "--jobs", 1, "--out", tmp_path / "proof", "--format", "json"))
    assert found["position"] == str(position_of("b2 a1", "catchup:size=2"))
    assert "not both" in refusal(*named, "b2")
    assert "stored position" in refusal(*named, "--resume", tmp_path / "proof")
