"""The server without a browser: whom it answers, what it refuses, and what its engines do."""

import json
import signal
import subprocess
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest

from solver.core.engine import Limit
from solver.core.errors import Failure
from solver.core.kinds import MEMORY, EngineSpec
from solver.games.registry import GameSpec, read_engine, read_game
from solver.io.reading import MAX_FILE_BYTES
from solver.records.reading import read_games
from solver.web.engines import EnginePool
from solver.web.jobs import Job
from tests.commands import SOLVER, refusal
from tests.web.driving import (
    RECORDS,
    TANKS,
    answer,
    eventually,
    is_searching,
    place,
    request,
    serving,
)


def status(*arguments, **options):
    with request(*arguments, **options) as response:
        return response.status


def test_only_loopback_is_bound(server):
    assert status(server.url) == 200
    assert [each.getsockname()[0] for each in server.servers[0].sockets] == ["127.0.0.1"]


@pytest.mark.parametrize("body", [None, {}])
def test_the_secret_is_needed(server, body):
    secret = urlsplit(server.url).path.strip("/")
    for path in ("/", "/api/about", "/live/main.js", f"/{secret[:-1]}/", f"/{secret}x/api/about"):
        assert status(server.url, path, body) == 403
    with serving() as other:
        assert secret not in other.url


def test_a_foreign_host_or_origin_is_refused(server):
    own, port = urlsplit(server.url).netloc, urlsplit(server.url).port
    for host in (f"example.test:{port}", f"127.0.0.1.example.test:{port}", "127.0.0.1", ""):
        assert status(server.url, "api/about", {}, {"Host": host}) == 403
    for origin in ("http://example.test", "null", f"https://{own}", f"http://{own}0"):
        assert status(server.url, "api/about", {}, {"Origin": origin}) == 403
    assert status(server.url, "api/about", {}, {"Origin": f"http://{own}"}) == 200
    assert status(server.url, "api/about", {}, {"Host": f"localhost:{port}"}) == 200


def test_no_request_reaches_a_file_or_a_program(server, tmp_path):
    for path in ("../server.py", "live/../../server.py", "%2e%2e/server.py", f"x/{__file__}"):
        assert status(server.url, path) == 404
    program = f"ugi:cmd=touch {tmp_path / 'ran'}"
    asked = {"page": "a", "place": place(), "side": "white", "level": 1}
    assert "ticket" in answer(server.url, "commit", asked | {"engine": program})
    assert status(server.url, "api/commit", asked | {"level": program}) == 400
    assert "unknown game" in answer(server.url, "setup", {"game": program})["error"]
    assert "error" in answer(server.url, "read", str(RECORDS / "record.json").encode())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[" * 100_000, b'{"place": 3}', b'{"x": "\xff"}', b'{"x":' + b"[" * 99_999],
    ids=range(6),
)
def test_a_malformed_request_is_refused(server, body):
    assert status(server.url, "api/view", body) == 400


@pytest.mark.parametrize(
    ("name", "asked", "cause"),
    [
        ("view", {"place": place("e5 e5")}, "e5 is occupied"),
        ("view", {"place": place(), "draft": {"black": "a1"}}, "not Black's turn"),
        ("view", {"place": place("", "complexity"), "draft": {"white": "1U@7"}}, "out of range"),
        ("watch", {"page": "a", "place": place("z9")}, "z9"),
        ("commit", {"page": "a", "place": place(), "side": "black", "level": 1}, "not Black's"),
        ("setup", {"game": "catchup:size=9"}, "2 to 7"),
        ("choose", {"number": 7}, "no game 7"),
        ("read", b"", "empty"),
        ("read", bytes(range(256)) * 4, "binary"),
    ],
    ids=range(9),
)
def test_bad_input_gets_its_cause(server, name, asked, cause):
    assert cause in answer(server.url, name, asked)["error"]


def test_an_upload_past_the_readers_limit_is_refused_unread(server):
    assert status(server.url, "api/read", b"", {"Content-Length": MAX_FILE_BYTES + 1}) == 413
    assert status(server.url, "api/save", b"", {"Content-Length": MAX_FILE_BYTES}) == 413


@pytest.mark.parametrize("name", ["record.json", "state.json", "playground.json", "table.txt"])
def test_an_upload_reads_as_the_file_does(server, name):
    text = (RECORDS / name).read_text()
    record = read_games(text, GameSpec()).games[0].replay(GameSpec())
    notepad = text.replace("\n", "\r\n").encode("utf-16")
    assert answer(server.url, "read", notepad)["value"]["moves"] == list(record.turns)


def test_a_study_keeps_variations_comments_and_headers(server):
    pgn = '[Event "Cup"]\n[White "A"]\n[Result "0-1"]\n\n1. e5 {Why} a1,a2 $2 (1... b1 2. c1) 0-1'
    study = answer(server.url, "read", pgn.encode())["value"]["study"]
    written = answer(server.url, "pgn", {"study": study})["value"]
    assert '[Event "Cup"]' in written
    assert "1. e5 {Why} 1... a1,a2 $2 (1... b1 2. c1) 0-1" in written
    study["nodes"][2]["turn"] = "a3"  # The result was recorded for another line.
    assert '[Result "*"]' in answer(server.url, "pgn", {"study": study})["value"]


def test_a_sealed_move_opens_once_and_only_for_a_legal_answer(server):
    asked = {"page": "a", "place": place(TANKS, "complexity"), "side": "black", "level": 3}
    sealed = answer(server.url, "commit", asked)
    assert list(sealed) == ["ticket"]
    for answers in ({}, {"white": "1U@9"}, {"black": "1U@1"}):
        assert list(answer(server.url, "reveal", sealed | {"answers": answers})) == ["error"]
    legal = sealed | {"answers": {"white": "2l@1"}}
    assert answer(server.url, "reveal", legal)["value"].startswith("2L@1/")
    assert "lapsed" in answer(server.url, "reveal", legal)["error"]


def test_a_finish_is_judged_by_the_whole_turn(server):
    """a2 grows White's group, and so gives three whatever else is placed."""
    asked = {"page": "a", "place": place("a1 e5"), "draft": {"white": "a2"}}
    finishes = answer(server.url, "watch", asked)["candidates"]["white"]
    assert len(finishes) == 5
    assert all("a2" in each["move"].split(",") and each["note"] == "gives 3" for each in finishes)


def test_engines_keep_their_trees_and_rest_when_nobody_reads(monkeypatch):
    def watch(page, moves, game="catchup"):
        return request(server.url, "api/watch", {"page": page, "place": place(moves, game)})

    def best(stream, side):
        analysis = json.loads(stream.readline())
        return analysis["candidates"][side][0] | {"nodes": analysis["nodes"]}

    with serving(engine="mcts:memory=64") as server:
        with watch("a", "") as stream:
            while (first := best(stream, "white"))["visits"] < 5000:
                pass
            with watch("b", TANKS, "complexity") as other:
                assert "@" in best(other, "black")["move"]
            assert best(stream, "white")["nodes"] > first["nodes"]
        eventually(lambda: not is_searching())
        with watch("a", first["move"]) as stream:
            assert best(stream, "black")["move"]
        eventually(lambda: not is_searching())  # A page whose engine is still busy gets another.
        monkeypatch.setattr(EngineSpec, "limit", lambda *_: Limit(nodes=100))
        with watch("a", "") as stream:
            again = best(stream, "white")
    assert again["visits"] > again["nodes"]  # More than this search alone can have made.


@pytest.mark.parametrize("memory", [1, 7, 256])
def test_all_pages_together_stay_within_the_memory(memory, monkeypatch):
    game, sizes = read_game(), []
    spec = read_engine(f"random:memory={memory}", game)
    create = type(spec).limit
    monkeypatch.setattr(
        type(spec), "limit", lambda s, *rest: sizes.append(MEMORY.of(s.values)) or create(s, *rest)
    )

    def lease_all(pool, stack):
        for page in range(100):
            stack.enter_context(pool.lease(Job(), str(page), game, spec))

    with closing(EnginePool(spec, 1)) as pool, ExitStack() as stack:
        with pytest.raises(Failure, match="other tabs"):
            lease_all(pool, stack)
        assert memory // 2 <= sum(sizes) <= memory


def test_the_command_prints_its_address_and_ends_at_ctrl_c(tmp_path):
    flags = ["--no-browser", "--studies", tmp_path / "s", "--threads", "1"]
    record = ["--file", RECORDS / "record.json", "--turn", "3", "--moves", "a1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SOLVER, "board", *flags, *record], **pipes) as process:
        try:
            url = process.stdout.readline().removesuffix("\n")
            assert answer(url, "choose", {})["value"]["moves"] == ["e5", "d6,f5", "a1"]
            assert "in use" in refusal("board", *flags, "--port", urlsplit(url).port)
            with request(url, "api/watch", {"page": "a", "place": place()}) as stream:
                assert json.loads(stream.readline())["score"]
                process.send_signal(signal.SIGINT)
                rest, said = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, rest, len(said.splitlines())) == (130, "", 1)


def test_the_command_refuses_bad_input_before_it_listens():
    assert "no turn 99" in refusal("board", "--file", RECORDS / "record.json", "--turn", 99)
    assert "missing.net" in refusal("board", "--engine", "net:model=missing.net")
