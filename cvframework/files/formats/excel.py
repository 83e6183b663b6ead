"""Spreadsheets. Cells become the text that a CSV export would hold, and follow the same rules."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from cvframework.errors import InputError, import_optional
from cvframework.files.formats.damage import reading_as
from cvframework.files.formats.layout import HEAD_ROWS, empty_rows, find_layout, refuse_stray_rows
from cvframework.files.options import Source
from cvframework.files.table import Table, fold, listed, position


def open_table(source: Source, asked: Sequence[str]) -> Table:
    calamine = import_optional(
        "python_calamine", package="python-calamine", purpose="Reading a spreadsheet"
    )
    with (
        reading_as("a spreadsheet", source),
        calamine.CalamineWorkbook.from_path(source.path) as book,
    ):
        sheet = _choose_sheet(book, source, asked)
        grid = [list(map(_text, row)) for row in sheet.to_python()]
    top = sheet.start[0] if grid else 0
    grid = [[] for _ in range(top)] + grid
    layout = find_layout(grid[: max(top, source.skip_rows or 0) + HEAD_ROWS], source, asked)
    start = max(layout.start, top)
    cells = [
        pa.chunked_array([[row[i] for row in grid[start:]]], pa.string())
        for i in range(len(layout.names))
    ]
    rows = np.flatnonzero(~empty_rows(cells))
    if len(cells) == 1 and len(rows):  # in a list, an empty cell before the end is a missing label
        rows = np.arange(rows[-1] + 1)
    rows = rows[: max(len(rows) - (source.skip_footer or 0), 0)]
    cells = [column.take(rows) for column in cells]
    refuse_stray_rows(cells, layout.names, source)
    return Table(
        source,
        layout.names,
        lambda columns: [cells[i] for i in columns],
        {"format": "spreadsheet", "sheet": sheet.name, **layout.describe()},
        lambda row: start + int(rows[row]) + 1,
    )


def _choose_sheet(book: Any, source: Source, asked: Sequence[str]) -> Any:
    names, wanted = book.sheet_names, source.sheet
    read = partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is None:
        filled = [sheet for sheet in map(read, names) if sheet.height]
        filled = [sheet for sheet in filled if _mentions(sheet, asked)] or filled
        if len(filled) > 1:
            raise InputError(f"{source} has sheets {listed(names, 12)}. Choose one with --sheet.")
        return filled[0] if filled else read(names[0])
    for keys in (map(fold, names), map(str, range(1, len(names) + 1))):
        if name := dict(zip(keys, names, strict=True)).get(fold(wanted)):
            return read(name)
    raise InputError(f"--sheet: {source} has no sheet {wanted!r}. It has {listed(names, 12)}.")


def _mentions(sheet: Any, asked: Sequence[str]) -> bool:
    """Whether a sheet has any of the columns that were asked for by name."""
    head = {fold(str(cell)) for row in sheet.to_python(nrows=HEAD_ROWS) for cell in row}
    return any(fold(name) in head for name in asked if not position(name))


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
