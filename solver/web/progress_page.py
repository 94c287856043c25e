"""A summary by period as one HTML file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, TextIO

from solver.analysis.review.progress import progress_pictures

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Progress</title>
<style>
body {{ font-family: system-ui, sans-serif; margin: 1rem; }}
svg {{ width: min(100%, 36rem); height: auto; vertical-align: top; }}
pre {{ overflow-x: auto; }}
</style>
<h1>Progress</h1>
{pictures}
<pre>{table}</pre>
</html>
"""


def write_progress_page(summary: Iterable[Mapping[str, Any]], table: str, stream: TextIO) -> None:
    stream.write(_PAGE.format(pictures="".join(progress_pictures(summary)), table=escape(table)))
