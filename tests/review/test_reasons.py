"""Every sentence of a reason is read back, and checked against the plain reference rules."""

import math
import re
from collections import Counter
from random import Random

import pytest

from solver.core.engine import Analysis, Candidate
from solver.core.game import Side
from solver.core.renderer import Comparison
from solver.games.registry import GAMES, read_game
from tests.games.catchup import reference
from tests.games.complexity import reference as tanks

MOVE = r"([a-m]\d+(?:,[a-m]\d+)*)"
GROUP = r"(stone|group of \d+) at ([a-m]\d+)"
PAIR = rf"(?:(White|Black)'s|its) {GROUP} and (?:the|its) {GROUP}"


def grown(state, cells, within):
    cells = set(cells)
    while more := {n for c in cells for n in reference.neighbours(state.size)[c]} & within - cells:
        cells |= more
    return cells


def group_at(state, cell):
    return grown(state, [cell], state.white if cell in state.white else state.black)


def stones_between(state, first, second):
    """Adds one ring of empty cells at a time, and whatever stones of the colour they touch."""
    own, reached = state.white if first in state.white else state.black, group_at(state, first)
    stones = 0
    while True:
        near = {n for c in reached for n in reference.neighbours(state.size)[c]}
        if second in reached:
            return stones
        if not (ring := near.intersection(state.empty) - reached):
            return math.inf
        reached, stones = grown(state, reached | ring, own), stones + 1


class Facts:
    def __init__(self, before, played, best, reply, ownership):
        self.before, self.played, self.best, self.reply = before, played, best, reply
        self.after, self.better = (before.after(each.split(",")) for each in (played, best))
        self.answered = reply and self.after.after(reply.split(","))
        self.ownership = ownership

    def named(self, owner, what, cell):
        assert cell in getattr(self.before, owner.lower())
        assert len(group_at(self.before, cell)) == int(what.replace("stone", "1").split()[-1])
        return cell

    def link(self, found, owner):
        """The stones that the pair needs after the move, the better move and the reply."""
        assert found[1] in (None, owner.capitalize())
        cells = self.named(owner, *found.group(2, 3)), self.named(owner, *found.group(4, 5))
        self.cell = cells[0]
        states = (self.after, self.better, self.answered)
        return [state and stones_between(state, *cells) for state in states]

    def check_link(self, text, kind):
        own = kind in ("was cut", "missed link")
        owner = self.before.mover if own else self.before.other
        actual, better, answered = self.link(re.search(PAIR, text), owner)
        assert better < actual if own else better > actual
        text = re.sub(PAIR, "them", text).replace(owner.capitalize(), "OWNER")
        parted = rf"\. The move played lets \w+ part them with {self.reply}"
        claims = {
            rf"After {self.best}, OWNER needs (\d+) stones? to join them": better,
            r"; the move played leaves them (\d+) stones? apart\.": actual,
            rf"{self.best} parts them for good\.?": better == math.inf,
            rf"{self.best} joins them into a group of (\d+)": (
                not better and len(group_at(self.better, self.cell))
            ),
            rf"After {self.best} that takes (\d+) stones?, and not {actual}\.": better,
            rf"{parted}, for good\.": answered == math.inf,
            rf"{parted}, to (\d+) stones apart\.": answered,
            rf"It lets OWNER join them into a group of (\d+), with {self.reply}\. ": (
                answered == 0 and len(group_at(self.answered, self.cell))
            ),
        }
        for pattern, truth in claims.items():
            if found := re.search(pattern, text):
                assert truth == (int(found[1]) if found.groups() else True)
                text = text.replace(found[0], "")
        assert not text

    def check(self, text, kind):
        before, me, them = self.before, self.before.mover, self.before.other
        if re.search(PAIR, text):
            self.check_link(text, kind)
        elif kind == "gave three":
            assert self.after.stones == 3 > self.better.stones
            if found := re.search(r"from (\d+) to (\d+)", text):
                sizes = [max([1, *each.groups(me)]) for each in (before, self.after)]
                assert sizes == list(map(int, found.groups()))
        elif kind == "unused stones":
            assert (
                text == f"It placed only {len(self.played.split(','))} of {before.stones} stones."
            )
            assert self.best.count(",") > self.played.count(",")
        elif found := re.search(
            rf"(\w+)'s {GROUP}.* gives it \W?(\d+)% .* against \W?(\d+)%", text
        ):
            group = group_at(before, self.named(*found.group(1, 2, 3)))
            sign = 1 if found[1] == "White" else -1
            shares = [sign * sum(map(each.get, group)) / len(group) for each in self.ownership]
            told = [int(each) / 100 for each in found.group(4, 5)]
            assert told == pytest.approx([max(each, 0) for each in shares], abs=0.011)
            assert (told[0] < told[1]) == (found[1].lower() == me)
        elif found := re.match(r"It gives up an area: .* worse on (.*) than ", text):
            area = re.findall(r"\w\d+", found[1])
            assert grown(before, area[:1], set(area)) == set(area) <= set(self.after.empty)
            for cell in area:
                gain = self.ownership[1][cell] - self.ownership[0][cell]
                assert gain > 0 if me == "white" else gain < 0
        elif found := re.search(r"touches (\d+) empty cells?, and \S+ touches (\d+)", text):
            for move, state, told in zip(
                (self.played, self.best), (self.after, self.better), found.groups(), strict=True
            ):
                near = {n for c in move.split(",") for n in reference.neighbours(state.size)[c]}
                assert len(near.intersection(state.empty)) == int(told)
        elif found := re.fullmatch(r"It ended the game with groups of (.*) against (.*)\.", text):
            assert not self.after.stones
            assert [self.after.groups(side) for side in (me, them)] == [
                list(map(int, each.split(", "))) for each in found.groups()
            ]
        elif found := re.match(rf"(\w+)'s best answer is {MOVE}(?:, taking (.*) itself)?\.", text):
            if grew := re.search(r"at (\w+), has then grown from (\d+) to (\d+)", text):
                assert int(grew[2]) == max([1, *self.after.groups(them)])
                assert int(grew[3]) == len(group_at(self.answered, grew[1]))
            assert found.group(1, 2) == (them.capitalize(), self.reply)
            shared = set(self.reply.split(",")) & set(self.best.split(","))
            assert set(re.findall(r"\w\d+", found[3] or "")) == shared
        else:
            assert text.startswith("No single join or cut explains it")


def test_catchups_reasons_are_true():
    random, told = Random(1), Counter()

    def any_turn(state):
        stones = state.stones if random.random() < 0.9 else random.randint(1, state.stones)
        return reference.write_turn(random.sample(state.empty, stones))

    for _ in range(25):
        state = reference.State(
            random.choice([3, 4]), random.choice(["standard", "classic", "lead"])
        )
        while state.stones:
            played, best = any_turn(state), any_turn(state)
            after = state.after(played.split(","))
            reply = any_turn(after) if after.stones else None
            position = read_game(state.spec).read_position(str(state))
            cells = reference.neighbours(state.size) if random.random() < 0.3 else ()
            maps = [{cell: random.uniform(-1, 1) for cell in cells} for _ in range(2)]
            comparison = Comparison(
                Side(state.mover),
                Candidate(played, line=(played, reply) if reply else ()),
                Candidate(best),
                Analysis(position, best),
                {},
                {
                    m: Analysis(position, m, ownership=o)
                    for m, o in zip((played, best), maps, strict=True)
                },
            )
            for reason in GAMES["catchup"].renderer.reasons(comparison) if played != best else ():
                Facts(state, played, best, reply, maps).check(reason.text, reason.kind)
                assert set(reason.cells) <= set(reference.neighbours(state.size))
                told[reason.kind] += 1
            state = after
    assert len(told) == 9
    assert min(told.values()) >= 2


def test_complexitys_reasons_are_true_and_favour_the_better_move():
    random, rules, told = Random(1), tanks.Rules.of("complexity"), Counter()
    for _ in range(12):
        position = read_game("complexity").start()
        while position.movers and position.turn < 9:
            lists = tanks.lists_of(str(position))
            played, best = random.sample(position.legal_moves(Side.WHITE), 2)
            replies = position.legal_moves(Side.BLACK)
            mix = dict.fromkeys(random.sample(replies, 2), 0.5)
            pair = Candidate(played), Candidate(best)
            comparison = Comparison(Side.WHITE, *pair, Analysis(position, best), mix)
            for reason in GAMES["complexity"].renderer.reasons(comparison):
                if reason.reply is None:
                    continue
                actual, better = (
                    {reply: tanks.after(rules, lists, move, reply, 1) for reply in replies}
                    for move in (played, best)
                )
                if reason.text.startswith("In the replay"):
                    hits = re.findall(r"destroys (\w+)", reason.text)
                    end = position.after({Side.WHITE: played, Side.BLACK: reason.reply})
                    assert end.tanks_left == (2 - hits.count("White"), 2 - hits.count("Black"))
                    continue
                assert better[reason.reply] >= actual[reason.reply]
                if found := re.search(
                    r"(loses|wins) at once \w+ (\d+) of Black's (\d+) .* (\w+)\.", reason.text
                ):
                    result = float(found[1] == "wins")
                    fewer, more = sorted(
                        list(each.values()).count(result) for each in (actual, better)
                    )
                    assert found.group(2, 3, 4) == (
                        str(more),
                        str(len(replies)),
                        str(fewer or "none"),
                    )
                    assert better[reason.reply] > actual[reason.reply]
                    told[found[1]] += 1
                elif found := re.search(
                    r"with (\d) tanks? to (\d), .* (\d) tanks? to (\d)", reason.text
                ):
                    mine, theirs, could_have, could_leave = map(int, found.groups())
                    assert could_have - could_leave > mine - theirs
                    told["tanks"] += 1
            position = position.after({side: position.random_move(side, random) for side in Side})
    assert min(told[key] for key in ("loses", "wins", "tanks")) >= 2
