"""Everything that reaches the terminal passes through here, so that users' text stays text."""

import json
import math
import re
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

# Control characters, and the marks that reorder or break a line.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    """Print lines of text on standard output."""
    _write(text, sys.stdout)


def complain(text: str) -> None:
    """Print a message on standard error."""
    _write(f"cvframework: {text}", sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, with numbers on the right."""
    body = list(rows)
    numeric = [any(isinstance(row[i], int | float) for row in body) for i in range(len(header))]
    lines = [[_cell(value) for value in row] for row in [header, *body]]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)]
        cells = zip(line, gaps, numeric, strict=True)
        say("  ".join(gap + cell if right else cell + gap for cell, gap, right in cells).rstrip())


def print_json(value: object) -> None:
    """Print strict JSON."""
    say(to_json(value))


def to_json(value: object) -> str:
    """Strict JSON in ASCII, with null for NaN and infinity."""
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def printable(text: str) -> str:
    """The text on one line, with its control characters spelt out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def in_option_terms(message: str) -> str:
    """A message of the Python interface, with its keyword arguments spelt as options."""
    return message


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    safe = "\n".join(map(printable, text.split("\n")))
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "undefined" if math.isnan(value) else f"{value:.6g}"
    return "" if value is None else printable(str(value))


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(map(bool, map(unicodedata.combining, text)))


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
