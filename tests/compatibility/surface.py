"""What scripts and programs can see of the installed version, through its public doors alone."""

import contextlib
import csv
import dataclasses
import inspect
import io
import json
import re
import subprocess
import sys
import typing
from unittest import mock

import click

import solver
from solver.cli import main

TABLES = ("games", "standings", "pairings", "turns", "summary")
_SEARCH = ("--nodes", 40, "--seed", 1)
_POSITIONS = {
    "catchup": "e5 c4,g4 d6,f3",
    "catchup, over": "WWW/WBWW/WBWBB/WBBW/WBB b 0",
    "complexity": "1D,1R,2U,1U,1R/2R,2D,2R,1U,1D",
}
_SPECIAL_METHODS = {"__eq__", "__hash__", "__repr__", "__str__"}


def output(*arguments):
    """The command's stdout. It runs in this process, which is far quicker than starting one."""
    stream = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True)
    code = 0
    with (
        mock.patch("sys.argv", ["solver", *map(str, arguments)]),
        contextlib.redirect_stdout(stream),
    ):
        try:
            main.main()
        except SystemExit as stop:
            code = stop.code
    assert not code, f"{arguments} gave exit code {code}"
    return stream.buffer.getvalue().decode()


def commands(command=main.solver, name="solver"):
    """For each command: its arguments, flags, and the flags' choices."""
    words = []
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            words.append("ARGUMENT")
            continue
        for flag in parameter.opts + parameter.secondary_opts:
            words.append(flag if parameter.is_flag else f"{flag} VALUE")
            words += [f"{flag} {choice}" for choice in getattr(parameter.type, "choices", ())]
            words += [f"{flag} repeated"] * parameter.multiple
    found = {name: words}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            found |= commands(command.get_command(context, each), f"{name} {each}")
    return found


def options():
    """For each game and engine of `solver list`, its keys with the values that they take."""
    found = {}
    section = ""
    for line in output("list").splitlines():
        if heading := re.fullmatch(r"(\S.*?)(?: \(default\))?:", line):
            section = owner = heading[1]
        elif option := re.match(r" {2,4}([\w.]+)=(\S+(?: \S+)*)", line):
            found.setdefault(owner, {})[option[1]] = option[2]
        elif section.startswith("Engines") and (engine := re.match(r"  (\w+)", line)):
            owner = f"{section}: {engine[1]}"
            found[owner] = {}
    return found


def ugi_options():
    """For each game, the options that `solver ugi` announces, with their types."""
    found = {}
    for game in ("catchup", "complexity"):
        command = [sys.executable, "-m", "solver", "ugi", "--game", game]
        said = subprocess.check_output(command, input="ugi\nquit\n", text=True, cwd=sys.prefix)
        found[game] = re.findall(r"^option name (.+ type \w+)", said, re.MULTILINE)
    return found


def json_fields(value, path=""):
    """Each field's path. Where keys are cells or moves, they are data and not fields."""
    if isinstance(value, list):
        return set().union(*(json_fields(each, f"{path}[]") for each in value))
    if not isinstance(value, dict):
        return set()
    fields = [key for key in value if re.fullmatch(r"[a-z_]{2}[\w.]*", key)]
    return {f"{path}.{key}" for key in fields}.union(
        *(json_fields(value[key], f"{path}.{key}") for key in fields)
    )


def results(tournaments, report):
    """The JSON fields and the CSV columns of each command. `tournaments` has each game's folder."""
    runs = {
        f"analyze position: {name}": ("analyze", "position", position, *_SEARCH)
        for name, position in _POSITIONS.items()
    }
    for game, folder in tournaments.items():
        review = ("analyze", "game", folder / "games.csv", "--select", 1, *_SEARCH)
        runs[f"analyze game: {game}"] = review
        runs |= {f"export {name}: {game}": ("export", folder, "--table", name) for name in TABLES}
        runs[f"summary: {game}"] = (*review, "--summary")
    runs["analyze variant"] = ("analyze", "variant", "--resume", report)
    fields, columns = {}, {}
    for name, arguments in runs.items():
        fields[name] = sorted(json_fields(json.loads(output(*arguments, "--format", "json"))))
        columns[name] = next(csv.reader(io.StringIO(output(*arguments, "--format", "csv"))))
        # Whether a game has a guess, and which kinds of loss a summary has, depend on the engine.
        fields[name] = [field for field in fields[name] if ".guess." not in field]
        if "loss_endgame" in columns[name]:
            del columns[name][columns[name].index("loss_endgame") + 1 :]
    return fields, columns


def parameters(function):
    return [
        {
            "name": each.name,
            "kind": each.kind.name,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for each in inspect.signature(function).parameters.values()
    ]


def public_names(module=solver):
    """Each name and attribute: the parameters of what can be called, or else None."""
    found = {}
    for name in module.__all__:
        value = getattr(module, name)
        found[name] = parameters(value) if inspect.isfunction(value) else None
        if typing.get_origin(value) is typing.Literal:
            found |= {f"{name} may be {each}": None for each in typing.get_args(value)}
        elif inspect.isclass(value) and not typing.get_origin(value):
            found |= _members(name, value)
    return found


def documented(names, manual):
    """Those of `public_names` that the manual shows, since only they are promised."""

    def is_shown(name):
        owner, dot, member = name.partition(".")
        if name.endswith("()"):
            return f"`{name[:-1]}" in manual
        if member.startswith("__"):
            return member == "__str__" or owner in ("Game", "Position")
        return not dot or re.search(rf"(?i)(?:{owner}|\))\.{member}\b", manual)

    return {name: each for name, each in names.items() if is_shown(name)}


def _members(name, kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("solver")]
    found = {f"{name} is a {base.__name__}": None for base in kind.__mro__ if base not in ours}
    if dataclasses.is_dataclass(kind):
        fields = (field.name for field in dataclasses.fields(kind))
        found |= {f"{name}.{field}": None for field in fields if not field.startswith("_")}
    for member in sorted({member for base in ours for member in vars(base)}):
        value = getattr(kind, member)
        if member == "__init__":
            # A constructor that needs a private value is not one that a program can call.
            if not any(each["name"].startswith("_") for each in parameters(value)):
                found[f"{name}()"] = parameters(value)
        elif member in _SPECIAL_METHODS:
            found |= {f"{name}.{member}": None} if value else {}
        elif not member.startswith("_"):
            found[f"{name}.{member}"] = parameters(value) if inspect.isfunction(value) else None
    return found
