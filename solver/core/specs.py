"""The grammar `NAME[:key=value,...]` that names games and engines."""

from __future__ import annotations

import os
import re
import shlex
import shutil

from .errors import BadInput, quoted

LONGEST_SPEC = 10_000
_REST_KEY = "cmd"  # Takes the rest of the spec, commas and quotes included.
_KEY = re.compile(r"([^=,]*)=")
_VALUE = re.compile(r'\s*(?:"((?:[^"]|"")*)"\s*|((?!\s*")[^,]*))(?:,|\Z)')


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """The name and the keys, both in lower case but for the ending of a key like `option.Hash`."""
    if len(spec) > LONGEST_SPEC:
        raise BadInput(f"a spec has at most {LONGEST_SPEC:,} characters")
    if any(character < " " and character != "\t" for character in spec.strip()):
        raise BadInput(f"the spec {quoted(spec)} holds a control character")
    name, _, rest = spec.strip().partition(":")
    values: dict[str, str] = {}
    while rest.strip():
        key, value, rest = _split_first_pair(rest)
        if key.lower() in map(str.lower, values):
            raise BadInput(f"the key {quoted(key)} is given twice")
        values[key] = value
    return name.strip().lower(), values


def files_in_spec(spec: str) -> list[str]:
    """Every path that an engine's spec may mean: a model, a program and its arguments, or the
    file of a `FILE:NAME`. Most will not exist."""
    _, values = split_spec(spec)
    command = values.pop(_REST_KEY, "")
    try:
        words = shlex.split(command)
    except ValueError:
        words = command.split()
    words += [shutil.which(words[0]) or ""] if words else []
    words += [word.partition("=")[2] for word in words]
    words += [part for value in values.values() for part in (value, value.rpartition(":")[0])]
    folder = os.path.expanduser(values.get("dir", ""))
    return [os.path.join(folder, os.path.expanduser(word)) for word in words if word]


def _split_first_pair(text: str) -> tuple[str, str, str]:
    key_match = _KEY.match(text)
    if not key_match or not key_match[1].strip():
        raise BadInput(
            f"expected key=value at {quoted(text)}; a value with a comma goes in double quotes"
        )
    family, dot, ending = key_match[1].strip().partition(".")
    key = family.lower() + dot + ending
    if key == _REST_KEY:
        return key, text[key_match.end() :].strip(), ""
    value_match = _VALUE.match(text, key_match.end())
    if not value_match:
        raise BadInput(f"the quotes in the value of {quoted(key)} do not enclose all of it")
    in_quotes, plain = value_match.groups()
    value = plain.strip() if in_quotes is None else in_quotes.replace('""', '"')
    return key, value, text[value_match.end() :]
