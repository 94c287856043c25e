"""The files in static/."""

from __future__ import annotations

from functools import cache
from pathlib import Path

MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


@cache
def assets() -> dict[str, str]:
    """Each file's text, by its path. Requests look up here, and never reach the disk."""
    folder = Path(__file__).parent / "static"
    return {
        path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8")
        for path in folder.rglob("*")
        if path.suffix in MEDIA_TYPES
    }
