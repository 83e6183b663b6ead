"""Checks a matrix of coordinates, without copying it or changing its type."""

import math
import sys
from typing import Any

import numpy as np

from cvframework.arrays import Array, Matrix
from cvframework.errors import InputError
from cvframework.inputs.lazy import check_in_memory
from cvframework.runtime.threads import parallel_map, spans

# Squares of larger or smaller numbers, and their sums, leave the range of a float.
LARGEST, SMALLEST = 1e140, 1e-140
CHUNK_VALUES = 2**19
NOT_NUMBERS = {"c": "complex numbers", "M": "dates", "m": "durations", "V": "records"}


def is_sparse(matrix: object) -> bool:
    if isinstance(matrix, np.ndarray):
        return False
    sparse = sys.modules.get("scipy.sparse")  # nothing is sparse unless it is imported
    return sparse is not None and bool(sparse.issparse(matrix))


def read_data(data: Any) -> Matrix:
    """A row for each point: a NumPy array of any real type, or a CSR array of float64."""
    matrix = read_matrix(data)
    check_magnitude(largest_magnitude(matrix))
    return matrix


def column_names(data: Any) -> tuple[Any, ...]:
    """Those of a data frame or an Arrow table, or none."""
    return tuple(getattr(data, "column_names", getattr(data, "columns", ())))


def read_matrix(data: Any) -> Matrix:
    """As `read_data`, without a look at the values."""
    matrix = read_numbers(data, "data")
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, 1)
    if matrix.ndim != 2:
        raise InputError(f"data has shape {matrix.shape}. Give one row of numbers for each point.")
    if 0 in matrix.shape:
        raise InputError(f"data is empty: it has shape {matrix.shape}. Give a row for each point.")
    return _canonical_csr(matrix) if is_sparse(matrix) else matrix


def read_numbers(values: Any, argument: str) -> Matrix:
    """`values` as an array of real numbers, or as the sparse matrix that it is."""
    check_in_memory(values, argument)
    if type(values) is not np.ndarray and np.ma.is_masked(values):
        raise InputError(f"{argument} has masked values. Drop or fill the rows that have them.")
    try:
        array: Matrix = values if is_sparse(values) else as_array(values)
        if array.dtype.kind == "O" and array.ndim == 1:  # it may hold a vector for each row
            array = np.array(array.tolist())
        if array.dtype.kind == "O" and not any(isinstance(v, str | bytes) for v in array.flat):
            array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise InputError(
            f"{argument} must be numbers, with none missing and all rows of one length: {error}"
        ) from error
    if array.dtype.kind not in "biuf":
        kind = NOT_NUMBERS.get(array.dtype.kind, "text")
        raise InputError(f"{argument} holds {kind}. Leave it out or convert it to real numbers.")
    return array


def read_dense(values: Any, argument: str) -> Array:
    """As `read_numbers`, for what is small enough to be made dense."""
    array = read_numbers(values, argument)
    return np.asarray(array.toarray() if is_sparse(array) else array)


def as_array(values: Any) -> Array:
    """`np.asarray`, also for tensors that track gradients or have a type that NumPy lacks."""
    if hasattr(values, "detach"):
        values = values.detach()
        if str(getattr(values, "dtype", "")).startswith(("torch.bfloat", "torch.float8")):
            values = values.float()
    return np.asarray(values)


def largest_magnitude(matrix: Matrix, first_row: int = 0) -> float:
    """The largest absolute value. Raises, with its place, on one that is NaN or infinite."""
    values = matrix.data.reshape(-1, 1) if is_sparse(matrix) else matrix

    def measure(rows: slice) -> float:
        largest = max(float(values[rows].max()), -float(values[rows].min()))
        return math.inf if math.isnan(largest) else largest

    chunks = spans(len(values), max(1, CHUNK_VALUES // values.shape[1]))
    largest = max(parallel_map(measure, chunks, label="Checking"), default=0.0)
    if largest == math.inf:
        row, column = np.argwhere(~np.isfinite(values))[0]
        value = values[row, column]
        if is_sparse(matrix):
            row, column = np.searchsorted(matrix.indptr, row, "right") - 1, matrix.indices[row]
        raise InputError(
            f"data has {'NaN' if np.isnan(value) else 'an infinite value'} at row "
            f"{first_row + row}, column {column}. Drop or fill the rows that are not finite."
        )
    return largest


def check_magnitude(largest: float) -> None:
    if largest > LARGEST or 0 < largest < SMALLEST:
        raise InputError(
            f"data has values of size {largest:.3g}, whose squares a float cannot hold. "
            f"Rescale it, so that the largest is between {SMALLEST:g} and {LARGEST:g}."
        )


def _canonical_csr(matrix: Matrix) -> Matrix:
    from scipy.sparse import csr_array

    rows = csr_array(matrix, dtype=np.float64)
    if not rows.has_canonical_format:
        rows = rows.copy()  # it may share its buffers with the caller's matrix
        rows.sum_duplicates()
    return rows
