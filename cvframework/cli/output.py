"""Everything that reaches the terminal passes through here, so that users' text stays text."""

import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from cvframework.display import printable, text_table

_KEYWORD = re.compile(
    r"\b(truth_noise|noise|sample|metric|weights|seed|runs|fraction|truth|k)=('[^']*'|\"[^\"]*\"|-?\w+)?"
)


def say(text: str = "") -> None:
    """Print lines of text on standard output."""
    _write(text, sys.stdout)


def complain(text: str) -> None:
    """Print a message on standard error."""
    _write(f"cvframework: {text}", sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, with numbers on the right."""
    body = list(rows)
    # A heading may repeat, and trailing spaces make each a key of its own.
    headings = [name + " " * header[:i].count(name) for i, name in enumerate(header)]
    say(text_table({name: [row[i] for row in body] for i, name in enumerate(headings)}))


def print_json(value: object) -> None:
    """Print strict JSON."""
    say(to_json(value))


def to_json(value: object) -> str:
    """Strict JSON in ASCII, with null for NaN and infinity."""
    return json.dumps(_plain(value), indent=2, allow_nan=False)


def in_option_terms(message: str) -> str:
    """A message of the Python interface, with its keyword arguments spelt as options."""

    def as_option(found: re.Match[str]) -> str:
        value = (found[2] or "").strip("'\"").replace("None", "none")
        return f"--{found[1].replace('_', '-')} {value}".rstrip()

    return _KEYWORD.sub(as_option, message).replace("indices has ", "--index has ")


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    safe = "\n".join(line if line.isprintable() else printable(line) for line in text.split("\n"))
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream)


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
