"""What an engine consisted of when a tournament began, so that a resumed run can tell a change."""

from __future__ import annotations

import hashlib
import inspect
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from solver import __version__
from solver.core.game import Game
from solver.core.kinds import NAME, EngineSpec

Fingerprint = dict[str, str]
"""A digest for each part of an engine: its version, its program, its files."""

_BLOCK = 1 << 20


def file_digests(paths: Iterable[str]) -> Fingerprint:
    digests = {}
    for path in paths:
        with suppress(OSError):  # A program may be runnable and yet not readable.
            digests[path] = _digest([Path(path)])
    return digests


def own_fingerprint(spec: EngineSpec, game: Game) -> Fingerprint:
    """Digests of a built-in engine: its game's package, and the files that its spec names."""
    package = Path(inspect.getfile(type(game))).parent
    parts = sorted(
        path for path in package.rglob("*") if path.is_file() and "__pycache__" not in path.parts
    )
    texts = [
        os.path.expanduser(value)  # No shell expands a ~ inside a spec, so the engines do.
        for key, value in spec.values.items()
        if key != NAME.name and isinstance(value, str | Path)
    ]
    named = filter(os.path.isfile, texts)
    return {"version": __version__, f"{game.name} code": _digest(parts), **file_digests(named)}


def _digest(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(_BLOCK):
                digest.update(block)
    return digest.hexdigest()[:32]


def changes(stored: Mapping[str, Fingerprint], current: Mapping[str, Fingerprint]) -> list[str]:
    """The parts of engines that differ from the stored ones, each as `engine (part)`."""
    return [
        f"{name} ({part})"
        for name, parts in stored.items()
        for part, digest in parts.items()
        if current.get(name, {}).get(part) != digest
    ]
