"""The command that runs one of our functions in a fresh Python."""

from __future__ import annotations

import sys


def python_command(module: str, *handles: int) -> list[str]:
    """It calls `module.serve(*handles)`, and finds modules where we do.

    Unlike multiprocessing's spawn, it never runs the caller's script a second time.
    """
    program = f"import sys; sys.path[:] = sys.argv[1:]; del sys.argv[1:]; import {module}"
    return [sys.executable, "-c", f"{program}; {module}.serve(*{handles})", *map(str, sys.path)]
