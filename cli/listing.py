"""`solver list`"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import click

from solver.core.kinds import COMMON_OPTIONS
from solver.core.options import Option
from solver.games.registry import DEFAULT_ENGINE, DEFAULT_GAME, ENGINES_FOR_ANY_GAME, GAMES


@click.command()
def command() -> None:
    """Show the games, the engines and their options."""
    page = click.HelpFormatter(max_width=100)
    page.write_text("Name a game or an engine as NAME or NAME:key=value,key=value.")
    for game in GAMES.values():
        with page.section(f"Game {_mark_default(game.name, DEFAULT_GAME)}"):
            page.write_text(f"{game.help}.")
            page.write_paragraph()
            page.write_dl(_option_rows(game.options))
        with page.section(f"Engines for {game.name}"):
            rows = []
            for engine in game.engines + ENGINES_FOR_ANY_GAME:
                node = f" A node is a {engine.node}." if engine.node else ""
                rows.append((_mark_default(engine.name, DEFAULT_ENGINE), f"{engine.help}.{node}"))
                rows += [(f"  {key}", help) for key, help in _option_rows(engine.options)]
            page.write_dl(rows)
    with page.section("Keys of every engine"):
        page.write_dl(_option_rows(COMMON_OPTIONS))
    click.echo(page.getvalue(), nl=False)


def _mark_default(name: str, default: str) -> str:
    return f"{name} (default)" if name == default else name


def _option_rows(options: Iterable[Option[Any]]) -> list[tuple[str, str]]:
    rows = []
    for option in options:
        key = option.name + "NAME" * option.name.endswith(".")
        default = "" if option.default is None else f" Default: {option.default}."
        rows.append((f"{key}={option.type}", f"{option.help.rstrip('.')}.{default}"))
    return rows
