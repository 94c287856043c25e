"""Random records, written in every form, read back as they were."""

import csv
import io
import json
from dataclasses import replace
from random import Random

import pytest

from solver.core.game import Side, Winner
from solver.games.registry import read_game
from solver.records.pgn import write_pgn
from solver.records.record import Node, Record
from tests.records.reading import clean, records_in

SEEDS = range(25)
SPECS = [
    *("catchup", "catchup:size=3", "catchup:size=6,rules=classic", "catchup:size=7,rules=lead"),
    *("complexity", "complexity:walls=b2+c3,pivot=yes,turns=9"),
]
NAMES = [
    "Anna",
    "Ben Lee",
    "A1",
    "k2",
    "v1",
    "R2D2",
    "José",
    "بازیکن",
    'O\'Neil "Jr" \\',
    "x:y=1,z",
]
TEXTS = [
    "good",
    "e5 or c4,g4",
    "1-0?",
    '"so": it; goes',
    "a ( b",
    ") [Event",
    "% #1",
    "½ ± é",
    "$1",
]
RESULTS = {Winner.WHITE: "1-0", Winner.BLACK: "0-1", Winner.DRAW: "1/2-1/2", None: "*"}


def step(position, random):
    return position.after({side: position.random_move(side, random) for side in position.movers})


def grown(position, random, turns, annotated):
    """The children of a position: a main line of up to `turns`, and perhaps variations."""
    if not (turns and position.movers):
        return ()
    children = []
    for index in range(1 + annotated * random.choice([0, 0, 0, 1, 2])):
        after = step(position, random)
        length = turns - 1 if index == 0 else random.randrange(min(turns, 3))
        node = Node(after, after.history[-1], grown(after, random, length, annotated))
        if annotated and random.random() < 0.4:
            node = replace(
                node,
                comment=random.choice(["", *TEXTS]) if node.children else "",
                glyphs=tuple(random.sample(range(1, 140), random.randrange(3))),
                starting_comment=random.choice(["", *TEXTS]) if index else "",
            )
        children.append(node)
    return tuple(children)


def random_record(random, specs=SPECS, annotated=False, set_up=True):
    start = read_game(random.choice(specs)).start()
    for _ in range(random.choice([0, 0, 1, 2]) * set_up):
        following = step(start, random)
        start = start.game.read_position(str(following)) if following.movers else start
    children = grown(start, random, random.choice([1, 2, 3, 8, 30]), annotated)
    root = Node(start, "", children, random.choice(["", *TEXTS]) * annotated)
    record = Record(root, dict(zip(Side, random.sample(NAMES, 2), strict=True)))
    if winner := record.positions[-1].winner:
        return replace(record, winner=winner)
    loss = (random.choice([Winner.WHITE, Winner.BLACK]), random.choice([None, "resign", "timeout"]))
    winner, cause = random.choice([loss, loss, (None, None), (Winner.DRAW, "draw")])
    return replace(record, winner=winner, cause=cause)


def essence(record):
    start = record.root.position
    return start.game, str(start), record.turns, record.players, record.result, record.notes


def result_in_words(record, random):
    if record.winner in (None, Winner.DRAW):
        return "draw" if record.cause else RESULTS[record.winner]
    side = Side(record.winner.value)
    words = random.choice([("White", "Black"), ("red", "blue"), ("Player 1", "Player 2")])
    winner, loser = words if side is Side.WHITE else words[::-1]
    score = RESULTS[record.winner]
    return random.choice(
        {
            None: [score, f"{winner} wins", f"{loser} lost", f"Winner: {winner}"],
            "resign": [
                f"{loser} resigns",
                f"{winner} by resignation",
                f"{score} ({loser} resigned)",
            ],
            "timeout": [f"{winner} won on time", f"{loser} timed out", f"{loser}: timeout"],
        }[record.cause]
    )


def moves_in_any_layout(record, random):
    turns, start = record.turns, record.root.position
    spelled = random.choice([str, str.upper, str.lower, lambda turn: turn.replace(",", ", ")])
    turns = [spelled(turn) for turn in turns]
    numbered = list(enumerate(turns, 1))
    layouts = [
        " ".join(turns),
        "; ".join(turns),
        "\n".join(turns),
        " ".join(f"{number}. {turn}" for number, turn in numbered),
        "\n".join(f"{number}) {turn}" for number, turn in numbered),
        "\n".join(f"{number}\t\n{turn}" for number, turn in numbered),
        "\n".join(f"| {number} | {turn} |" for number, turn in numbered),
    ]
    if len(start.movers) == 1:
        movers = (position.movers[0].label for position in record.positions)
        rounds = ["\t".join(turns[index : index + 2]) for index in range(0, len(turns), 2)]
        layouts += [
            "\n".join(
                f"{n}. {mover}: {t}" for (n, t), mover in zip(numbered, movers, strict=False)
            ),
            "\n".join(f"{number}.\t{pair}" for number, pair in enumerate(rounds, 1)),
        ]
    else:
        layouts.append("White\tBlack\n" + "\n".join(turns).replace("/", "\t"))
    return random.choice(layouts)


def typed(record, random):
    start = record.root.position
    name, _, options = start.game.spec.partition(":")
    pairs = [pair.split("=") for pair in options.split(",") if pair]
    rules = random.choice(
        [
            [f"game: {start.game.spec}"],
            [f"Game: {name.title()} {options.replace(',', ' ')}"],
            [f"{key.title()} = {value}" for key, value in pairs] or [f"game = {name}"],
        ]
    )
    labels = random.choice([("white", "black"), ("Red", "Blue"), ("Player 1", "Player 2")])
    lines = [f"{a}: {b}" for a, b in zip(labels, record.players.values(), strict=True)] + rules
    lines += [f"{random.choice(['position', 'FEN'])}: {start}"] * bool(start.origin)
    result, moves = result_in_words(record, random), moves_in_any_layout(record, random)
    if random.random() < 0.4:
        lines.append(f"result: {result}")
    else:
        moves += random.choice([" ", "\n", "\n\n"]) + result
    lines[2:] = random.sample(lines[2:], len(lines) - 2)
    return "\n".join([*lines, *[""] * random.randrange(2), moves])


def as_typed(records, random):
    return "\n\n".join(typed(record, random) for record in records)


def as_pgn(records, random):
    text = "".join(map(write_pgn, records))
    return random.choice([text, text.replace("\n", " "), text.replace("\n\n", "\n")])


def as_table(records, random):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=random.choice(",;\t"), lineterminator="\n")
    writer.writerow(["White", "Black", "Game", "FEN", "Result", "Moves"])
    for record in records:
        start, result = record.root.position, result_in_words(record, random)
        cells = [start.game.spec, start.origin, result, " ".join(record.turns)]
        writer.writerow([*record.players.values(), *cells])
    return text.getvalue()


def as_download(records, random):
    def download(record):
        scores = {Winner.WHITE: (1, 0), Winner.BLACK: (0, 1), Winner.DRAW: (1, 1), None: (0, 0)}
        players = zip(record.players.values(), scores[record.winner], strict=True)
        slots = [*record.turns, *filter(None, [record.cause])]
        return {
            "header": {
                "game": {"name": "Catchup", "variants": [f"base {record.root.position.game.size}"]},
                "players": [{"name": name, "result": score} for name, score in players],
            },
            "moves": [slots[index : index + 2] for index in range(0, len(slots), 2)],
        }

    return json.dumps(list(map(download, records)), indent=random.choice([None, 1]))


@pytest.mark.parametrize("write", [as_typed, as_pgn, as_table, as_download])
def test_several_records_in_each_form(write):
    on_the_site = {"specs": ["catchup", "catchup:size=6"], "set_up": False}
    for seed in SEEDS:
        random = Random(seed)
        limits = on_the_site if write is as_download else {}
        records = [random_record(random, **limits) for _ in range(random.randint(1, 4))]
        text = write(records, random)
        assert list(map(essence, records_in(text))) == list(map(essence, records)), text


def test_pgn_keeps_the_whole_tree():
    for seed in SEEDS:
        random = Random(seed)
        headers = {"Event": random.choice(TEXTS), "Annotator": random.choice(NAMES)}
        record = random_record(random, annotated=True)
        record = replace(record, headers=headers, date="2026.03.04", opening_turns=seed % 3)
        text = write_pgn(record)
        assert clean(text) == record, text
        assert max(map(len, text.partition("\n\n")[2].split("\n"))) < 90


def test_pgn_as_the_standard_writes_it():
    record = clean(
        "Club night\nwhite: Anna\ndate: 2026-03-04\nsize: 6\n"
        "1. e5! 2. c4,g4 {solid} (2. d4 3. c3 (3. a1)) 3. d6,f3 4. a1\nWhite resigns"
    )
    assert write_pgn(record) == (
        '[Event "Club night"]\n[Site "?"]\n[Date "2026.03.04"]\n[Round "?"]\n[White "Anna"]\n'
        '[Black "?"]\n[Result "0-1"]\n[Variant "catchup:size=6,rules=standard"]\n'
        '[Termination "normal"]\n[TerminationDetails "resignation"]\n\n'
        "1. e5 $1 c4,g4 {solid} (1... d4 2. c3 (2. a1)) 2. d6,f3 a1 0-1\n\n"
    )


def test_a_users_text_stays_text_in_pgn():
    plain = clean("e5 c4,g4")
    first = replace(plain.root.children[0], comment="} 1-0\n[Event {")
    record = replace(
        plain,
        root=replace(plain.root, children=(first,)),
        players={Side.WHITE: 'x"]\n[Result "0-1', Side.BLACK: "\\"},
        headers={'Note "] [': "a\nb"},
    )
    again = clean(write_pgn(record))
    assert (again.turns, again.winner, again.headers) == (
        plain.turns,
        None,
        {"Note": 'Note "] [: a b'},
    )
    assert list(again.players.values()) == ['x"] [Result "0-1', "\\"]
