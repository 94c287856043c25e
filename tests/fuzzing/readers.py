"""Every reader of outside input, with valid samples to mutate.

Given any bytes, a reader must raise BadInput or return something that can be used.
"""

import io
import json
from collections import deque
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import msgspec

from solver.analysis.variant import store as variant_store
from solver.core.engine import Control, EngineFault, Focus, Limit
from solver.core.errors import BadInput
from solver.games.catchup import book_file
from solver.games.catchup.model import SHIPPED, Model, Shape
from solver.games.catchup.native import native_module
from solver.games.catchup.rules import Catchup
from solver.games.complexity import model as complexity_model
from solver.games.positions import read_position
from solver.games.registry import GAMES, GameSpec, create_engine, read_engine, read_game
from solver.io.reading import decode
from solver.proofs import folder as proofs
from solver.proofs.run import ProofRun
from solver.proofs.verify import FaultyProof, Verifier
from solver.records.pgn import write_pgn
from solver.records.reading import read_games
from solver.records.studies import study_of
from solver.tournament import export, report, store
from solver.tournament.manifest import stored_settings
from solver.tournament.openings import read_opening_lines
from solver.tournament.schedule import Schedule
from solver.ugi.server import Server
from solver.web.store import Revision, Save, Store, Summary

TESTS = Path(__file__).parents[1]
TOURNAMENT = TESTS / "compatibility" / "release-0.1.0" / "tournament-clock"
READERS = {}


def bytes_of(sample):
    if isinstance(sample, Path):
        return sample.read_bytes()
    return sample.encode() if isinstance(sample, str) else sample


def reader(*samples):
    def register(read):
        READERS[read.__name__] = read, list(map(bytes_of, samples))
        return read

    return register


def attempt(name, data, folder):
    """Whether the reader accepted `data`. It may write in `folder`."""
    try:
        READERS[name][0](data, folder)
    except BadInput as error:
        message = str(error)
    else:
        return True
    assert 0 < len(message) < 1000, message
    return False


def text_of(data):
    return data.decode(errors="surrogateescape")  # As Python decodes a command's arguments.


@lru_cache(maxsize=8)
def engine_for(game, text):
    spec = read_engine(text, game)
    engine = create_engine(spec, game)
    engine.new_game(0)
    return engine


def use(position, engine="auto:memory=4"):
    """Takes a position through its notation, the C and the reports."""
    assert str(position.game.read_position(str(position))) == str(position)
    position.counts()
    if position.movers:
        side, limit = position.movers[-1], Limit(time=0.005, nodes=4)
        searcher = engine_for(position.game, engine)
        analysis = searcher.search(position, side, limit, Control(), Focus(2))
        assert position.read_move(side, analysis.best) == analysis.best
        renderer = GAMES[position.game.name].renderer
        json.dumps(renderer.as_json(analysis), allow_nan=False)
        renderer.as_text(analysis, False)


@reader(
    "B.W/..BB/WWBB./BWWB/B.W w 3",
    "WB/W../BW b 2",
    "....../......./......../....W..../....BB..../.........../........../........./......../"
    "......./...... w 3",
    "1D,1R,2U,1U,1R/2R,2D,2R,1U,1D",
    "-/-",
)
def position(data, folder):
    use(read_position(text_of(data), GameSpec()))


@reader("e5 c4,g4 d6,f3", "1. e5 c4, g4 2. D6,F3 a1", "1) 1U@1/2D@1; 2) 2L@1 / 1D@2")
def moves(data, folder):
    reached = read_position(text_of(data), GameSpec())
    if reached.origin is None:
        again = read_position(" ".join(reached.history), GameSpec.read(reached.game.spec))
        assert str(again) == str(reached)
    use(reached)


@reader(
    "catchup:size=6,rules=lead",
    'complexity:start=a2L+a1D+c3R+c1L,walls="b2+d3",turns=3',
    "complexity:pivot=yes,follow=no,mutual=continue,headon=neither",
)
def game_spec(data, folder):
    game = read_game(text_of(data))
    assert read_game(game.spec) == game
    reached, random = game.start(), Random(0)
    for _ in range(3):
        if reached.movers:
            reached = reached.after({s: reached.random_move(s, random) for s in reached.movers})
    use(reached)


@reader(
    'mcts:time=200ms,nodes=1e3,name="a,b",playouts=uniform',
    "alphabeta:depth=3,memory=2",
    "regret:horizon=2",
    "ugi:option.Hash=1,dir=.,cmd='./my engine' --quiet",
)
def engine_spec(data, folder):
    text = text_of(data)
    game = read_game("complexity" if "regret" in text else "catchup:size=3")
    spec = read_engine(text, game)
    if spec.kind != "ugi" and "model" not in spec.values:  # Those would open whatever it names.
        with suppress(MemoryError):
            use(game.start(), text)


RECORDS = sorted((TESTS / "records" / "data").iterdir())


def read_and_write_back(data):
    """Whatever is read can be played on, and comes back from PGN as the same game."""
    for entry in read_games(data, GameSpec()).games[:3]:
        game = entry.replay(GameSpec())
        assert len(game.positions) == len(game.turns) + 1
        use(game.positions[-1], "greedy")
        (again,) = read_games(write_pgn(game), GameSpec()).games
        again = again.replay(GameSpec())
        assert (list(outline(again.root)), again.winner) == (list(outline(game.root)), game.winner)


def outline(node):
    yield node.position, node.glyphs, len(node.children)
    for child in node.children:
        yield from outline(child)


@reader(
    *(path for path in RECORDS if path.suffix in (".txt", ".pgn")),
    "Anna vs Ben, size 6\nWhite\tBlack\n1.\te5\tc4, g4!? ; sharp\n2.\td6 (2. a1 {or} $2)\nB+R\n",
    "pivot: yes\nposition: 1U/2D\nWhite: 2L@1 Black: 1D@2\nresult: 1/2-1/2\n\nGame 2: 1U@1/1D@1",
)
def record_text(data, folder):
    read_and_write_back(data)


@reader(*(path for path in RECORDS if path.suffix == ".json"))
def record_json(data, folder):
    read_and_write_back(data)


@reader(
    TOURNAMENT / "games.csv", 'White;Black;Size;Result;FEN;Moves\nA;B;6,0;B wins;;"1. e5 c4,g4"'
)
def record_table(data, folder):
    read_and_write_back(data)


@reader(
    'Openings\nsize: 6\n"e5 c4,g4"\n\nPuzzle 2: start # empty\n',
    "1. ../.W./.. b 2 moves a1\n2. 1U,2R/1D,1L\n",
    'name,position\nA,"1U,2R/1D,1L"\nB,"../.W./.. b 2"\n',
)
def position_file(data, folder):
    for parsed in read_games(data, GameSpec(), "positions").games[:3]:
        use(parsed.replay(GameSpec()).positions[-1], "greedy")


def stored_studies():
    with TemporaryDirectory() as folder, closing(Store(Path(folder, "s"))) as store:
        for number, study in enumerate(STUDIES):
            store.save(Save(str(number), Revision("", 1), None, Summary({}), study, review=None))
        return store.path.read_bytes()


STUDIES = [
    study_of(read_games(text, GameSpec()).games[0].replay(GameSpec()))
    for text in ("Anna vs Ben\ne5 c4,g4! {wide} (d4 a1) 0-1", "pivot: yes\n1U/2D 2L@1/1D@2")
]


@reader(stored_studies(), msgspec.json.encode(STUDIES))
def record_studies(data, folder):
    read_and_write_back(data)


@reader("game: catchup:size=4\n# two\nd4 c3,c4\r\n1. a1 2. b1, b2\n", '"1U@1/2D@1"\n1R@1/1L@1')
def openings(data, folder):
    book, (game,) = read_opening_lines(decode(data, [].append), [GameSpec()])
    assert all(read_position(line, GameSpec.read(game.spec)).movers for line in book.lines)


@reader(
    TOURNAMENT / "games.csv",
    "Game ID;Game;White;Black;Winner;Reason;Moves;White seconds\r\n"
    "1;complexity:turns=1;'=a;b;draw;rules;1U@1/2D@1;0,5\r\n2;complexity;b;a;black;time;;1.000,5\r\n",
)
def games_csv(data, folder):
    path = folder / "saved.csv"
    path.write_bytes(data)
    archive = export.Archive(path, lambda _: None)
    report.as_text(archive.tallies(), None)
    export.write_games(archive.games(), None, io.StringIO())
    for name in set(export.TABLES) - {"sprt"}:  # That one needs tournament.json.
        json.dumps(list(archive.table(name).rows), allow_nan=False)


def search_with_model(data, folder):
    path = folder / "fuzzed.net"
    path.write_bytes(data)
    engine_for.cache_clear()  # The same spec now names another model.
    size = 3 if sum(data[-1:]) % 2 else 6  # Each width of board has its own build.
    position = read_position("c3 b2,b3", GameSpec.read(f"catchup:size={size}"))
    use(position, f'net:memory=4,model="{path}"')


def repeated(pattern, size):
    return (pattern * (1 + size // len(pattern)))[:size]


def model_of_shape(shape, pattern):
    return Model(shape, repeated(pattern, 2 * native_module(5).parameter_count(shape))).as_bytes()


@reader(model_of_shape(Shape(rounds=0), b"model"), TOURNAMENT.parent / "model.net")
def model_file(data, folder):
    search_with_model(data, folder)


@reader(b"\x01\xff\x7f", b"\x05\x00\x80", b"\x0b\x00\x00", SHIPPED.read_bytes()[1000:1200])
def model_parameters(data, folder):
    """No mutant of a file has the right checksum, so this one makes whole files of any numbers."""
    if len(data) < 2:
        raise BadInput("it needs a shape and a parameter")
    shape = Shape(data[0] % 3, (32, 64)[data[0] // 3 % 2], (32, 64)[data[0] // 6 % 2])
    search_with_model(model_of_shape(shape, data[1:]), folder)


@reader(b"\0\0\0\0", b"\0\0\x80\x3f", complexity_model.SHIPPED.read_bytes()[1000:1200])
def complexity_parameters(data, folder):
    if not data:
        raise BadInput("it needs a parameter")
    shipped = complexity_model.shipped_model()
    model = replace(shipped, parameters=repeated(data, len(shipped.parameters)))
    (folder / "fuzzed.net").write_bytes(model.as_bytes())
    engine_for.cache_clear()
    use(read_position("1U/2D", GameSpec()), f'auto:memory=4,model="{folder / "fuzzed.net"}"')


@reader(
    '{"format": 1, "variants": [{"game": "catchup:size=3", "ladder": ["random", "auto:nodes=9"]}], '
    '"engine": "auto", "nodes": null, "games": 8, "seed": 1, "skip": [], '
    '"openings": {"random_turns": null, "lines": ["c3"]}}'
)
def variant_json(data, folder):
    (folder / variant_store.REPORT.state_file).write_bytes(data)
    plan = variant_store.read_plan(folder)
    variant_store.write_plan(folder, plan)
    assert variant_store.read_plan(folder) == plan


@reader(TOURNAMENT / "tournament.json")
def tournament_json(data, folder):
    (folder / store.SETTINGS_FILE).write_bytes(data)
    manifest = store.read_manifest(folder)
    json.dumps(stored_settings(manifest.settings), allow_nan=False)
    schedule = Schedule(manifest.settings)
    schedule.opening(schedule.fixture(3))


@reader(
    "ugi\nsetoption name Game value catchup:size=3\nsetoption name Hash value 2\nisready\n"
    "uginewgame\nposition startpos moves c3 b2,b3\ngo p1time 90 p2time 90 p1inc 1 depth 1\n",
    "setoption name Game value complexity\nsetoption name Engine value regret:horizon=1\n"
    "position fen 1U/2D moves 2L@1/1D@2\ngo player p2 movetime 5 nodes 9\nquery result\nquit",
)
def ugi_commands(data, folder):
    lines = data.decode(errors="replace").split("\n")
    if "model" in "".join(lines).lower():
        raise BadInput("it would open whatever file it names")
    said = []
    server = Server("auto:memory=4", GameSpec(), 1, said.append)
    server.serve(command for line in lines for command in (line, "stop"))
    words = ["".join(line.lower().split()[:1]) for line in lines]
    words = words[: [*words, "quit"].index("quit")]
    assert words.count("go") == sum(line.startswith("bestmove ") for line in said)
    assert words.count("isready") == said.count("readyok")
    assert all(line.isprintable() for line in said)


class Recording:
    """Stands in for an engine's process. It gives a line for each exchange, and then ends."""

    stderr_tail = ""

    def __init__(self, data):
        self.lines, self.ended = deque(), False
        self._script = map(str.strip, data.decode(errors="replace").split("\n"))

    def exchange(self, seconds):
        line = next(self._script, None)
        self.ended = line is None
        self.lines.extend(filter(None, [line]))

    def send(self, *lines):
        pass

    def end(self, grace):
        return 0


@reader(
    "id name x\noption name Seed type spin default 0 min 0 max 9\nugiok\nreadyok\nreadyok\n\n"
    "info depth 2 multipv 1 score cp -14 nodes 520 pv e5\ninfo score mate 3\ninfo wdl 1 2 3\n"
    "bestmove e5 ponder a1\n"
)
def ugi_answers(data, folder):
    game = read_game()
    engine = create_engine(read_engine("ugi:cmd=unused", game), game)
    start = game.start()
    with patch("solver.ugi.client.LineProcess", lambda *_: Recording(data)):
        try:
            engine.new_game(5)
            analysis = engine.search(start, start.movers[0], Limit(nodes=1), Control())
        except EngineFault as fault:
            raise BadInput(str(fault)) from None
    assert analysis.best in start.legal_moves(start.movers[0])
    assert analysis.score is None or 0 <= analysis.score <= 1


@reader(b"".join(book_file.SHIPPED.read_bytes().splitlines(keepends=True)[:14]))
def opening_book(data, folder):
    (folder / "book.csv").write_bytes(data)
    known = book_file.read_book(folder / "book.csv")
    for page in known.pages.values():
        known.analysis(page.position)
    list(book_file.rows_of(known))


@reader(b"0 0 1 open 90 0 0.4000 5e+03 1 0.6000 2e+03\n0 1 2 win 7 6 7f\n0 2 2 loss 3\n")
def proof_ledger(data, folder):
    (folder / proofs.LEDGER).write_bytes(data)
    start = Catchup(size=2).start()
    ProofRun(folder, proofs.Stored(start.game.spec, str(start), 100), start).finish()


@reader(b'position,turn,leaf\n../.../.. w 1,b2,no\nB./.W./.. w 2,"a1,a2",yes\n')
def proof_table(data, folder):
    (folder / proofs.STRATEGY).write_bytes(data)
    with suppress(FaultyProof):
        Verifier(2, "standard", "../.../.. w 1").check_rows(proofs.read_strategy(folder))
