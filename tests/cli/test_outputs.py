"""No output destroys a record or an input, and no state of the standard streams is a surprise."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from solver.cli import main
from solver.core.errors import BadInput
from solver.io.writing import check_output
from solver.web.store import Store
from tests.commands import SOLVER

RELEASE = Path(__file__).parents[1] / "compatibility" / "release-0.1.0"
QUICK = "--engine random --nodes 1"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(RELEASE / "tournament-catchup", tmp_path / "t")
    shutil.copytree(RELEASE / "training", tmp_path / "run")
    shutil.copytree(tmp_path / "t", tmp_path / "lone", ignore=shutil.ignore_patterns("*.json"))
    shutil.copy(RELEASE / "model.net", tmp_path / "my.net")
    for name in ("g.txt", "kept.txt", "engine.py"):
        (tmp_path / name).write_text("e5 c4,g4\n")
    (tmp_path / "kept.txt").chmod(0o444)
    (tmp_path / "link.csv").symlink_to("t/games.csv")
    (tmp_path / "linked").symlink_to("t")
    (tmp_path / "loop").symlink_to("loop")
    os.link(tmp_path / "g.txt", tmp_path / "twin.txt")
    shutil.copy(tmp_path / "t" / "tournament.json", tmp_path / "settings.txt")
    games = (tmp_path / "t" / "games.csv").read_text().replace(",", "\t")
    (tmp_path / "from-excel.txt").write_text(f"My cup\n{games}", encoding="utf-16")
    (tmp_path / "t" / "faults.log").write_text("game 1, turn 2: a forfeits as Black (time): late\n")
    Store(tmp_path / "studies.txt").close()
    (tmp_path / "studies.svg").symlink_to("studies.txt")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if os.path.isfile(path)}


def in_process(line, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["solver", *shlex.split(line)])
    with pytest.raises(SystemExit) as end:
        main.main()
    return end.value.code, capsys.readouterr().err


def in_a_shell(line):
    return subprocess.run(
        line.replace("solver", shlex.join(SOLVER), 1), shell=True, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("analyze position e5 -o t/games.csv", "a tournament's own record"),
        ("analyze position e5 -o linked/../t/tournament.json", "a run's own record"),
        ("analyze position e5 -o run/best.net", "a binary file"),
        ("analyze position e5 -o run/samples-0001.npz", "a binary file"),
        ("analyze position e5 -o run/progress.csv", "a training run's own record"),
        ("analyze position e5 -o my.net", "a binary file"),
        ("analyze position e5 -o lone/games.csv", "a tournament's own record"),
        ("analyze position e5 -o from-excel.txt", "a tournament's own record"),
        ("analyze position e5 -o settings.txt", "a run's own record"),
        ("analyze position e5 -o t/faults.log", "log of faults"),
        ("analyze position e5 -o studies.txt", "the board's studies"),
        ("analyze position e5 -o studies.txt-wal", "part of a database"),
        ("analyze position e5 --picture studies.svg", "the board's studies"),
        ("export t -o studies.txt", "the board's studies"),
        ("export lone -o t/games.csv", "own record"),
        ("analyze game g.txt -o t/games.csv", "own record"),
        ("analyze game t/games.csv --list -o t/tournament.json", "own record"),
        ("export t -o link.csv", "is the input"),
        ("export lone -o linked/games.csv", "own record"),
        ("export lone -o lone/games.csv", "is the input"),
        ("bench -o t/games.csv", "own record"),
        ("tournament random --log link.csv", "own record"),
        ("tournament random --openings g.txt --log g.txt", "is the input"),
        ("tournament random net:model=my.net --log my.net", "is the input"),
        ("analyze position e5 --engine net:model=my.net -o my.net", "is the input"),
        ("analyze game g.txt --engine net:model=./my.net -o my.net", "is the input"),
        ("analyze position --engine 'ugi:cmd=python3 engine.py' -o engine.py", "is the input"),
        ("analyze position --file g.txt -o twin.txt", "is the input"),
        ("analyze position e5 -o kept.txt", "kept.txt: it is read-only"),
        ("analyze position e5 -o loop", "cannot write loop"),
        ("analyze position e5 -o g.txt/out", "cannot write g.txt/out"),
        (f"analyze position e5 -o {'x' * 300}", "cannot write xxx"),
    ],
)
def test_an_output_that_would_destroy_something_is_refused(
    folder, monkeypatch, capsys, line, cause
):
    before = contents(folder)
    code, said = in_process(line, monkeypatch, capsys)
    assert (code, said.count("\n")) == (2, 1)
    assert cause in said
    assert contents(folder) == before


def test_only_an_export_replaces_a_tournaments_standings(folder, monkeypatch, capsys):
    code, said = in_process(f"analyze position e5 {QUICK} -o t/standings.csv", monkeypatch, capsys)
    assert (code, "own standings" in said) == (2, True)
    assert in_process("export t --table standings -o t/standings.csv", monkeypatch, capsys)[0] == 0


@pytest.mark.parametrize("name", ["games.csv", "standings.csv", "t/notes.csv", "é" * 125, "e5"])
def test_any_other_file_can_be_written_again_and_again(folder, monkeypatch, capsys, name):
    for _ in range(2):
        assert in_process(f"analyze position e5 {QUICK} -o {name}", monkeypatch, capsys)[0] == 0
    assert "catchup" in (folder / name).read_text().lower()


@pytest.mark.parametrize("flags", ["", "--table turns", "--format json", "--format pgn"])
def test_an_export_may_replace_an_earlier_one(folder, monkeypatch, capsys, flags):
    for name in ("games.csv", "t/copy.csv") * 2:
        assert in_process(f"export t {flags} -o {name}", monkeypatch, capsys)[0] == 0


def test_the_file_on_stdin_is_an_input(folder):
    done = in_a_shell("solver analyze game - -o g.txt < g.txt")
    assert (done.returncode, (folder / "g.txt").read_text()) == (2, "e5 c4,g4\n")


def test_an_open_descriptor_is_appended_to(folder):
    assert in_a_shell(f"solver analyze position {QUICK} -o /dev/fd/3 3>> g.txt").returncode == 0
    assert (folder / "g.txt").read_text().startswith("e5 c4,g4\nCatchup")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_old_file_and_no_draft(tmp_path, number):
    (tmp_path / "out.txt").write_text("old")
    arguments = [
        "analyze",
        "position",
        "--time",
        "inf",
        "--threads",
        "1",
        "-o",
        "out.txt",
        "--picture",
        "board.svg",
    ]
    with subprocess.Popen(
        [*SOLVER, *arguments],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while len(list(tmp_path.iterdir())) < 3 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert process.wait(60) == -number
    assert contents(tmp_path) == {tmp_path / "out.txt": b"old"}


def test_a_failed_write_names_its_file_and_keeps_the_old_one(folder):
    before = contents(folder)
    done = in_a_shell(f"ulimit -f 0; solver analyze position {QUICK} -o g.txt")
    assert (done.returncode, done.stderr) == (1, "error: cannot write g.txt: File too large\n")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("line", "code", "said"),
    [
        ("solver list >&-", 1, "cannot write to stdout: it is closed"),
        (f"solver analyze position {QUICK} >&-", 1, "cannot write to stdout: it is closed"),
        (f"solver analyze position {QUICK} -o out.txt <&- >&- 2>&-", 0, ""),
        ("solver analyze game - <&-", 2, "stdin is closed"),
        ("solver ugi <&-", 0, ""),
        ("echo ugi | solver ugi >&-", 1, "it is closed"),
        ("solver analyze position e99 2>&-", 2, ""),
    ],
)
def test_closed_streams(folder, line, code, said):
    done = in_a_shell(line)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (code, "", bool(said))
    assert said in done.stderr


@pytest.mark.parametrize(("stream", "code"), [("stdout", 0), ("stderr", 2)])
def test_only_stdout_s_reader_may_leave_without_a_failure(stream, code):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*SOLVER, "list" if stream == "stdout" else "no-such-command"]
    assert subprocess.run(command, **{stream: writer}).returncode == code
    os.close(writer)


def test_all_that_a_release_stored_is_guarded_under_any_name(tmp_path):
    """The standings are left out, since every run writes them anew from its games."""
    folders = (each for each in RELEASE.parent.glob("release-*/*/") if each.name != "exports")
    stored = [path for folder in folders for path in folder.rglob("*.*")]
    assert len(stored) > 30
    for path in (path for path in stored if path.name != "standings.csv"):
        with pytest.raises(BadInput, match="write to another file"):
            check_output(shutil.copy(path, tmp_path / "notes.txt"))
