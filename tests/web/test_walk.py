"""A seeded random walk through the board, checked at every step against a plain model.

WALK_ACTIONS and WALK_SEED make it longer, or another one.
"""

import json
import os
import re
import subprocess
from collections import Counter
from copy import deepcopy
from functools import partial
from random import Random

from playwright.sync_api import TimeoutError as WaitedInVain
from playwright.sync_api import expect

from solver.io.studies_file import decode_study, read_only
from solver.records.studies import record_of as record_of_study
from tests.commands import SOLVER
from tests.records.reading import clean, record_of
from tests.web.driving import Board
from tests.web.study_model import Content, ModelStudy, Turn

GAME = "catchup:size=3"
TEXTS = [
    f"game: {GAME}\nc3 a1 (b1 b2) e1",
    f"game: {GAME}\nAnna vs Ben\nc3 a1,e3 (a2) b2\nBen resigns",
    f"game: {GAME}\nCy vs Di\nb2 d2",
    "game: complexity:pivot=yes\n1L@1/2U@1 (2R@1/1U@1) 1D@1/1R@2 0-1",
    "game: complexity\n1L@1/2U@1",
]
WEIGHTS = {
    **{"move": 24, "step": 20, "jump": 6, "take_back": 4, "promote": 5, "delete": 6, "undo": 8},
    **{"redo": 5, "other_mode": 3, "look_in_dialog": 2, "save": 2, "paste": 2, "create": 1},
    **{"resume": 2, "reload": 3, "back_or_forward": 4, "second_tab": 1, "review": 0.5},
    **{"play_engine": 0.7, "kill_server": 0.7},
}
_SHOWN = """() => JSON.stringify([
    [...document.querySelectorAll(".moves .move")].map(move => {
        let nesting = 0;
        for (let at = move; (at = at.parentElement.closest(".variation")); ) nesting += 1;
        return [move.childNodes[1].data.trim(), nesting, move.ariaCurrent === "true"];
    }),
    document.querySelector(".title p")?.textContent.match(/^\\w+ won[^·]*/)?.[0].trim() ?? "",
    document.querySelector(".counter") && document.querySelector(".saved").textContent,
])"""


class Walk:
    """`visits` is the browser's history: a study and a route for each entry."""

    def __init__(self, browser, path, random):
        self.browser, self.path, self.random = browser, path, random
        self.studies, self.faults = [], []
        self._start()

    def _start(self):
        flags = ["--no-browser", "--threads", "1", "--engine", "auto:nodes=8,memory=16"]
        command = [*SOLVER, "board", *flags, "--game", GAME, "--studies", self.path]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.server = subprocess.Popen(command, **pipes)
        self.board = Board(self.browser, self.server.stdout.readline().strip())
        self.visits, self.place = [], -1
        self._arrive(ModelStudy(GAME, Content(Turn())), ())

    def stop(self):
        self.faults += self.board.faults
        self.board.faults.clear()
        self.server.kill()
        self.faults += self.server.communicate()[1].splitlines()[1:]
        self.board.context.close()
        self.faults += [fault for fault in self.board.faults if "net::ERR_" not in fault]

    @property
    def study(self):
        return self.visits[self.place][0]

    @property
    def route(self):
        return self.visits[self.place][1]

    def _go(self, route):
        self.visits[self.place] = self.study, route

    def _edit(self, change):
        self._go(self.study.edit(self.route, change))

    def _arrive(self, study, route):
        self.visits[self.place + 1 :] = [(study, route)]
        self.place += 1
        if study not in self.studies:
            self.studies.append(study)
            study.id = self._address()["study"]

    def _address(self, board=None):
        page = (board or self.board).page
        expect(page).to_have_url(re.compile("turn="))
        return dict(re.findall(r"(\w+)=([^&]*)", page.url.partition("#")[2]))

    def check(self):
        study = self.study
        wanted = [study.listing(self.route), study.content.result, "Saved" * study.is_stored]
        wanted = json.dumps(wanted, separators=(",", ":"))
        try:
            self.board.page.wait_for_function(f"wanted => ({_SHOWN})() === wanted", arg=wanted)
        except WaitedInVain:
            assert self.board.page.evaluate(_SHOWN) == wanted
        assert self.board.faults == []

    def check_file(self):
        with read_only(self.path) as db:
            rows = db.execute("SELECT id, study FROM studies").fetchall()
        stored = {id: content_of(record_of_study(decode_study(data))) for id, data in rows}
        assert stored == {study.id: study.content for study in self.studies if study.is_stored}

    def _random_turn(self):
        position = self.study.position(self.route)
        known = [turn.move for turn in self.study.at(self.route).after]
        if known and self.random.random() < 0.2:
            return self.random.choice(known)
        return "/".join(position.random_move(side, self.random) for side in position.movers)

    def move(self):
        if not (turn := self._random_turn()):
            return
        stones = self.study.position(self.route).counts().get("stones_to_place")
        if stones and self.random.random() < 0.5:
            self.board.place(turn)
            if turn.count(",") + 1 < stones:
                self.board.keys("Enter")
        else:
            self.board.type(turn)
        self._edit(partial(self.study.play, move=turn))

    def step(self):
        study, route = self.study, self.route
        forward = (*route, 0) if study.at(route).after else route
        routes = {
            "ArrowLeft": route[:-1],
            "ArrowRight": forward,
            "Home": (),
            "End": study.end_of(route),
        }
        key = self.random.choice([*routes, "ArrowLeft"])
        self.board.keys(key)
        self._go(routes[key])

    def jump(self):
        route = ()
        while (turns := self.study.at(route).after) and (not route or self.random.random() < 0.8):
            route = (*route, self.random.randrange(len(turns)))
        if route:
            row = [shown for _, _, shown in self.study.listing(route)].index(True)
            self.board(".moves .move").nth(row).click()
            self._go(route)

    def take_back(self):
        self.board.keys("Backspace")
        self._go(self.route[:-1])
        self.check()
        self.board.keys("Escape")  # The stones or orders of that turn are offered again.
        self.board.has(".fresh, .palette [aria-pressed=true]", 0)

    def promote(self):
        self.board.keys("p")
        self._edit(self.study.promote)

    def delete(self):
        self.board.keys("Delete")
        self._edit(self.study.delete)

    def undo(self):
        self.board.keys("Control+z")
        self._go(self.study.undo(self.route))

    def redo(self):
        self.board.keys(self.random.choice(["Control+y", "Control+Shift+z"]))
        self._go(self.study.redo(self.route))

    def _switch(self, name):
        self.board.press(name, ".tabs")
        self.board.shows(".tabs [aria-pressed=true]", name)

    def other_mode(self):
        self._switch(
            "Review" if self.study.is_against_engine else self.random.choice(["Review", "Play"])
        )
        self._return_to_analysis()

    def _return_to_analysis(self):
        self._switch("Analyse")
        self.board.keys("Home")
        self._go(())

    def review(self):
        if self.study.content.root.after:
            self.board.keys("Home")
            self._switch("Review")
            if self.board(".summary").count():
                self.board.press("Review again")
            self.board.press(re.compile(r"Review \d+ turn"))
            self.board.has(".summary", 1)
            self.study.is_stored = True
            self._return_to_analysis()

    def play_engine(self):
        self.paste(f"game: {GAME}")
        before = self.board.page.url
        self._switch("Play")
        self.board.press("Start the game")
        self.board.opened_since(before)
        self._arrive(ModelStudy(GAME, Content(Turn()), True, True, is_against_engine=True), ())
        self.board.type("c3")
        self.board.is_at(2)
        reply = self.board(".moves .move").last.inner_text().split()[1]
        self._edit(
            lambda _: self.study.content.root.after.append(Turn("c3", [Turn(reply)])) or (0, 0)
        )
        if self.random.random() < 0.5:
            self.board.press("Resign")
            self._edit(
                lambda route: (
                    setattr(self.study.content, "result", "Black won by resignation") or route
                )
            )
        self._switch("Analyse")

    def look_in_dialog(self):
        self.board.press(self.random.choice(["New", "Open", "Rules, marks and keys"]), ".top")
        self.board.has("dialog", 1)
        self.board.keys("ArrowLeft Delete Escape")
        self.board.has("dialog", 0)

    def save(self):
        assert content_of(record_of(self.board.pgn()), self.study) == self.study.content
        if self.random.random() < 0.5:
            name = f"Study {self.random.randrange(1000)}"
            self.board.press("Save")
            self.board("dialog input").fill(name)
            self.board.press("Close")
            self.board.shows("h1", name)
            self._edit(lambda route: setattr(self.study.content, "name", name) or route)

    def paste(self, text=None):
        record = clean(text := text or self.random.choice(TEXTS))
        self.board.paste(text)
        content, has_players = Content(Turn.of(record.root), result_of(record)), " vs " in text
        study = ModelStudy(record.root.position.game.spec, content, has_players)
        self._arrive(study, study.end_of(()))

    def create(self):
        before = self.board.page.url
        self.board.press("New", ".top")
        self.board.press("Create")
        self.board.opened_since(before)
        self._arrive(ModelStudy(self.study.game, Content(Turn()), is_stored=True), ())

    def resume(self):
        others = [
            s
            for s in self.studies
            if s.is_stored and s is not self.study and not s.is_against_engine
        ]
        if others:
            study, before = self.random.choice(others[-20:]), self.board.page.url
            self.board.press("Open", ".top")
            self.board(".recent li").first.wait_for()
            while not (row := self.board(f"[data-key='{study.id}'] button")).count():
                shown = self.board(".recent li").count()
                self.board.press("Show more")
                self.board(".recent li").nth(shown).wait_for()
            row.first.click()
            self.board.opened_since(before)
            self._arrive(study, study.done[-1][3] if study.done else study.end_of(()))

    def reload(self):
        self.board.page.reload()

    def back_or_forward(self):
        steps = [step for step in (-1, 1) if 0 <= self.place + step < len(self.visits)]
        if steps and len(self.visits) < 40:  # A browser keeps only so many entries.
            step = self.random.choice(steps)
            (self.board.page.go_back if step < 0 else self.board.page.go_forward)()
            self.place += step
            route = ()
            for index in self.route:  # A later visit may have deleted that place.
                if index >= len(self.study.at(route).after):
                    break
                route = (*route, index)
            self._go(route)
            self.check()
            self._switch("Analyse")  # A game against the engine is begun from the Play tab.

    def second_tab(self):
        """Both tabs make a move. The first to do so keeps the study, and this one gets a copy."""
        if not (turn := self._random_turn()):
            return
        theirs = deepcopy(self.study)
        route = theirs.edit(self.route, partial(theirs.play, move=turn))
        if theirs.content == self.study.content:
            return
        other = Board(self.browser, self.board.page.url)
        other.type(turn)
        other.is_at(len(route))
        other.saved()
        other.context.close()
        self.faults += other.faults
        mine = self.study
        self.board.type(turn)
        self._edit(partial(mine.play, move=turn))
        self.board.shows(".notices", "a copy")
        expect(self.board.page).not_to_have_url(re.compile(mine.id))
        mine.id = self._address()["study"]
        self.studies.append(theirs)
        for place, (study, route) in enumerate(self.visits):
            if study is mine and place != self.place:
                self.visits[place] = theirs, route

    def kill_server(self):
        self.stop()
        self.check_file()
        self._start()


def result_of(record):
    return record.result if record.winner else ""


def content_of(record, model=None):
    """A study's content. With `model`, less what a review's lines add in PGN."""
    root = Turn.of(record.root)
    if model and "Annotator" in record.headers:
        root = _within(root, model.content.root)
    # A line that reaches the end of the game has a winner, though nobody recorded one.
    is_by_rules = record.positions[-1].winner is not None
    return Content(root, "" if is_by_rules else result_of(record), record.headers.get("Title", ""))


def _within(turn, model):
    return Turn(turn.move, [_within(*pair) for pair in zip(turn.after, model.after, strict=False)])


def test_a_random_walk_loses_nothing(browser, tmp_path):
    random = Random(int(os.environ.get("WALK_SEED", "1")))
    count = int(os.environ.get("WALK_ACTIONS", "60"))
    actions = [
        *random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=count - 2),
        "kill_server",
        "resume",
    ]
    walk = Walk(browser, tmp_path / "studies", random)
    try:
        for number, action in enumerate(actions):
            print(number, action)
            getattr(walk, action)()
            walk.check()
        walk.check_file()
    finally:
        walk.stop()
    print(Counter(actions), sum(study.is_stored for study in walk.studies), "studies")
    assert walk.faults == []
