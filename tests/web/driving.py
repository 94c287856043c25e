"""Serves the board, and uses its pages as a person would."""

import json
import os
import re
import shutil
import sys
import time
import traceback
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from urllib.parse import urlsplit

from playwright.sync_api import expect, sync_playwright

from solver.games.positions import read_position
from solver.games.registry import GameSpec, read_engine
from solver.records.reading import read_games
from solver.web.chooser import GameChooser
from solver.web.engines import EnginePool
from solver.web.server import BoardServer
from solver.web.store import Store

RECORDS = Path(__file__).parents[1] / "records" / "data"
AWKWARD_NAME = '</script><img src=x onerror=alert(1)> "$title" &amp;'
TANKS = "1L@1/2U@1 2U@1/1D@1 1U@3/2R@2 1U@1/1L@1 1R@4/1L@4"
"""White's 2L@1 then wins against Black's present list, and against 2D@4 loses."""
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 320}}
IS_FIREFOX = os.environ.get("SOLVER_BROWSER") == "firefox"
_QUIET = [
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-gpu", "--disable-quic", "--no-first-run"),
]
_PATIENCE_MS = 30_000
_IS_ON_TOP = """element => {
    const {x, y, width, height} = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""
_COUNT_ANSWERS = """() => {
    if (window.answersRead) return;
    window.answersRead = [];
    const {json} = Response.prototype;
    Response.prototype.json = function () {
        return json.call(this).finally(() => answersRead.push(this.url));
    };
}"""

expect.set_options(timeout=_PATIENCE_MS)


def find_browser():
    if IS_FIREFOX:
        return shutil.which("firefox-esr") or shutil.which("firefox")
    # The headless shell takes little more than half the CPU time of the whole browser.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch():
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=find_browser())
        else:
            yield playwright.chromium.launch(executable_path=find_browser(), args=_QUIET)


def temporary(files):
    return Path(files.enter_context(TemporaryDirectory()), "studies.sqlite")


def chooser_of(text):
    return GameChooser(read_games(text, GameSpec()).games, GameSpec())


@contextmanager
def serving(position="", engine="auto:nodes=200,memory=64", path=None, chooser=None):
    chooser = chooser or GameChooser.of_position(read_position(position, GameSpec()))
    engines = EnginePool(read_engine(engine, chooser.first_game()), threads=1)
    with ExitStack() as files, closing(Store(path or temporary(files))) as store, closing(engines):
        server = BoardServer(chooser, engines, store)
        thread = Thread(target=server.serve_forever)
        thread.start()
        try:
            yield server
        finally:
            server.stop()
            thread.join()


def request(url, path="", body=None, headers=None):
    """The response to a plain request, to be read and closed."""
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=_PATIENCE_MS / 1000)
    body = json.dumps(body) if isinstance(body, dict) else body
    target = path if path.startswith("/") else parts.path + path
    headers = {"Connection": "close"} | (headers or {})
    connection.request("GET" if body is None else "POST", target, body, headers)
    return connection.getresponse()


def answer(url, name, body):
    """The last line of the answer to a call or a job."""
    with request(url, f"api/{name}", body) as response:
        assert response.status == 200, response.read()
        return json.loads(response.read().splitlines()[-1])


def place(moves="", game="catchup"):
    return {"game": game, "origin": None, "moves": moves.split()}


def is_searching():
    """Whether a thread of this process is inside an engine."""
    stacks = map(traceback.extract_stack, sys._current_frames().values())
    return any("engines" in Path(frame.filename).parent.parts for s in stacks for frame in s)


def eventually(condition):
    deadline = time.monotonic() + _PATIENCE_MS / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Board:
    """A page in a browser window of its own. `faults` collects what it should not have done."""

    def __init__(self, browser, url, **options):
        options = {"viewport": {"width": 1100, "height": 720}, "reduced_motion": "reduce"} | options
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(_PATIENCE_MS)
        self.page, self.faults, self.touches = self.context.new_page(), [], "has_touch" in options
        for event in ("console", "pageerror"):
            self.page.on(event, lambda what: self.faults.append(str(what)))
        own = (url.partition("#")[0], "data:", "blob:")
        self.page.on("request", lambda r: r.url.startswith(own) or self.faults.append(r.url))
        self.page.goto(url)
        self(".counter").wait_for()

    def __call__(self, selector):
        return self.page.locator(selector)

    @contextmanager
    def holding(self, call):
        """Holds back the next such call until the block ends, and waits until it is answered."""
        held = []
        self.page.route(
            re.compile(rf"/api/{call}(\?|$)"), lambda route: held.append(route), times=1
        )
        yield
        eventually(lambda: self.page.evaluate(_COUNT_ANSWERS) or held)
        url = held[0].request.url
        before = self.page.evaluate("answersRead.length")
        held[0].continue_()
        self.page.wait_for_function(
            "([url, from]) => answersRead.includes(url, from)", arg=[url, before]
        )

    def hit(self, locator):
        locator.tap() if self.touches else locator.click()

    def button(self, name, within="body"):
        return self(within).get_by_role("button", name=name, exact=isinstance(name, str))

    def press(self, name, within="body"):
        self.hit(self.button(name, within).first)

    def keys(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)

    def place(self, cells):
        for cell in re.split("[ ,]", cells):
            self.hit(self(f".stage [data-cell={cell}]"))

    def order(self, side, move):
        """Chooses an order, and then its place."""
        order, place = move.split("@")
        card = self(f".palette .order.{side}[title='{order}']")
        self.hit(card)
        expect(card).to_have_attribute("aria-pressed", "true")
        self.hit(self(f".columns .target.{side}").nth(int(place) - 1))
        expect(self(f".columns .new.{side}")).to_have_attribute("title", re.compile(f"{move}$"))

    def paste(self, text):
        before = self.page.url
        self.press("Open")
        self("dialog textarea").fill(text)
        self.press("Open the text")
        self.opened_since(before)
        return self

    def opened_since(self, url):
        study = re.search(r"study=\w+", url)[0]
        expect(self.page).to_have_url(re.compile(rf"#(?!{study}).*turn="))

    def type(self, moves):
        self(".typed").fill(moves)
        self.keys("Enter Escape")

    def shows(self, selector, text):
        expect(self(selector).first).to_contain_text(text)

    def has(self, selector, count):
        expect(self(selector)).to_have_count(count)

    def is_at(self, turn, of=None):
        expect(self(".counter")).to_have_text(re.compile(rf"^Turn {turn} of {of or '.*'}$"))

    def lists(self, moves):
        """Waits for exactly these moves in the move list."""
        patterns = [re.compile(rf"^\d+ {move}(?![\w,])") for move in moves.split()]
        expect(self(".moves .move")).to_have_text(patterns)

    def cells(self, kind):
        return sorted(self(f".pieces {kind}").evaluate_all("all => all.map(e => e.dataset.at)"))

    def saved(self):
        expect(self(".saved")).to_have_text("Saved")

    def dialog_areas(self):
        self.has("dialog textarea", 3)
        return self("dialog textarea").all()

    def pgn(self):
        self.press("Save")
        text = self.dialog_areas()[-1].input_value()
        self.press("Close")
        return text

    def sees(self, *selectors):
        """Waits until each is wholly in view, with nothing over its middle."""
        for selector in selectors:
            expect(self(selector).first).to_be_in_viewport(ratio=0.95)
            eventually(partial(self(selector).first.evaluate, _IS_ON_TOP))

    def analysed(self):
        self.shows(".work", "done")

    def fits(self):
        width = self.page.viewport_size["width"]
        assert self.page.evaluate("document.documentElement.scrollWidth") <= width
