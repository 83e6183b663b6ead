"""Cells as numbers. A cell that is not one is an error, never a dropped row or column."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cvframework.errors import InputError
from cvframework.files.table import Table, fold, to_numpy

NOT_AVAILABLE = ("", "na", "n/a", "#n/a", "nan", "null", "none")
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
# Also "1,234.5", "$5" and "5.1 cm": such a column was meant as numbers.
_NUMBER_LIKE = r"^[^\pL\pN]{0,3}\pN[\pN.,'\pZ]*([eE][-+]?\d+)?\pZ*[^\pN]{0,3}$"


def is_numeric(column: pa.ChunkedArray) -> bool:
    """Whether a column has a numeric type, or any cell that looks like a number."""
    if _is_text(column):
        # The first test spares a wide table from compiling a pattern for each of its columns.
        return bool(re.match(_NUMBER, column[0].as_py() or "") or _count(column, _NUMBER_LIKE))
    if pa.types.is_nested(column.type):  # perhaps an embedding, which must not be passed over
        return True
    kinds = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean)
    return any(kind(column.type) for kind in kinds) and column.null_count < len(column)


def decimal_mark(table: Table, columns: Iterable[int]) -> str:
    """A comma if more numbers have one than have a point. "1,234" alone could be either."""
    if table.source.decimal:
        return table.source.decimal
    texts = {i: table.cells[i] for i in columns if _is_text(table.cells[i])}
    with_commas = [i for i, text in texts.items() if pc.any(pc.match_substring(text, ",")).as_py()]
    commas = sum(_count(texts[i], r"^[^.,]*,\d[^.,]*$") for i in with_commas)
    semicolons = table.reading.get("separator") == ";"
    points = sum(_count(text, r"\.\d") for text in texts.values()) if commas or semicolons else 0
    mark, marked = (",", commas) if commas > points else (".", points)
    # Semicolons go with decimal commas, and other separators with decimal points.
    if marked and (mark == ",") != semicolons:
        grouped = rf"^\s*[-+]?[1-9]\d{{0,2}}[{mark}]\d{{3}}\s*$"
        counts = {i: _count(text, grouped) for i, text in texts.items()}
        if sum(counts.values()) == marked:
            column = next(i for i in counts if counts[i])
            row = int(to_numpy(pc.match_substring(texts[column], mark)).argmax())
            raise InputError(
                f"{table.place(row, column)}: the {mark!r} in {texts[column][row].as_py()!r} may "
                "mark decimals or thousands. Add --decimal comma or --decimal point."
            )
    return mark


def read_numbers(table: Table, column: int, mark: str, *, gaps: bool) -> NDArray[np.float64]:
    """A column as floats. With `gaps`, an empty or NA cell is NaN and not an error."""
    cells = table.cells[column]
    try:
        floats = (_respelt(cells, mark) if mark == "," else cells).cast(pa.float64(), safe=False)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if not _is_text(cells):
            raise InputError(
                f"{table.source}, column {table.names[column]!r} holds {cells.type}, not numbers. "
                "Leave it out with --exclude, or if it is a list of numbers, use --embedding."
            ) from None
        text = _respelt(cells, mark, grouped=bool(table.source.decimal))
        floats = pc.if_else(pc.match_substring_regex(text, _NUMBER), text, None).cast(pa.float64())
    values = to_numpy(floats.fill_null(np.nan) if floats.null_count else floats)
    for row in np.flatnonzero(~np.isfinite(values)).tolist():
        text = "" if cells[row].as_py() is None else str(cells[row].as_py())
        if not (gaps and fold(text) in NOT_AVAILABLE):
            raise InputError(f"{table.place(row, column)}: {_explain(text)}")
    return values


def _explain(text: str) -> str:
    if fold(text) in NOT_AVAILABLE:
        cause = f"{text!r} is not a number" if text.strip() else "the cell is empty"
        return f"{cause}. Fill it in, or add --missing drop to leave out such rows."
    marks = " If it has thousands separators, state the decimal mark with --decimal." * (
        any(mark in text.strip() for mark in ",. \xa0\u202f'") and text.strip()[-1].isdigit()
    )
    return (
        f"{text[:60]!r} is not a finite number. "
        f"Correct it, or leave the column out with --exclude.{marks}"
    )


def _respelt(cells: pa.ChunkedArray, mark: str, *, grouped: bool = False) -> pa.ChunkedArray:
    """Numbers as Arrow reads them. Thousands separators go only if the user stated the mark."""
    if not _is_text(cells):
        return cells
    text = pc.replace_substring(pc.utf8_trim_whitespace(cells), "\u2212", "-")
    if grouped:
        separator = r"[.'\pZ]" if mark == "," else r"[,'\pZ]"
        well_formed = rf"^[-+]?[1-9]\d{{0,2}}({separator}\d{{3}})+([{mark}]\d*)?$"
        plain = pc.replace_substring_regex(text, separator, "")
        text = pc.if_else(pc.match_substring_regex(text, well_formed), plain, text)
    if mark == ",":  # among decimal commas, "1.234" must fail rather than be read as 1.234
        text = pc.replace_substring(pc.replace_substring(text, ".", "?"), ",", ".")
    return text


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _count(column: pa.ChunkedArray, pattern: str) -> int:
    return int(pc.sum(pc.match_substring_regex(column, pattern)).as_py() or 0)
