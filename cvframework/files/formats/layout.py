"""Where the table lies in a text file or a sheet: title, header, empty rows and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cvframework.errors import InputError
from cvframework.files.numbers import NOT_AVAILABLE
from cvframework.files.options import Source
from cvframework.files.table import fold, listed, to_numpy

HEAD_ROWS = 200
_NUMBER = re.compile(r"[-+\u2212]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?")
_FRACTION = re.compile(r"[.,]\d*[1-9]")
_USUAL_NAME = re.compile(r"(\w+[ _.])?(label|cluster|class|truth|group|species|type|id|x|y)(e?s)?")
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?")

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    header: int | None  # the header's row, from 0
    start: int  # the first row after the title and the header

    def describe(self) -> dict[str, int | None]:
        return {"header_row": None if self.header is None else self.header + 1}


def find_layout(head: Sequence[Row], source: Source, asked: Sequence[str]) -> Layout:
    """The header is the row that has the names asked for, or else words above numbers."""
    skipped = source.skip_rows or 0
    rows = {i: [fold(cell) for cell in row] for i, row in enumerate(head) if i >= skipped}
    rows = {i: row for i, row in rows.items() if any(row)}
    if not rows:
        raise InputError(f"{source} is empty.")
    width = max(Counter(map(_reach, rows.values())).items(), key=lambda item: item[::-1])[0]
    names = {fold(name) for name in asked if not name.isdecimal()}

    def likeness_to_header(i: int) -> tuple[int, bool]:
        full = _reach(rows[i]) >= width and 2 * sum(map(bool, rows[i])) >= width
        return len(names.intersection(rows[i])) * (_reach(rows[i]) >= width - 1), full

    first = min(rows)
    top = first if source.skip_rows is not None else max(rows, key=likeness_to_header)
    below = [row for i, row in rows.items() if i > top]
    has_header = bool(names.intersection(rows[top])) or _is_header(rows[top], below)
    # R's write.table leaves out the header's cell above the row names.
    above = rows.get(top - 1, [])
    if not has_header and len(above) == width - 1 > 1 and all(above):
        top, has_header, below = top - 1, _is_header(["", *above], below), [rows[top], *below]
    has_header = has_header if source.header is None else source.header
    if has_header is None or (not has_header and top > first):
        hint = " If spaces separate the columns, add --separator space." * (
            width == 1 and " " in rows[first][0]
        )
        raise InputError(
            f"{source}: cannot tell whether row {first + 1} ({listed(head[first])}) is a title, a "
            "header or data. Add --header yes or --header no, with --skip-rows N for a title."
            + hint
        )
    if not has_header:
        return Layout([str(i + 1) for i in range(len(head[top]))], None, skipped)
    one_short = len(head[top]) == width - 1 and len({row[0] for row in below}) == len(below)
    return Layout([""] * one_short + list(head[top]), top, top + 1)


def _reach(row: Row) -> int:
    return next(i for i in range(len(row), 0, -1) if row[i - 1])


def _is_header(row: Row, below: Sequence[Row]) -> bool | None:
    """Whether a row names the columns below it, or None if that is not clear."""
    columns = [(top, [r[i] for r in below if r[i:] and r[i]]) for i, top in enumerate(row)]
    if any(_USUAL_NAME.fullmatch(top) and top not in cells for top, cells in columns):
        return True
    numbers = [top for top in row if _NUMBER.fullmatch(top)]
    if len(row) > 1 and not row[0] and len(set(columns[0][1])) == len(below):  # row names
        return not any(map(_FRACTION.search, numbers)) or None
    numeric = [(top, cells) for top, cells in columns if _mostly_numbers(cells)]
    numbered = numbers == [str(i) for i in range(len(numbers))]  # as pandas names columns
    if len(numbers) > 1 and numbered:
        signs = [len(numbers) > 3, any(_FRACTION.search(c) for _, cells in numeric for c in cells)]
    else:
        signs = [
            not (_NUMBER.fullmatch(top) or top in (*NOT_AVAILABLE, *cells))
            for top, cells in numeric
        ]
    if any(signs):
        return all(signs) or None
    if numbered and len(numbers) == len(row) and len(below) >= 20 and row not in below:
        # Among a few labels that repeat, or among other points, such a row would be a rare one.
        return None if len(row) > 1 or len(set(columns[0][1])) <= 20 else False
    return False if numeric or any(top in cells for top, cells in columns) else None


def _mostly_numbers(cells: Row) -> bool:
    return 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)


def empty_rows(columns: Sequence[pa.ChunkedArray]) -> NDArray[np.bool_]:
    """Which rows have nothing but spaces in all of these columns."""
    empty = np.ones(len(columns[0]), dtype=bool)
    for column in columns:
        if empty.any():
            has_text = pc.binary_length(column).cast(pa.bool_())
            empty &= ~to_numpy(pc.and_not(has_text, pc.utf8_is_space(column)))
    return empty


def refuse_stray_rows(
    columns: Sequence[pa.ChunkedArray], names: Sequence[str], source: Source
) -> None:
    """Refuse a row of totals or a second header, which would pass for labels."""
    size = len(columns[0])
    for column in columns if size and source.skip_footer is None else ():
        last = column[-1].as_py()
        if _TOTAL.fullmatch(fold(last)) and pc.sum(pc.starts_with(column, last)).as_py() == 1:
            raise InputError(
                f"{source}: the last row looks like totals ({last!r}). "
                "Add --skip-footer 1 to leave it out, or --skip-footer 0 to keep it."
            )
    repeats = np.full(size, len(columns) > 1 and not any(map(str.isdecimal, names)))
    for column, name in zip(columns, names, strict=True):
        if repeats.any():
            repeats &= to_numpy(pc.binary_length(column)) == len(name.encode())
            repeats &= to_numpy(pc.starts_with(column, name))
    if repeats.any():
        raise InputError(f"{source}: the header ({listed(names)}) is repeated among the data.")
