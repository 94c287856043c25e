import csv
import json
import os
import resource
import shutil
import signal
from dataclasses import replace
from random import Random

import pytest

from solver.core.errors import BadInput
from solver.games.catchup.model import shipped_model
from tests.commands import output, refusal, run
from tests.tournament.helpers import (
    FAKE_ENGINE,
    SMALL,
    TINY,
    fake,
    games,
    parse_games,
    play,
    resume,
    running,
    timeless,
    wait_for_games,
)

MATCH = ("random:name==SUM(A1)", "random:name=Müller 1.10", *SMALL, "--nodes", 1, "--seed", 5)
MATCH += ("--openings", "random:2")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    play(folder, *MATCH, "--games", 12, "--jobs", 1)
    return folder


@pytest.fixture
def copy(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "copy")


def test_interrupts_and_kills_lose_and_repeat_nothing(tmp_path):
    folder = tmp_path / "broken"
    with running(*MATCH, "--games", 10**6, "--out", folder) as process:
        wait_for_games(process, folder, 20)
        assert "another run is under way" in refusal("tournament", "--resume", folder)
        os.killpg(process.pid, signal.SIGINT)
        shown, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert f"{len(games(folder)):,} games" in shown
    assert f"--resume {folder}" in errors
    with running("--resume", folder) as process:
        wait_for_games(process, folder, len(games(folder)) + 20)
    before = (folder / "games.csv").read_bytes()

    count = (max(int(row["game_id"]) for row in games(folder)) + 10) // 2 * 2
    stored = json.loads((folder / "tournament.json").read_text())
    stored["settings"]["games"] = count  # A million were only there to keep it running.
    (folder / "tournament.json").write_text(json.dumps(stored))
    resume(folder, "--jobs", 1)
    play(tmp_path / "whole", *MATCH, "--games", count)
    assert timeless(folder) == timeless(tmp_path / "whole")
    assert (folder / "games.csv").read_bytes().startswith(before)


def test_a_last_line_torn_anywhere_spoils_no_other_game(whole):
    text = (whole / "games.csv").read_text()
    records = parse_games(text)
    for cut in range(text.rindex("\n", 0, -1) + 1, len(text)):
        read = parse_games(text[:cut])
        assert read[:11] == records[:11]
        assert [r._replace(move_seconds="") for r in read[11:]] in (
            [],
            [records[11]._replace(move_seconds="")],
        )
        assert len(read) == 11 or cut > text.rindex(" ") + 1


def test_resume_replays_a_torn_game(whole, copy):
    path = copy / "games.csv"
    path.write_bytes(path.read_bytes()[:-100] + b"\0" * 50)
    assert "line 13 is cut short" in resume(copy).stderr
    assert timeless(copy) == timeless(whole)


def test_a_full_disk_is_survived(whole, tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    done = run("tournament", *MATCH, "--games", 12, "--out", tmp_path, preexec_fn=limit_files)
    assert done.returncode == 1
    assert "cannot write" in done.stderr
    assert "--resume" in done.stderr
    assert 0 < len(games(tmp_path)) < 12
    resume(tmp_path)
    assert timeless(tmp_path) == timeless(whole)


def test_games_can_be_raised_but_not_lowered(whole, tmp_path):
    play(tmp_path, *MATCH, "--games", 4)
    resume(tmp_path, "--games", 11)
    assert timeless(tmp_path) == timeless(whole)
    assert "only be raised" in refusal("tournament", "--resume", tmp_path, "--games", 10)


def test_a_tournament_is_never_overwritten(whole, copy):
    assert "already holds a tournament" in refusal("tournament", "random", "--out", copy)
    assert games(copy) == games(whole)


@pytest.mark.parametrize(
    ("encoding", "separator"), [("utf-8-sig", ";"), ("cp1252", ";"), ("utf-16", "\t")]
)
def test_a_file_saved_by_a_spreadsheet_exports_and_resumes(whole, copy, encoding, separator):
    kept = Random(1).sample(games(copy), 9)
    for row in kept:
        row["seed"] = f"{int(row['seed']):.5E}"
        for column in ("seed", "white_seconds", "black_seconds", "white_score"):
            row[column] = row[column].replace(".", ",")
        row["my note"] = "two\nlines"
    with open(copy / "games.csv", "w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerows([["My match"], [], [name.title() for name in kept[0]]])
        writer.writerows([*(row.values() for row in kept), [""] * 18])
    saved = (copy / "games.csv").read_bytes()

    expected = [row for row in games(whole) if row["game_id"] in {r["game_id"] for r in kept}]
    assert list(csv.DictReader(output("export", copy).splitlines())) == expected
    resume(copy)
    assert timeless(copy) == timeless(whole)
    assert (copy / "games.csv.1.bak").read_bytes() == saved


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("winner", "whit", "line 3: unknown winner 'whit'; did you mean white"),
        ("white_score", "0.25", "line 3: white_score is 0.25"),
        ("game_id", "1", "line 3: another game already has the id 1"),
        ("game_id", "two", "line 3: game_id is 'two', not a number"),
        ("turns", "99", "line 3: turns is 99"),
        ("move_seconds", "", "line 3 is cut short"),
    ],
)
def test_a_damaged_row_is_named(whole, tmp_path, column, value, message):
    damaged = games(whole)
    damaged[1][column] = value
    with open(tmp_path / "games.csv", "w", newline="") as file:
        csv.writer(file).writerows([damaged[0], *(row.values() for row in damaged)])
    with pytest.raises(BadInput, match=message):
        parse_games((tmp_path / "games.csv").read_text())


def test_a_changed_engine_needs_force_and_relative_paths_still_hold(tmp_path):
    script = shutil.copy(FAKE_ENGINE, tmp_path / "engine.py")
    play("out", fake(script="engine.py"), "random", *TINY, "--games", 2, cwd=tmp_path)
    folder = tmp_path / "out"
    with open(script, "a") as file:
        file.write("# Improved\n")
    assert "fake (engine.py)" in refusal("tournament", "--resume", folder, "--games", 4)
    resume(folder, "--games", 4, "--force")
    assert [row["reason"] for row in games(folder)] == ["rules"] * 4


@pytest.mark.parametrize("path", ["my.net", "~/my.net"])
def test_a_changed_model_needs_force(path, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    model = shipped_model()
    (tmp_path / "my.net").write_bytes(model.as_bytes())
    play("out", f"net:model={path}", "random", *TINY, "--games", 2, cwd=tmp_path)
    (tmp_path / "my.net").write_bytes(replace(model, parameters=model.parameters[::-1]).as_bytes())
    assert "--force" in refusal("tournament", "--resume", tmp_path / "out", "--games", 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "not JSON"), ("[]", "wrong type"), ('{"format": 99}', "later release")],
)
def test_damaged_settings_are_named(copy, text, message):
    (copy / "tournament.json").write_text(text)
    assert message in refusal("tournament", "--resume", copy)
