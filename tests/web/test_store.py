"""The file of studies: whose it is, who may read it, and that older ones open whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import msgspec
import pytest

from solver.core.errors import BadInput, Failure
from solver.games.registry import GameSpec
from solver.io.studies_file import APPLICATION_ID, FORMAT, Play
from solver.records.reading import read_file, read_games
from solver.records.studies import record_of, study_of
from solver.web.library import Library, position_as_texts, study_as_pgn
from solver.web.store import Revision, Save, Store, Summary
from tests.commands import output, refusal
from tests.records.reading import clean, records_in
from tests.records.test_round_trip import random_record

FORMAT_1 = Path(__file__).parent / "data" / "studies-format-1.sqlite"
"""The board of release 2670143 made it: a reviewed game, a game played on after its end, and a game
against the engine."""


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "studies")) as store:
        yield store


def keep(store, id, text):
    study = study_of(clean(text))
    assert store.save(Save(id, Revision("a", 1), None, Summary({}), study, review=None)) == "saved"


def plain(value):
    return json.loads(msgspec.json.encode(value))


def test_a_save_neither_overtakes_a_later_one_nor_another_pages(store):
    study = study_of(clean("e5"))

    def save(writer, count, base=None, **more):
        dated = msgspec.structs.replace(study, date=f"{writer}{count}")
        return store.save(Save("x", Revision(writer, count), base, Summary({}), dated, **more))

    assert save("a", 1) == "needs review"
    assert [save("a", 2, review={"level": 3}), save("a", 1), save("a", 3)] == ["saved"] * 3
    assert [save("b", 1, Revision("a", 2)), save("b", 1, Revision("a", 3))] == ["conflict", "saved"]
    assert save("a", 4) == "conflict"
    loaded = plain(store.load("x"))
    assert (loaded["study"]["date"], loaded["review"]) == ("b1", {"level": 3})


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE people (name)", "another program's"),
        ("PRAGMA journal_mode = WAL; CREATE TABLE people (name)", "another program's"),
        ("CREATE TABLE studies (subject); PRAGMA user_version = 1", "another program's"),
        ("PRAGMA application_id = 7", "another program's"),
        (f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = 99", "later release"),
        (None, "not a database"),
    ],
)
def test_a_file_of_another_kind_is_refused_and_untouched(tmp_path, script, cause):
    path = tmp_path / "theirs"
    if script:
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script)
    else:
        path.write_text("my notes")
    before = path.read_bytes()
    with pytest.raises(BadInput, match=cause):
        Store(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_the_commands_refuse_another_program_s_database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "theirs")) as db:
        db.execute("CREATE TABLE people (name)")
    assert "another program's" in refusal("board", "--no-browser", "--studies", tmp_path / "theirs")
    assert "another program's" in refusal("analyze", "game", tmp_path / "theirs")


def test_another_program_s_reading_stops_nothing_and_its_writing_stops_no_reading(store):
    keep(store, "one", "e5")
    with closing(sqlite3.connect(store.path, isolation_level=None)) as other:
        marks = [
            other.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "journal_mode")
        ]
        assert marks == [APPLICATION_ID, "wal"]
        other.execute("BEGIN")
        other.execute("SELECT * FROM studies").fetchall()
        keep(store, "two", "d4")
        assert len(read_file(str(store.path), GameSpec()).games) == 2
        other.execute("COMMIT")
        other.execute("BEGIN IMMEDIATE")
        assert Library(store).find("", 9)["found"] == 2
        assert store.load("two")


def test_a_file_that_was_deleted_meanwhile_is_not_taken_for_saved(store):
    keep(store, "one", "e5")
    store.path.unlink()
    assert not store.has("one")
    with pytest.raises(Failure, match="cannot use the studies"):
        keep(store, "one", "e5")


def test_every_study_is_found_and_exported(store):
    for number in range(120):
        keep(
            store, str(number), f"white: Zoé {number}\ntitle: Idea {number % 2}x\ne5 {{n{number}.}}"
        )
    library = Library(store)
    assert len(library.find("", 200)["studies"]) == 120
    assert [row["id"] for row in library.find("ZOE n0.", 50)["studies"]] == ["0"]
    assert library.find("idea 1x", 5)["found"] == 60
    exported = records_in(library.export(""))
    assert [each.players["white"] for each in exported] == [f"Zoé {n}" for n in range(120)]


def test_the_command_line_reads_the_file_without_changing_it(tmp_path):
    with closing(Store(tmp_path / "studies")) as store:
        keep(store, "one", "Anna vs Ben\ne5 c4,g4 {wide} (d4) 0-1")
        keep(store, "two", "title: Walls\nwalls: b2\n1U@1/1D@1")
        assert len(read_games(store.path.read_bytes(), GameSpec()).games) == 2  # As a backup would.
    before = store.path.read_bytes()
    rows = json.loads(output("analyze", "game", store.path, "--list", "--format", "json"))
    assert [(row["white"], row["result"], row["title"]) for row in rows] == [
        ("Anna", "Black won", None),
        ("White", "No result", "Walls"),
    ]
    flags = ("--select", 2, "--nodes", 5, "--format", "json")
    assert (
        json.loads(output("analyze", "position", "--file", store.path, *flags))["position"]
        == "1U/1D"
    )
    assert (store.path.read_bytes(), list(tmp_path.iterdir())) == (before, [store.path])


def test_a_damaged_study_spoils_no_other(store):
    keep(store, "one", "e5")
    keep(store, "two", "d4")
    with store.writing() as db:
        db.execute("UPDATE studies SET study = '{' WHERE id = 'one'")
    assert [row["opens"] for row in Library(store).find("", 9)["studies"]] == [True, False]
    assert [bool(game.fault) for game in read_file(str(store.path), GameSpec()).games] == [
        True,
        False,
    ]


def test_a_file_of_format_1_is_migrated_whole(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path / "studies")
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute("SELECT id, study, review FROM studies ORDER BY rowid").fetchall()
    games = read_file(str(path), GameSpec()).games
    assert path.read_bytes() == FORMAT_1.read_bytes()
    for _ in range(2):
        with closing(Store(path)) as store:
            loaded = [plain(store.load(id)) for id, _, _ in rows]
            assert store.load(rows[2][0])["study"].play == Play("black", 2)
            with store.reading() as db:
                assert db.execute("PRAGMA user_version").fetchone() == (FORMAT,)
        for now, (_, study, review) in zip(loaded, rows, strict=True):
            assert now["study"].items() >= json.loads(study).items()
            assert now["review"] == json.loads(review)
    assert loaded[0]["review"]["moves"] == games[0].turns
    assert read_file(str(path), GameSpec()).games == games
    with closing(Store(path)) as store:
        reviewed, *_ = records_in(Library(store).export(""))
    assert loaded[0]["review"]["headline"] in reviewed.root.comment


def random_rules(random):
    if random.random() < 0.5:
        rules = random.choice(["standard", "classic", "lead"])
        return f"catchup:size={random.randint(2, 7)},rules={rules}"
    options = [
        *("walls=b2+c3", "start=b1U+c1L+d4D+a3R", "pivot=yes", "follow=no", "mutual=continue"),
        *("headon=neither", f"turns={random.choice([1, 3, 8, 100])}"),
        f"window={random.choice([1, 2, 5])}",
    ]
    return f"complexity:{','.join(random.sample(options, random.randrange(4)))}"


@pytest.mark.parametrize("seed", range(4))
def test_whatever_is_copied_or_saved_reads_back_as_the_same_game(seed, store):
    random, records = Random(seed), []
    for number in range(40):
        record = random_record(random, [random_rules(random)], annotated=True)
        study = study_of(record)
        assert record_of(study) == record
        assert clean(study_as_pgn(study, None)) == record
        assert clean(msgspec.json.encode([study]).decode()) == record
        position = random.choice(record.positions)
        texts = position_as_texts(position)
        assert clean(texts["position"]).positions == (position,), texts
        assert clean(texts["moves"]).positions == record.positions[: len(position.history) + 1], (
            texts
        )
        store.save(Save(str(number), Revision("a", 1), None, Summary({}), study, review=None))
        records.append(replace(record, number=number + 1))
    assert records_in(store.path.read_bytes()) == records
    assert records_in(Library(store).export("")) == records
