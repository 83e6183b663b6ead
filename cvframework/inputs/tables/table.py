"""Reads a table of counts that the caller made."""

from typing import Any

import numpy as np

from cvframework.arrays import Array
from cvframework.errors import InputError
from cvframework.inputs.data import as_array, is_sparse
from cvframework.inputs.labels import Keys
from cvframework.inputs.lazy import check_in_memory
from cvframework.inputs.tables.cells import count_cells
from cvframework.inputs.tables.tally import Tally
from cvframework.inputs.weights import are_whole, check_counts

FIX = "Give counts, with a row for each class and a column for each cluster."


def read_table(table: Any) -> Tally:
    """From nested lists, an array, a sparse matrix or a data frame. No label in it is noise."""
    values: Any = table.tocoo() if is_sparse(table) else _dense(table)
    if values.ndim != 2:
        raise InputError(f"table has shape {values.shape}. {FIX}")
    if values.dtype.kind not in "biuf":
        raise InputError(f"table has values of the type {values.dtype}. {FIX}")
    if is_sparse(values):
        rows, columns, counts = (each[values.data != 0] for each in (*values.coords, values.data))
    else:
        rows, columns = values.nonzero()
        counts = values[rows, columns]
    counts = counts.astype(np.float64)
    for bad in np.flatnonzero(~(np.isfinite(counts) & (counts > 0)))[:1]:
        raise InputError(
            f"table has {counts[bad]} in row {rows[bad]}, column {columns[bad]}. "
            "A count must be finite and not negative."
        )
    if not len(counts):
        raise InputError(f"table is empty or all zeros. {FIX}")
    check_counts(counts, "table")

    is_frame = hasattr(table, "iloc")
    if is_frame:
        _refuse_totals(table.index[-1], values, "row")
        _refuse_totals(table.columns[-1], values.T, "column")
    truth = _keys(rows, table.index if is_frame else None)
    labels = _keys(columns, table.columns if is_frame else None)
    cells = count_cells(truth, labels, counts)  # a sparse matrix may hold a cell in several parts
    return Tally(truth.names, labels.names, cells, are_whole(cells.counts))


def _dense(table: Any) -> Array:
    check_in_memory(table, "table")
    try:
        values = as_array(table)
        values = values.astype(np.float64) if values.dtype == object else values
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"table is not a rectangle of numbers ({error}). {FIX}") from error
    if np.ma.is_masked(table):
        raise InputError(f"table has masked values. {FIX}")
    return values


def _keys(positions: Array, headings: Any) -> Keys:
    used, codes = np.unique(positions, return_inverse=True)
    if headings is None:
        return Keys(codes, 0, used)
    if not headings.is_unique:
        raise InputError("table repeats the name of a row or column. Add up those that are one.")
    return Keys(codes, 0, np.fromiter(headings[used], object, len(used)))


def _refuse_totals(last_name: object, lines: Array, kind: str) -> None:
    """A cross-tabulation with margins would be scored as if they were a group."""
    is_named_so = str(last_name).lower() in ("all", "sum", "total")
    if is_named_so and np.allclose(lines[:-1].sum(axis=0), lines[-1], atol=0):
        raise InputError(f"table has totals in its last {kind}, {last_name!r}. Leave them out.")
