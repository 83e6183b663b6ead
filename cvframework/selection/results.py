"""What the results of this package have in common."""

import html
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from cvframework.display import html_table, printable, text_table


class Explained:
    """A result that shows as a verdict, notes and a table."""

    def _parts(self) -> tuple[str, Mapping[str, Sequence[object]], Sequence[str]]:
        raise NotImplementedError

    def __repr__(self) -> str:
        verdict, columns, notes = self._parts()
        remarks = "\n".join(f"- {printable(note)}" for note in notes)
        return "\n\n".join(filter(None, [printable(verdict), remarks, text_table(columns)]))

    def _repr_html_(self) -> str:
        verdict, columns, notes = self._parts()
        items = "".join(f"<li>{html.escape(printable(note))}</li>" for note in notes)
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><strong>{html.escape(printable(verdict))}</strong></p>"
            f"<ul>{items}</ul>{html_table(columns)}</div>"
        )


def plain(value: Any) -> Any:
    """`value` in the types of strict JSON: keys are text, and NaN and infinity are None."""
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)


def listed(items: Sequence[object]) -> str:
    """The items as "a, b and c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
