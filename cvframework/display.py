"""Tables for a terminal or a notebook. Whatever a cell holds, it stays text."""

import html
import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real

JOINERS = "\u200c\u200d"  # invisible, but part of Persian and Indic words and of emoji


def printable(value: object) -> str:
    """A value as text, with control characters written out as escapes."""
    return "".join(
        c if c.isprintable() or c in JOINERS or unicodedata.category(c) == "Zs" else repr(c)[1:-1]
        for c in str(value)
    )


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return "undefined" if math.isnan(value) else f"{value:.6g}"
    return "" if value is None else printable(value)


def text_table(columns: Mapping[str, Sequence[object]]) -> str:
    """Columns under their headings, with numbers to the right and text to the left."""
    from wcwidth import wcswidth

    padded = []
    for heading, values in columns.items():
        cells = [cell_text(value) for value in (heading, *values)]
        width, to_right = max(map(wcswidth, cells)), _has_numbers(values)
        gaps = [" " * (width - wcswidth(cell)) for cell in cells]
        padded.append([g + c if to_right else c + g for g, c in zip(gaps, cells, strict=True)])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def html_table(columns: Mapping[str, Sequence[object]]) -> str:
    sides = ["right" if _has_numbers(values) else "left" for values in columns.values()]

    def row(tag: str, values: Iterable[object]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{html.escape(cell_text(value))}</{tag}>'
            for side, value in zip(sides, values, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(row("td", values) for values in zip(*columns.values(), strict=True))
    # Jupyter typesets text between dollar signs unless it is in one of these classes.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead>{row("th", columns)}</thead>'
        f"<tbody>{body}</tbody></table>"
    )


def _has_numbers(values: Iterable[object]) -> bool:
    return any(isinstance(value, Real) for value in values)
