"""Complexity as plainly as it can be written. It shares nothing with the product."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.optimize import linprog

DATA = Path(__file__).parent / "data"
ORDERS = [tank + way for tank in "12" for way in "UDLR"]
CELLS = {file + rank for file in "abcd" for rank in "1234"}
STEPS = {"U": (0, 1), "D": (0, -1), "L": (-1, 0), "R": (1, 0)}
SCORES = {"white": 1.0, "draw": 0.5, "black": 0.0}


def known(name):
    return [json.loads(line) for line in (DATA / name).read_text().splitlines()]


@dataclass(frozen=True)
class Rules:
    start: str = "a1U+d1U+d4D+a4D"
    walls: str = "none"
    pivot: str = "no"
    follow: str = "yes"
    turns: str = "50"
    mutual: str = "draw"
    headon: str = "both"
    window: str = "all"

    @staticmethod
    def of(spec):
        return Rules(**dict(pair.split("=") for pair in spec.partition(":")[2].split(",") if pair))


def lists_of(position):
    return tuple(tuple(text.split(",")) if text != "-" else () for text in str(position).split("/"))


def ahead(cell, way):
    return chr(ord(cell[0]) + STEPS[way][0]) + chr(ord(cell[1]) + STEPS[way][1])


@cache
def step(rules, tanks, white, black):
    ways = {int(white[0]) - 1: white[1], int(black[0]) + 1: black[1]}
    ways = {tank: way for tank, way in ways.items() if tanks[tank]}
    cells = {index: tank[:2] for index, tank in enumerate(tanks) if tank}
    targets = {tank: ahead(cells[tank], way) for tank, way in ways.items()}
    floor = CELLS - set(rules.walls.split("+"))
    moving = {tank for tank, target in targets.items() if target in floor}
    if len(targets) == 2:
        one, other = targets
        chases = [targets[one] == cells[other], targets[other] == cells[one]]
        if targets[one] == targets[other] or (all if rules.follow == "yes" else any)(chases):
            moving = set()
    for _ in targets:  # A blocked tank may in turn block the one behind it.
        held = {cell for tank, cell in cells.items() if tank not in moving}
        moving = {tank for tank in moving if targets[tank] not in held}
    moved = list(tanks)
    for tank, way in ways.items():
        if tank in moving:
            moved[tank] = targets[tank] + way
        elif rules.pivot == "yes":
            moved[tank] = cells[tank] + way

    def aims(gun, victim):
        return gun and victim and ahead(gun[:2], gun[2]) == victim[:2]

    def is_hit(tank, enemies):
        spared = rules.headon == "neither"
        return any(aims(enemy, tank) and not (spared and aims(tank, enemy)) for enemy in enemies)

    enemies = [moved[2:], moved[2:], moved[:2], moved[:2]]
    return tuple(None if is_hit(*pair) else pair[0] for pair in zip(moved, enemies, strict=True))


def replay(rules, lists):
    """The tanks at the start and after each step."""
    steps = [tuple(rules.start.split("+"))]
    for white, black in zip(*lists, strict=True):
        if any(steps[-1][:2]) and any(steps[-1][2:]):
            steps.append(step(rules, steps[-1], white, black))
    return steps


def winner(rules, lists):
    tanks = replay(rules, lists)[-1]
    white, black = any(tanks[:2]), any(tanks[2:])
    if white != black:
        return "white" if white else "black"
    if (not white and rules.mutual == "draw") or len(lists[0]) == int(rules.turns):
        return "draw"
    return None


def inserted(orders, move):
    order, place = move.split("@")
    return (*orders[: int(place) - 1], order, *orders[int(place) - 1 :])


def moves(orders, window="all"):
    """Each distinct move, by its lowest allowed place."""
    by_list, places = {}, range(1, len(orders) + 2)
    for place in places if window == "all" else places[-int(window) :]:
        for order in ORDERS:
            by_list.setdefault(inserted(orders, f"{order}@{place}"), f"{order}@{place}")
    return list(by_list.values())


def matrix_value(matrix):
    """The row player's value, by linear programming."""
    matrix = np.unique(np.unique(np.array(matrix, dtype=float), axis=0), axis=1)
    if (floor := matrix.min(axis=1).max()) == matrix.max(axis=0).min():
        return floor
    rows, columns = matrix.shape
    return -linprog(
        c=[0] * rows + [-1],
        A_ub=np.hstack([-matrix.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    ).fun


@cache
def value(rules, lists, horizon):
    """White's equilibrium score in the game cut after `horizon` more turns."""
    result = winner(rules, lists)
    if result or not horizon:
        return SCORES.get(result, 0.5)
    whites, blacks = (moves(orders, rules.window) for orders in lists)
    return matrix_value([[after(rules, lists, w, b, horizon) for b in blacks] for w in whites])


def after(rules, lists, white, black, horizon):
    """White's score once this joint move has used up the first turn of `horizon`."""
    return value(rules, (inserted(lists[0], white), inserted(lists[1], black)), horizon - 1)


def scores_against(rules, lists, side, strategy, horizon):
    """White's score for each move of `side`, when the opponent mixes `strategy`."""

    def entry(own, other):
        return after(rules, lists, *((own, other) if side == "white" else (other, own)), horizon)

    return {
        own: sum(weight * entry(own, other) for other, weight in strategy.items())
        for own in moves(lists[side == "black"], rules.window)
    }
