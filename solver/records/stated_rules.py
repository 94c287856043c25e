"""The rules that a header or a title states: `catchup:size=6`, `Size 6, classic rules`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from solver.core.errors import BadInput, quoted
from solver.core.options import Choice, read_options
from solver.games.positions import shown_by_position
from solver.games.registry import DEFAULT_GAME, GAMES, GameSpec

from .header import OPTIONS, Header, key_of, located_at
from .parsed import Movetext

_RULE_NAMES = "|".join(
    value
    for kind in GAMES.values()
    for option in kind.options
    if option.name == "rules" and isinstance(option.type, Choice)
    for value in option.type.values
)
_SIZE = r"(?:board[ _-]?)?(?:size|base|hexhex|side[ _-]length)"
_NOT_NEGATED = r"(?<!not )(?<!not the )(?<!non-)(?<!without )"
_PHRASES = re.compile(
    "|".join(
        (
            r"\b(?P<game>catch[ -]?up|complexity)\b",
            rf"{_NOT_NEGATED}\b(?:size )?{_SIZE}(?: of | ?[:=-]? ?)"
            r"(?P<size>[0-9]+)\b(?![.,x][0-9])",
            r"\b(?:size )?(?P<square>[0-9]{1,2}) ?[x×] ?(?P=square)\b",
            rf"{_NOT_NEGATED}\b(?P<rules>{_RULE_NAMES})[ -]rule(?:s|set)?\b(?! ?=)",
            rf"\brule(?:s|set)? ?[:=-]? ?(?P<rules_after>{_RULE_NAMES})\b",
            r'\b(?P<key>\w+) ?= ?(?:"(?P<quoted>[^"]*)"|(?P<value>[^\s,;()]*))',
            r"\b(?P<switch>pivot|follow|mutual|headon|walls|window):? ?"
            r"(?P<state>yes|no|draw|continue|both|neither|none|all|[0-9]+|[a-d][1-4](?:\+[a-d][1-4])*)\b",
        )
    )
)
_BARE_RULES = re.compile(rf"\b(?:{_RULE_NAMES})\b")
_FILLERS = re.compile(
    r"\b(?:a|an|the|of|on|and|with|game|board|rules?|variants?|name|default|standard"
    r"|larger board(?= \( \))|normal|general|generic|none|from position|played)\b|[\W_]"
)
_RULE_HINT = re.compile(
    rf"\b(?:{_SIZE}|rule|variant|handicap|komi|swap|(?:pie|{_RULE_NAMES}|pivot|walls?|headon|window)\b"
    r"|(?:larg|bigg?|small)(?:er?)? board|[0-9]+ (?:cells|hexes)|(?:hex|catchup)\W{0,2}[2-7]\b"
    r"|(?:black|blue) (?:\w+ )?(?:first|start|beg[ai]n|to (?:move|play)))"
)


class StatedRules(NamedTuple):
    game: str | None
    options: tuple[tuple[str, str], ...]
    """The keys and values, not yet checked. The key `square` is from a size like 4x4."""
    rest: str
    """The words that were not understood."""


@lru_cache(maxsize=256)
def read_rules(text: str) -> StatedRules:
    """The rules in a phrase. A bare word like `classic` counts only if all else is understood."""
    text = " ".join(re.sub(r"\{[^{}]*\}", " ", text).lower().split())
    game, options = None, []
    for phrase in _PHRASES.finditer(text):
        if phrase["game"]:
            game = re.sub("[ -]", "", phrase["game"])
        elif phrase["key"]:
            options.append((phrase["key"], phrase["quoted"] or phrase["value"] or ""))
        elif phrase["switch"]:
            options.append((phrase["switch"], phrase["state"]))
        else:
            key = str(phrase.lastgroup)
            options.append((key.removesuffix("_after"), phrase[key]))
    rest = _PHRASES.sub(" ", text)
    if not _FILLERS.sub("", _BARE_RULES.sub("", rest)):
        # "Standard" is also what other programs call a game without variants.
        options += [("rules", name) for name in _BARE_RULES.findall(rest) if name != "standard"]
        rest = ""
    return StatedRules(game, tuple(options), " ".join(_FILLERS.sub(" ", rest).split()))


def hints_at_rules(text: str) -> bool:
    """Whether words that `read_rules` leaves may yet be about the rules."""
    return bool(_RULE_HINT.search(_PHRASES.sub(lambda phrase: phrase["game"] or " ", text.lower())))


def states_options(header: Header) -> bool:
    return key_of(header.key) in OPTIONS or bool(read_rules(header.value).options)


def stated_game(
    headers: Sequence[Header], origin: Header | None, moves: Movetext, notes: list[str]
) -> GameSpec:
    """The game that the headers state together. Its moves outweigh a name in a title."""
    with located_at(origin):
        spec = (origin and shown_by_position(origin.value)) or GameSpec()
    named = [(header, name) for header in headers if (name := read_rules(header.value).game)]
    for header, name in named:
        with located_at(header):
            spec = _merge(spec, GameSpec(name)) if header.key else spec
    game = spec.name or moves.game or next((name for _, name in named), None)
    spec = GameSpec(game, spec.values)
    for header in headers:
        with located_at(header):
            for key, text in _stated_options(header, game, len(moves.turns), notes):
                kind = GAMES[game or OPTIONS.get(key, DEFAULT_GAME)]
                spec = _merge(spec, GameSpec(kind.name, read_options(kind.options, {key: text})))
    return spec


def _stated_options(
    header: Header, game: str | None, turns: int, notes: list[str]
) -> Iterator[tuple[str, str]]:
    key = key_of(header.key)
    if key == "turns" and header.value == str(turns) and "=" not in header.text:
        return  # A count of the turns played, and no limit.
    named, options, rest = read_rules(header.value)
    if key in OPTIONS:
        if key == "size" or not options:
            _, options, rest = read_rules(f"{key} {header.value}")
        if not options and rest:  # The option's own reader knows its values, and words the error.
            options, rest = ((key, header.value),), ""
    elif key == "game" and options and ":" in header.value and not named:
        GameSpec.read(header.value)  # Refuses a typo in the game's name.
    if rest and header.key and not (key == "game" and rest.isdecimal() and not named):
        notes.append(header.message(f"has words that name no rule: {quoted(rest)}"))
    for name, text in options:
        name = "size" if name == "square" else name
        owner = OPTIONS.get(name)
        if game in (None, owner) if owner else header.key:  # An unknown key is an error there.
            yield name, text
        elif (name, text) not in (("size", "4"), ("rules", "standard")):  # Complexity is both.
            notes.append(header.message(f"has no effect, since {name} is no option of the game"))


def _merge(spec: GameSpec, other: GameSpec) -> GameSpec:
    if spec.name and other.name != spec.name:
        raise BadInput(f"the game is already given as {spec.name}")
    for key, value in other.values.items():
        if spec.values.get(key, value) != value:
            raise BadInput(f"the game already has {key}={spec.values[key]}")
    return spec.merged(other)
