"""Tables for a terminal or a notebook. Whatever a cell holds, it stays text."""

import html
import math
from collections.abc import Mapping, Sequence
from numbers import Real


def printable(value: object) -> str:
    """A value as text, with control characters written out as escapes."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value))


def cell_text(value: object) -> str:
    if isinstance(value, float):
        return "undefined" if math.isnan(value) else f"{value:.6g}"
    return "" if value is None else printable(value)


def text_table(columns: Mapping[str, Sequence[object]]) -> str:
    """Columns under their headings, with numbers to the right and text to the left."""
    padded = []
    for heading, values in columns.items():
        cells = [cell_text(value) for value in (heading, *values)]
        pad = str.rjust if any(isinstance(value, Real) for value in values) else str.ljust
        width = max(map(len, cells))
        padded.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def html_table(columns: Mapping[str, Sequence[object]]) -> str:
    def row(tag: str, values: Sequence[object]) -> str:
        cells = (
            f'<{tag} style="text-align:{"right" if isinstance(value, Real) else "left"}">'
            f"{html.escape(cell_text(value))}</{tag}>"
            for value in values
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(row("td", values) for values in zip(*columns.values(), strict=True))
    # Jupyter typesets text between dollar signs unless it is in one of these classes.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><thead>{row("th", list(columns))}</thead>'
        f"<tbody>{body}</tbody></table>"
    )
