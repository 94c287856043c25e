"""`solver board`"""

from __future__ import annotations

import webbrowser
from contextlib import closing, nullcontext
from pathlib import Path
from threading import Thread

import click

from solver.core.errors import BadInput, Failure, located
from solver.core.kinds import THREAD_COUNT
from solver.core.options import Integer
from solver.games.positions import read_position
from solver.games.registry import GameSpec, create_engine, read_engine
from solver.records.selection import Selection
from solver.web.chooser import GameChooser
from solver.web.engines import EnginePool
from solver.web.server import BoardServer
from solver.web.store import Store

from . import options
from .games import choice_options, file_option, games_in_file, turn_option
from .output import results_to, warn


@click.command(cls=options.TakesPosition)
@click.argument("words", metavar="[POSITION]", nargs=-1)
@click.option("--moves", default="", help='Play these first, like "e5 c4,g4".')
@file_option("Game records, or positions, one a line (- for stdin). The page lets you choose.")
@turn_option
@choice_options
@options.game_option
@options.engine_option
@click.option(
    "--threads", type=options.Read("n", THREAD_COUNT.read), help="Default: all usable cores."
)
@click.option(
    "--port", type=options.Read("n", Integer(0, 65535).read), default=0, help="Default: a free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option(
    "--studies",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="SOLVER_STUDIES",
    help="Where your work is kept. Default: studies.sqlite in solver's folder of settings.",
)
def command(
    words: tuple[str, ...],
    moves: str,
    file: str | None,
    turn: int | None,
    select: Selection | None,
    player: str | None,
    only_list: bool,
    game: GameSpec,
    engine: str,
    threads: int | None,
    port: int,
    no_browser: bool,
    studies: Path | None,
) -> None:
    """Open the analysis board in a browser, at POSITION (default: the start). Ctrl-C ends it.

    \b
    solver board
    solver board --game complexity
    solver board --file game.json --turn 12
    """
    games = games_in_file(words, file, turn, select, player, only_list, game, "games")
    if games is None:
        chooser = GameChooser.of_position(read_position(" ".join(words), game, moves))
    elif only_list:
        with results_to(None) as stream:
            games.write_list(stream)
        return
    else:
        chooser = GameChooser(games.games, game, turn, moves)
    with located(file) if file else nullcontext():
        first = chooser.first_game()
    spec = read_engine(engine, first)
    create_engine(spec, first).close()  # A missing model or program is better told here.
    with closing(_open_store(studies)) as store, closing(EnginePool(spec, threads)) as engines:
        server = BoardServer(chooser, engines, store, port)
        print(server.url, flush=True)
        click.echo("The board is at that address until you press Ctrl-C.", err=True)
        if not no_browser:
            Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
        server.serve_forever()


def _open_store(path: Path | None) -> Store:
    try:
        return Store(path or Path(click.get_app_dir("solver"), "studies.sqlite"))
    except (BadInput, Failure) as error:
        if path:
            raise BadInput(f"--studies: {error}") from None
        warn(f"{error}; save your work as PGN before you end the board")
        return Store(None)
